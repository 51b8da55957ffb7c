/* A port of the bundled engine that knows nothing of the hook. It plays demo1, one tic a frame. */
#include <stdbool.h>

#include "doom/engine/doomgeneric.h"
#include "doom/engine/symbols.h"

static uint32_t frames;

int main(int argc, char **argv)
{
    doomgeneric_Create(argc, argv);
    return 1;
}

void DG_Init(void)
{
    singletics = true;
}

void DG_DrawFrame(void)
{
    frames++;
}

int DG_GetKey(int *pressed, unsigned char *key)
{
    if (gametic == 0) {
        advancedemo = false;
        G_DeferedPlayDemo("demo1");
    }
    *key = 0;
    return *pressed = false;
}

uint32_t DG_GetTicksMs(void)
{
    return 1 + (frames * 1000 + GAME_TICS_PER_SECOND - 1) / GAME_TICS_PER_SECOND;
}

void DG_SleepMs(uint32_t ms)
{
    (void)ms;
}

void DG_SetWindowTitle(const char *title)
{
    (void)title;
}
