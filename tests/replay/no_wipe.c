/* Linked into the engine, this turns its screen wipe off, as a port that is short of RAM does. */
#include "probe/wrap.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
WRAP(int, wipe_StartScreen, int x, int y, int width, int height)
{
    (void)x, (void)y, (void)width, (void)height;
    return 0;
}

WRAP(int, wipe_EndScreen, int x, int y, int width, int height)
{
    (void)x, (void)y, (void)width, (void)height;
    return 0;
}

/* Nonzero says that the wipe is over. */
WRAP(int, wipe_ScreenWipe, int kind, int x, int y, int width, int height, int tics)
{
    (void)kind, (void)x, (void)y, (void)width, (void)height, (void)tics;
    return 1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
