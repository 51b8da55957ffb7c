/* The interface between an engine and its port, under doomgeneric's names. */
#ifndef ZONEKIT_ENGINE_DOOMGENERIC_H
#define ZONEKIT_ENGINE_DOOMGENERIC_H

#include <stdint.h>

/* Starts the game. A port then calls doomgeneric_Tick() for ever. The bundled engine runs
 * that loop itself and never returns, so a port ends the game from DG_DrawFrame(). */
void doomgeneric_Create(int argc, char **argv);
void doomgeneric_Tick(void);

/* A 32-bit pixel for each of the screen's. The bundled engine has one only with -screen WxH. */
extern uint32_t *DG_ScreenBuffer;

/* The port supplies these. */
void DG_Init(void);
void DG_DrawFrame(void);
void DG_SleepMs(uint32_t ms);
uint32_t DG_GetTicksMs(void);
int DG_GetKey(int *pressed, unsigned char *key);
void DG_SetWindowTitle(const char *title);

#endif
