/* Boards made or changed by a list of pools. */
#include <string.h>

#include "common/board/cached_memory.h"
#include "common/board/figures.h"
#include "common/board/keys.h"
#include "common/support/memory.h"
#include "common/support/text.h"
#include "zonekit/zone.h"

enum { FAST_CYCLES = 1 };

static const provenance as_spresense = {BASIS_ASSUMED, "as on the Spresense"};
static const provenance given = {BASIS_GIVEN, "--pools"};

void board_default(board *target)
{
    *target = (board){
        .flash = {.name = "flash"},
        .clock = {156e6, as_spresense},
        .cycles_per_instruction = {1.5, as_spresense},
        .storage_latency = {0.24e-3, as_spresense},
        .storage_rate = {18e6, as_spresense},
        .pointer_size = {4, as_spresense},
        .frame_cycles = {2040000, as_spresense},
        .display_time = {25.6e-3, as_spresense},
    };
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        target->flash.cycles[kind] = (cycle_range){.low = SLOW_CYCLES, .high = SLOW_CYCLES};
    }
}

void board_forget_game(board *target)
{
    figure *const of_frames[] = {&target->frame_budget, &target->frame_cycles,
                                 &target->display_time};
    for (size_t i = 0; i < COUNT_OF(of_frames); i++) {
        *of_frames[i] = of_frames[i]->from.basis == BASIS_GIVEN ? *of_frames[i] : (figure){0};
    }
    target->storage_latency.from = target->storage_rate.from = (provenance){0};
}

void board_assume_flash(board *target)
{
    for (size_t kind = 0; kind < ACCESS_KINDS && target->flash.cache == 0; kind++) {
        provenance *from = &target->flash.cycles[kind].from;
        if (from->basis == BASIS_ABSENT) {
            *from = (provenance){BASIS_ASSUMED, "as slow RAM"};
        }
    }
}

bool board_require_flash(board *target, failure *why)
{
    if (!check_flash_name(target, why)) {
        return false;
    }
    if (!board_allows_flash(target)) {
        return fail(why,
                    "the board '%s' has no memory-mapped flash; --set flash.cycles=N supposes some",
                    target->name);
    }
    board_assume_flash(target);
    return true;
}

/* The pool for a position that `model` lacks. */
static board_pool new_pool(const board *model, size_t position)
{
    board_pool pool = {.caps = ZONE_CAP_BYTE_WRITE};
    if (position == 0) {
        pool.caps |= ZONE_CAP_DMA | ZONE_CAP_EXEC;
        pool.holds = WRITTEN_REGIONS;
    }
    if (position < 2) {
        snprintf(pool.name, sizeof pool.name, "%s", position == 0 ? "fast" : "slow");
    } else {
        snprintf(pool.name, sizeof pool.name, "slow%zu", position);
    }
    const double cycles = position == 0 ? FAST_CYCLES : SLOW_CYCLES;
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        pool.cycles[kind] = (cycle_range){cycles, cycles, as_spresense};
    }
    if (*model->name && model->pool_count > 1) {
        const board_pool *last = &model->pools[model->pool_count - 1];
        pool.cache = last->cache;
        pool.cache_from = (provenance){BASIS_ASSUMED, "as the board's last pool"};
        pool.fill = last->fill;
        pool.write_back = last->write_back;
        for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
            pool.cycles[kind] = last->cycles[kind];
            pool.cycles[kind].from = pool.cache_from;
        }
    }
    return pool;
}

static bool has_room(const board *target, failure *why)
{
    return target->pool_count < BOARD_POOLS_MAX ||
           fail(why, "more pools than the limit of %d", BOARD_POOLS_MAX);
}

bool board_add_pool(board *target, uint32_t size, failure *why)
{
    if (!has_room(target, why)) {
        return false;
    }
    board_pool pool = new_pool(target, target->pool_count);
    pool.size = size;
    pool.size_from = given;
    target->pools[target->pool_count++] = pool;
    return true;
}

