/* The game code relies on this header for parts of the C library. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
