#include "common/results/firmware.h"

bool firmware_is_known(const board *target, const outside_use *outside)
{
    bool knows_board = *target->name != '\0' || outside->from_file;
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        knows_board |= target->pools[pool].ram.value > 0;
    }
    return knows_board && (outside->recorded || outside->from_file);
}

uint64_t firmware_beside_pool(const board *target, const outside_use *outside, size_t pool)
{
    uint64_t bytes = (uint64_t)target->pools[pool].system.value;
    for (region part = 0; part < REGIONS; part++) {
        bytes += outside->taken[pool][part].peak;
    }
    return bytes;
}

int64_t firmware_left(const board *target, const outside_use *outside, size_t pool)
{
    return (int64_t)target->pools[pool].ram.value - target->pools[pool].size -
           (int64_t)firmware_beside_pool(target, outside, pool);
}

bool firmware_overflows(const board *target, const outside_use *outside, size_t pool)
{
    return firmware_is_known(target, outside) && target->pools[pool].ram.value > 0 &&
           firmware_left(target, outside, pool) < 0;
}

uint64_t firmware_heap_lack(const board *target, const outside_use *outside)
{
    const uint64_t peak = outside->taken[board_home(target, REGION_HEAP)][REGION_HEAP].peak;
    return outside->heap_limit > 0 && peak > outside->heap_limit ? peak - outside->heap_limit : 0;
}

bool firmware_fits(const board *target, const outside_use *outside)
{
    bool fits = firmware_heap_lack(target, outside) == 0;
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        fits &= !firmware_overflows(target, outside, pool);
    }
    return fits;
}

uint64_t firmware_room_to_grow(const board *target, const outside_use *outside, size_t pool)
{
    if (target->pools[pool].ram.value == 0) {
        return BOARD_POOL_SIZE_MAX - target->pools[pool].size;
    }
    const int64_t left = firmware_left(target, outside, pool);
    return left > 0 ? (uint64_t)left : 0;
}
