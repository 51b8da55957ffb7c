/* The Cortex-M vector table that newlib's semihosting start-up code lacks. */
#include <stdlib.h>
#include <unistd.h>

typedef void (*handler)(void);

void newlib_start(void) __asm__("_start");

static void fault(void)
{
    _exit(EXIT_FAILURE);
}

__attribute__((section(".vectors"))) const handler vectors[] = {
    (handler)0x22000000, /* the first stack: the top of the board's largest RAM */
    newlib_start, fault, /* NMI */
    fault,               /* HardFault */
};
