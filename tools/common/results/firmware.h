/* Whether the zone and all that lies outside it fit in a board's RAMs. */
#ifndef ZONEKIT_RESULTS_FIRMWARE_H
#define ZONEKIT_RESULTS_FIRMWARE_H

#include "common/board/board.h"
#include "common/results/outside.h"

/* Whether there is anything to say of each RAM: `outside` is known, and so is the board, the size
 * of a RAM, or the firmware's file. */
bool firmware_is_known(const board *target, const outside_use *outside);

/* The bytes of a pool's RAM that its zone cannot have. */
uint64_t firmware_beside_pool(const board *target, const outside_use *outside, size_t pool);

/* What remains of a pool's RAM, which must be known; negative if the RAM is too small. */
int64_t firmware_left(const board *target, const outside_use *outside, size_t pool);

/* Whether the pool's RAM is known to be too small. */
bool firmware_overflows(const board *target, const outside_use *outside, size_t pool);

/* The bytes by which the C heap passes the room that the firmware has for it. */
uint64_t firmware_heap_lack(const board *target, const outside_use *outside);

/* False only if that room, or some RAM, is known to be too small. */
bool firmware_fits(const board *target, const outside_use *outside);

/* The bytes by which a pool can grow within its RAM, if that is known, and the limit on sizes. */
uint64_t firmware_room_to_grow(const board *target, const outside_use *outside, size_t pool);

#endif
