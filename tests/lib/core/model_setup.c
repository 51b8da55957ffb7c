/* Draws the model's heap: its pools, hints and policy. */
#include "model_state.h"
#include "zonekit/doom.h"

#include <string.h>

enum { HINT_KINDS = 8, LONGEST_SERIES = 3 };
enum { MAX_POOL_BYTES = 30000, MIN_HOME_POOL_BYTES = 6000, SURE_POOL_BYTES = 2000 };

model_state model;
model_settings model_options;

static bool restricted; /* pools may have reserves, or be exclusive */
static bool locked;

static void lock(void *context)
{
    (void)context;
    assert_false(locked);
    locked = true;
}

static void unlock(void *context)
{
    (void)context;
    assert_true(locked);
    locked = false;
}

/* Hints may say anything: they must never cost correctness. */
static void choose_hints(void)
{
    static const uint8_t tags[] = {ZONE_TAG_STATIC, ZONE_TAG_STATIC, ZONE_TAG_LEVEL,
                                   ZONE_TAG_CACHE};
    static zone_hint hints[HINT_KINDS * LONGEST_SERIES];
    /* Static requests below every hinted size keep their quick path, beside the hinted ones. */
    const uint32_t any_size = one_in(2) ? 0 : ZONE_SIZE_FROM(100 + model.choose(400));
    size_t count = 0;
    for (uint32_t i = 0; i < HINT_KINDS; i++) {
        zone_hint hint = {.tag = tags[i % COUNT_OF(tags)], .owned = (uint8_t)(i % 2)};
        hint.size = any_size;
        if (i >= COUNT_OF(tags)) {
            hint.size = any_size + 1 + model.choose(8) + 8 * (i - (uint32_t)COUNT_OF(tags));
        }
        for (uint32_t turns = 1 + model.choose(LONGEST_SERIES); turns != 0; turns--) {
            hint.heat = (uint8_t)model.choose(one_in(8) ? UINT8_MAX + 1 : ZONE_HEAT_LEAVE(32));
            hint.brief = (uint8_t)model.choose(2);
            hints[count++] = hint;
        }
    }
    fixture.config.hints = hints;
    fixture.config.hint_count = count;
}

/* Nothing, less than a pool, more than any, or the most that it can say. */
static size_t arbitrary_leave(const zone_request *request, zone_outlook *outlook)
{
    static const size_t amounts[] = {0, 0, 100, 3000, 12000, ZONE_HOT_BYTES, 100000, SIZE_MAX};
    outlook->notes += (zone_word)(request->size + outlook->level_requests);
    return amounts[outlook->notes % COUNT_OF(amounts)];
}

static void choose_policy(void)
{
    static zone_policy policy;
    policy.habits = model.choose(2 * ZONE_CHECK_POINTERS);
    policy.leave = one_in(4) ? NULL : arbitrary_leave;
    fixture.config.policy = one_in(4) ? &zone_doom_policy : &policy;
}

/* The home pool is sure to be able to hold the heap's records. */
static zone_pool_config *choose_pool(zone_pool_config *(*add)(size_t size, size_t skew), bool home)
{
    const uint32_t least = home ? MIN_HOME_POOL_BYTES : 0;
    const size_t size = least + model.choose(one_in(8) ? 600 : MAX_POOL_BYTES - least);
    zone_pool_config *pool = add(size, model.choose(64));
    pool->caps = model.choose(2 * ZONE_CAP_BYTE_WRITE);
    pool->cache_size = one_in(4) ? model.choose(8000) : 0;
    if (restricted) {
        pool->reserve = one_in(2) ? model.choose(4000) : 0;
        pool->exclusive = !home && one_in(4);
    }
    return pool;
}

void add_late_pool(void)
{
    const size_t index = fixture_pool_count();
    zone_pool_config *pool = choose_pool(fixture_late_pool, false);
    pool->cycles = model.choose(5);
    model.pools_to_add--;
    const zone_status status = zone_add_pool(model.heap, pool);
    if (status == ZONE_OK) {
        model.empty[index] = zone_get_stats(model.heap, index);
        assert_int_equal(model.empty[index].size, pool->size);
    } else {
        assert_int_equal(status, ZONE_NO_POOL);
        assert_true(pool->size < SURE_POOL_BYTES);
        assert_error(model.heap, status);
        fixture.late_pools--;
    }
}

void model_start(size_t pool_count, uint32_t (*choose)(uint32_t limit))
{
    assert_in_range(pool_count, 1, MODEL_MAX_POOLS);
    memset(&model, 0, sizeof model);
    forget_history();
    model.choose = choose;
    model.pools_to_add = one_in(3) ? model.choose((uint32_t)pool_count) : 0;
    pool_count -= model.pools_to_add;
    restricted = !model_options.steered && one_in(3);

    fixture_reset();
    const size_t home = model_options.steered ? 0 : model.choose((uint32_t)pool_count);
    uint32_t cycles = model.choose(2); /* if 0, each pool is a tier */
    for (size_t i = 0; i < pool_count; i++) {
        choose_pool(fixture_add_pool, i == home)->cycles = cycles;
        cycles += cycles != 0 && one_in(3);
    }
    fixture.config.on_evict = follow_eviction;
    fixture.config.never_move = one_in(8);
    if (model_options.locked) {
        fixture.config.lock = lock;
        fixture.config.unlock = unlock;
    }
    if (model_options.steered || (!model_options.without_cache && one_in(3))) {
        choose_hints();
    }
    if ((!model_options.without_cache || model_options.steered) && one_in(3)) {
        choose_policy();
    }
    model.heap = fixture_start();
    for (size_t i = 0; i < pool_count; i++) {
        model.empty[i] = zone_get_stats(model.heap, i);
    }
}

static uint32_t random_state;

static uint32_t choose_randomly(uint32_t limit)
{
    return (uint32_t)(((uint64_t)next_random(&random_state) * limit) >> 32);
}

zone_heap *model_start_seeded(size_t pool_count, uint32_t seed)
{
    random_state = (seed * 2654435761U) | 1U;
    model_start(pool_count, choose_randomly);
    return model.heap;
}
