/* What the ROM keeps at the start of IWRAM, for an emulator or a debugger to read. */
#ifndef RAYCASTER_GBA_STATUS_H
#define RAYCASTER_GBA_STATUS_H

#include <stdint.h>

enum { STATUS_ADDRESS = 0x03000000, FRONT_PAGE_ADDRESS = 0x06000000, FRONT_PAGE_WIDTH = 160 };

typedef enum game_state { GAME_PLAYING, GAME_OVER, GAME_FAILED } game_state;

typedef struct game_status {
    uint32_t state; /* a game_state */
    uint32_t cause; /* of GAME_FAILED: the address of its text */
    uint32_t frames;
    uint32_t loads;
    uint32_t busy_cycles;         /* all but the waits for the vertical blank */
    uint32_t worst_upkeep_cycles; /* from the start of a vertical blank to the end of upkeep */
} game_status;

#endif
