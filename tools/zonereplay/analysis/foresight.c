#include "zonereplay/analysis/foresight.h"

typedef struct seat {
    size_t row;
    uint64_t visit, size;
    uint32_t id;
    double density;
} seat;

bool foresight_applies(const results *run)
{
    return run->fits && run->run.has_accesses &&
           board_pool_cycles(&run->board, last_open_pool(&run->board)) >
               board_pool_cycles(&run->board, 0);
}

static int by_visit_then_density(const void *a, const void *b)
{
    const seat *left = a;
    const seat *right = b;
    return left->visit != right->visit       ? COMPARE(left->visit, right->visit)
           : left->density != right->density ? COMPARE(right->density, left->density)
                                             : COMPARE(left->row, right->row);
}

/* The bytes that an id holds in each pool. Its blocks never overlap in time, so they share them. */
typedef struct holding {
    uint64_t visit;
    uint64_t bytes[BOARD_POOLS_MAX];
} holding;

static void empty_pools(const board *target, uint64_t room[BOARD_POOLS_MAX])
{
    for (size_t index = 0; index < target->pool_count; index++) {
        const board_pool *pool = &target->pools[index];
        room[index] = pool->exclusive ? 0 : pool->size - MIN(pool->reserve, pool->size);
    }
}

static size_t take_room(const seat *wanted, holding *held, uint64_t room[BOARD_POOLS_MAX],
                        size_t last_pool)
{
    if (held->visit != wanted->visit) {
        *held = (holding){.visit = wanted->visit};
    }
    for (size_t pool = 0; pool < last_pool; pool++) {
        const uint64_t lacking = wanted->size - MIN(held->bytes[pool], wanted->size);
        if (lacking <= room[pool]) {
            room[pool] -= lacking;
            held->bytes[pool] += lacking;
            return pool;
        }
    }
    return last_pool;
}

/* `slowest` had every block in `last_pool`. */
static void choose_pools(const results *slowest, size_t last_pool, uint8_t *pool_of_row)
{
    ARRAY_OF(seat) seats = {0};
    for (size_t row = 0; row < slowest->objects.count; row++) {
        const object_result *object = &slowest->objects.items[row];
        pool_of_row[row] = (uint8_t)last_pool;
        if (object->stall.slow_tier > 0 && !object->mapped && object->part == REGION_ZONE) {
            ARRAY_PUSH(&seats, (seat){row, object->visit_frame, MAX(object->size, 1), object->id,
                                      object->stall.slow_tier / (double)MAX(object->size, 1)});
        }
    }
    ARRAY_SORT(&seats, by_visit_then_density);
    uint64_t room[BOARD_POOLS_MAX] = {0};
    ARRAY_OF(holding) holdings = {0};
    for (size_t i = 0; i < seats.count; i++) {
        const seat *next = &seats.items[i];
        if (i == 0 || next->visit != next[-1].visit) {
            empty_pools(&slowest->board, room);
        }
        ARRAY_EXTEND(&holdings, (size_t)next->id + 1);
        pool_of_row[next->row] =
            (uint8_t)take_room(next, &holdings.items[next->id], room, last_pool);
    }
    free(holdings.items);
    free(seats.items);
}

/* Replays with the empty table of `seated`, and returns a full one, to be freed; NULL on failure.
 */
static uint8_t *learn_table(const sim_scope *scope, const sim_config *seated, size_t *rows,
                            failure *why)
{
    g_auto(results) slowest = {0};
    if (!sim_run(scope, seated, 1, &slowest, why)) {
        return NULL;
    }
    *rows = slowest.objects.count;
    uint8_t *pool_of_row = allocate(*rows + 1, 1);
    choose_pools(&slowest, seated->seating->other_pool, pool_of_row);
    return pool_of_row;
}

bool replay_with_foresight(const sim_scope *scope, const sim_config *config, results *out,
                           failure *why)
{
    sim_seating seating = {.other_pool = last_open_pool(&config->board)};
    sim_config seated = *config;
    seated.allocator = SIM_UNBOUNDED;
    seated.seating = &seating;
    seated.want_objects = true;
    seated.observer = NULL;
    g_autofree uint8_t *pool_of_row = learn_table(scope, &seated, &seating.count, why);
    seating.pool_of_row = pool_of_row;
    const bool replayed = pool_of_row != NULL && sim_run(scope, &seated, 1, out, why);
    /* These rows are the seats, which grow with every visit to a level. */
    g_clear_pointer(&out->objects.items, free);
    out->objects.count = out->objects.capacity = 0;
    return replayed;
}
