/* A display that nobody sees, with a real one's memory traffic: as in doomgeneric, the frame
 * buffer comes from the zone, and each frame is read once to apply the palette. */
#include <string.h>

#include "doomgeneric.h"
#include "doomtype.h"
#include "i_endoom.h"
#include "i_video.h"
#include "idle.h"
#include "z_zone.h"

enum { SCREEN_PIXELS = SCREENWIDTH * SCREENHEIGHT, PALETTE_COLOURS = 256 };

pixel_t *I_VideoBuffer;
boolean screenvisible;
boolean screensaver_mode;
int usegamma;

/* The row being sent, in RGB565. Visible to other files, so that writes to it are kept. */
uint16_t display_row[SCREENWIDTH];

static uint16_t colours[PALETTE_COLOURS];

void I_InitGraphics(void)
{
    I_VideoBuffer = Z_Malloc(SCREEN_PIXELS, PU_STATIC, NULL);
    screenvisible = true;
}

void I_SetPalette(byte *palette)
{
    for (int i = 0; i < PALETTE_COLOURS; i++, palette += 3) {
        colours[i] = (uint16_t)((palette[0] >> 3) << 11 | (palette[1] >> 2) << 5 | palette[2] >> 3);
    }
}

void I_FinishUpdate(void)
{
    const pixel_t *pixel = I_VideoBuffer;
    for (int y = 0; y < SCREENHEIGHT; y++) {
        for (int x = 0; x < SCREENWIDTH; x++) {
            display_row[x] = colours[*pixel++];
        }
    }
    DG_DrawFrame();
}

void I_ReadScreen(pixel_t *scr)
{
    memcpy(scr, I_VideoBuffer, SCREEN_PIXELS);
}

void I_SetWindowTitle(const char *title)
{
    DG_SetWindowTitle(title);
}

/* Only the mouse calibration box asks. */
int I_GetPaletteIndex(int r, int g, int b)
{
    return 0;
}

IDLE(I_StartFrame, void)
IDLE(I_UpdateNoBlit, void)
IDLE(I_BindVideoVariables, void)
IDLE(I_GraphicsCheckCommandLine, void)
IDLE(I_CheckIsScreensaver, void)
IDLE(I_SetGrabMouseCallback, grabmouse_callback_t func)
IDLE(I_DisplayFPSDots, boolean dots_on)
IDLE(I_RegisterWindowIcon, const unsigned int *icon, int width, int height)
IDLE(I_Endoom, byte *data)
