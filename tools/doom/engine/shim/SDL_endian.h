/* Every target of the bundled engine is little-endian, like a WAD. */
#ifndef ZONEKIT_SHIM_SDL_ENDIAN_H
#define ZONEKIT_SHIM_SDL_ENDIAN_H

#define SDL_BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define SDL_BYTEORDER __ORDER_LITTLE_ENDIAN__
#define SDL_SwapLE16(value) (value)
#define SDL_SwapLE32(value) (value)

#endif
