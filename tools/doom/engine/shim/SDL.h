/* The little of SDL that the game code names. There is no window to close or to show. */
#ifndef ZONEKIT_SHIM_SDL_H
#define ZONEKIT_SHIM_SDL_H

typedef union SDL_Event SDL_Event;

#define SDL_Quit() ((void)0)
#define SDL_ShowSimpleMessageBox(flags, title, message, window) ((void)0)

#endif
