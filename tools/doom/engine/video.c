/* A display that nobody sees, with a real one's memory traffic: as in doomgeneric, the frame
 * buffer comes from the zone, and each frame is read once to apply the palette. */
#include "video.h"

#include <stdlib.h>
#include <string.h>

#include "doomgeneric.h"
#include "doomtype.h"
#include "i_endoom.h"
#include "i_system.h"
#include "i_video.h"
#include "idle.h"
#include "m_argv.h"
#include "z_zone.h"

enum { SCREEN_PIXELS = SCREENWIDTH * SCREENHEIGHT, PALETTE_COLOURS = 256 };

pixel_t *I_VideoBuffer;
boolean screenvisible;
boolean screensaver_mode;
int usegamma;

/* The row being sent, in RGB565. Visible to other files, so that writes to it are kept. */
uint16_t display_row[SCREENWIDTH];

static uint16_t colours[PALETTE_COLOURS];

uint32_t *DG_ScreenBuffer;
static size_t buffer_width, buffer_height;

void video_allocate_screen(void)
{
    const int option = M_CheckParmWithArgs("-screen", 1);
    if (option == 0) {
        return;
    }
    char *rest = NULL;
    buffer_width = strtoul(myargv[option + 1], &rest, 10);
    buffer_height = *rest == 'x' ? strtoul(rest + 1, NULL, 10) : 0;
    if (buffer_width < SCREENWIDTH || buffer_height < SCREENHEIGHT) {
        I_Error("The game does not fit on a screen of %s", myargv[option + 1]);
    }
    DG_ScreenBuffer = malloc(buffer_width * buffer_height * sizeof *DG_ScreenBuffer);
    if (DG_ScreenBuffer == NULL) {
        I_Error("There is no memory for a screen of %s", myargv[option + 1]);
    }
}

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

static void send_rows(void)
{
    const pixel_t *pixel = I_VideoBuffer;
    for (int y = 0; y < SCREENHEIGHT; y++) {
        for (int x = 0; x < SCREENWIDTH; x++) {
            display_row[x] = colours[*pixel++];
        }
    }
}

/* At the largest whole scale that fits, reading each row once for every row that it becomes. */
static void fill_screen(void)
{
    const size_t across = buffer_width / SCREENWIDTH;
    const size_t down = buffer_height / SCREENHEIGHT;
    const size_t scale = across < down ? across : down;
    for (size_t y = 0; y < SCREENHEIGHT * scale; y++) {
        const pixel_t *pixel = I_VideoBuffer + y / scale * SCREENWIDTH;
        uint32_t *out = DG_ScreenBuffer + y * buffer_width;
        for (int x = 0; x < SCREENWIDTH; x++) {
            const uint32_t colour = colours[*pixel++];
            for (size_t copy = 0; copy < scale; copy++) {
                *out++ = colour;
            }
        }
    }
}

void I_FinishUpdate(void)
{
    if (DG_ScreenBuffer != NULL) {
        fill_screen();
    } else {
        send_rows();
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
