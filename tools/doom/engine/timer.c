/* The engine's clock, on the port's. */
#include "doomgeneric.h"

#include "i_timer.h"

static uint32_t start_ms;

void I_InitTimer(void)
{
    start_ms = DG_GetTicksMs();
}

int I_GetTimeMS(void)
{
    return (int)(DG_GetTicksMs() - start_ms);
}

int I_GetTime(void)
{
    return (int)((int64_t)I_GetTimeMS() * TICRATE / 1000);
}

void I_Sleep(int ms)
{
    DG_SleepMs((uint32_t)ms);
}

void I_WaitVBL(int count)
{
}