static bool set_cost(board_pool *pool, const board_pool *first, char *text, failure *why)
{
    /* Takes "8", "8x", "3..6x" and "3x..6x". */
    for (char *at = text; (at = strpbrk(at, "xX"));) {
        *at = ' ';
    }
    cycle_range times = {0};
    if (!parse_cycles(trim(text), &times, why)) {
        return false;
    }
    leave_cache(pool, ALL_ACCESS_KINDS);
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        const cycle_range *unit = &first->cycles[kind];
        pool->cycles[kind] = (cycle_range){unit->low * times.low, unit->high * times.high, given};
        if (!are_possible_cycles(&pool->cycles[kind])) {
            return fail(why,
                        "'%s' times the first pool's cost must be above 0 and at most %d cycles",
                        trim(text), CYCLES_MAX);
        }
    }
    return true;
}

static bool add_entry(board *target, const board *model, char *entry, failure *why)
{
    char *equals = strrchr(entry, '=');
    char *cost = equals ? equals + 1 : entry;
    char *size = trim(strsep(&cost, ":"));
    if (!*size) {
        return fail(why, "pool %zu has no size", target->pool_count + 1);
    }
    const char *name = NULL;
    if (equals) {
        *equals = '\0';
        name = trim(entry);
    }
    const bool known = name && find_pool(model, name) < model->pool_count;
    const size_t source = known ? find_pool(model, name) : target->pool_count;
    board_pool *pool = &target->pools[target->pool_count];
    *pool = source < model->pool_count ? model->pools[source] : new_pool(model, source);
    if (name && !known && !set_pool_name(pool, name, why)) {
        return false;
    }
    if (find_pool(target, pool->name) < target->pool_count) {
        return fail(why, "two pools are named '%s'", pool->name);
    }
    target->pool_count++;
    uint32_t earlier = 0;
    return set_pool_figure(target, pool, "size", size, &given, &earlier, why) &&
           (!cost || set_cost(pool, &target->pools[0], cost, why));
}

static bool looks_like_grouped_digits(const char *list)
{
    static const char digits[] = "0123456789";
    for (const char *at = list; at; at = strchr(at, ',')) {
        at += strspn(at, ", ");
        const size_t lead = strspn(at, digits);
        if (lead >= 1 && lead <= 3 && at[lead] == ',' && strspn(at + lead + 1, digits) == 3 &&
            strchr(",:", at[lead + 4])) {
            return true;
        }
    }
    return false;
}

bool board_set_pools(board *target, const char *list, failure *why)
{
    if (looks_like_grouped_digits(list)) {
        return fail(why, "commas part pools, not digits, and a size without K is in bytes");
    }
    g_autofree board *model = g_memdup2(target, sizeof *target);
    g_autofree char *entries = g_strdup(list);
    bool parsed = true;
    target->pool_count = 0;
    for (char *rest = entries; rest && parsed;) {
        parsed = has_room(target, why) && add_entry(target, model, strsep(&rest, ","), why);
    }
    return parsed;
}

bool board_accepts_pointer_size(const board *target, unsigned pointer_size, failure *why)
{
    return pointer_size == 0 || pointer_size == target->pointer_size.value ||
           fail(why,
                "the trace was recorded with %u-bit pointers and the board has %g-bit ones, so "
                "the sizes of its structures would be wrong; --set pointer_size=%u accepts it",
                pointer_size * 8, target->pointer_size.value * 8, pointer_size);
}

static bool cost_the_same(const board_pool *a, const board_pool *b)
{
    bool same = true;
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        same &= a->cycles[kind].low == b->cycles[kind].low &&
                a->cycles[kind].high == b->cycles[kind].high;
    }
    return same;
}

uint32_t board_pool_cycles(const board *target, size_t index)
{
    uint32_t cycles = 0;
    for (const board_pool *pool = target->pools; pool <= &target->pools[index]; pool++) {
        if (pool == target->pools || !cost_the_same(pool, pool - 1)) {
            const uint32_t read = (uint32_t)MIN(pool->cycles[ACCESS_READ_32].low, INT32_MAX);
            cycles = MAX(cycles + 1, read);
        }
    }
    return cycles;
}

size_t last_open_pool(const board *target)
{
    size_t index = target->pool_count - 1;
    while (index > 0 && target->pools[index].exclusive) {
        index--;
    }
    return index;
}

bool board_has_ranges(const board *target)
{
    bool found = false;
    for (size_t i = 0; i < board_memory_count(target); i++) {
        const board_pool *memory = board_memory(target, i);
        for (size_t kind = 0; kind < ACCESS_KINDS && memory->cache == 0; kind++) {
            found |= memory->cycles[kind].low != memory->cycles[kind].high;
        }
    }
    return found;
}
