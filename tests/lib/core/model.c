#include "model.h"

#include <string.h>

enum { SLOT_COUNT = 160, HINT_COUNT = 8, MAX_POOL_BYTES = 30000, MIN_HOME_POOL_BYTES = 6000 };

typedef struct slot {
    void *owners[2]; /* first, so that an owner's address leads to its slot */
    void **owner;    /* one of the two, or NULL */
    void *payload;   /* where the block should be; NULL if there is none */
    size_t size;
    uint32_t seed;
    int tag;
    bool demanding; /* so never moved */
    bool bound;     /* to its pool */
} slot;

static struct {
    zone_heap *heap;
    uint32_t (*choose)(uint32_t limit);
    uint32_t random;
    uint32_t next_seed;
    slot slots[SLOT_COUNT];
    zone_hint hints[HINT_COUNT];
    zone_stats empty;
    bool has_reserve; /* then a pinned request may overlook a free block, and purge */
    bool may_evict;
    size_t moved_bytes;
    model_totals totals;
} model;

static bool one_in(uint32_t odds)
{
    return model.choose(odds) == 0;
}

static bool is_cache(int tag)
{
    return tag >= ZONE_TAG_PURGE_LEVEL;
}

static slot *slot_of(void **owner)
{
    const size_t index = ((uintptr_t)owner - (uintptr_t)model.slots) / sizeof(slot);
    assert_true(index < SLOT_COUNT);
    return &model.slots[index];
}

static void follow_eviction(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context;
    slot *evicted = slot_of(from->owner);
    assert_true(model.may_evict);
    assert_true(is_cache(evicted->tag));
    assert_ptr_equal(from->payload, evicted->payload);
    if (to) {
        assert_false(evicted->demanding);
        assert_ptr_equal(to->owner, from->owner);
        assert_int_equal(to->pool, pool_of(to->payload, evicted->size));
        evicted->payload = to->payload;
        model.moved_bytes += evicted->size;
        model.totals.moves++;
    } else {
        evicted->payload = NULL;
        model.totals.purges++;
    }
}

static void verify_slot(const slot *held)
{
    if (held->owner) {
        assert_ptr_equal(*held->owner, held->payload);
    }
    if (held->payload) {
        assert_pattern(held->payload, held->size, held->seed);
    }
}

static void adopt_block(slot *held, void *payload, size_t size)
{
    assert_int_equal((uintptr_t)payload % ZONE_ALIGNMENT, 0);
    (void)pool_of(payload, size);
    held->payload = payload;
    held->size = size;
    held->seed = model.next_seed++;
    write_pattern(payload, size, held->seed);
    verify_slot(held);
    model.totals.allocations++;
}

static size_t choose_size(void)
{
    static const uint32_t limits[] = {9, 64, 64, 64, 300, 300, 300, 1500, 1500, 5000};
    return model.choose(one_in(40) ? PATTERN_MAX_BYTES : limits[model.choose(COUNT_OF(limits))]);
}

static int choose_tag(void)
{
    static const int usual[] = {ZONE_TAG_STATIC, ZONE_TAG_LEVEL, ZONE_TAG_CACHE, ZONE_TAG_CACHE};
    return one_in(4) ? 1 + (int)model.choose(ZONE_TAG_MAX) : usual[model.choose(COUNT_OF(usual))];
}

static void choose_demands(zone_request *request)
{
    request->alignment = one_in(2) ? (size_t)32 << model.choose(6) : 0;
    request->caps = one_in(3) ? 1 + model.choose(3) : 0;
    request->placement = (zone_placement)model.choose(3);
    if (request->placement != ZONE_PLACE_ANY) {
        request->pool = model.choose((uint32_t)fixture.config.pool_count);
    }
}

static void verify_demands(const zone_request *request, const void *block)
{
    const size_t pool = pool_of(block, request->size);
    const bool named = request->placement != ZONE_PLACE_ANY && request->pool == pool;
    assert_true(request->alignment == 0 || (uintptr_t)block % request->alignment == 0);
    assert_int_equal(fixture.pools[pool].caps & request->caps, request->caps);
    assert_true(named || request->placement != ZONE_PLACE_REQUIRE);
    assert_true(named || request->caps != 0 || !fixture.pools[pool].exclusive);
}

static void verify_refusal(size_t size, size_t purges_before)
{
    const zone_error error = zone_last_error(model.heap);
    assert_in_range(error.status, ZONE_FULL, ZONE_NO_POOL);
    assert_int_equal(error.size, size);
    assert_error(model.heap, error.status);
    assert_int_equal(model.totals.purges, purges_before);
    model.totals.failures++;
}

static void allocate(slot *held, bool thorough)
{
    /* Initialisers run in no fixed order, and decisions must. */
    zone_request request = {.size = choose_size()};
    request.tag = choose_tag();
    request.owner = is_cache(request.tag) || one_in(2) ? &held->owners[0] : NULL;
    if (one_in(8)) {
        choose_demands(&request);
    }
    held->demanding = request.alignment || request.caps || request.placement != ZONE_PLACE_ANY;
    held->bound = request.caps || request.placement == ZONE_PLACE_REQUIRE;
    held->tag = request.tag;
    held->owner = request.owner;
    held->owners[0] = NULL;

    const bool predictable = thorough && !held->demanding;
    zone_stats before = {0};
    if (predictable) {
        before = zone_get_stats(model.heap, ZONE_ALL_POOLS);
        const size_t edge = one_in(2) ? before.largest_free : before.largest_possible;
        if (one_in(8) && edge < PATTERN_MAX_BYTES) {
            request.size = edge + model.choose(2);
        }
    }

    const size_t purges = model.totals.purges;
    model.may_evict = true;
    void *block = held->demanding || one_in(8)
                      ? zone_alloc_request(model.heap, &request)
                      : zone_alloc(model.heap, request.size, request.tag, request.owner);
    model.may_evict = false;

    if (block) {
        verify_demands(&request, block);
        adopt_block(held, block, request.size);
    } else {
        verify_refusal(request.size, purges);
    }
    if (predictable && request.size > 0) {
        assert_true(block || request.size > before.largest_possible);
        /* A pinned block may purge for its tier once the heap purges anyway. */
        if (is_cache(request.tag) || (!model.has_reserve && purges == 0)) {
            assert_true(model.totals.purges == purges || request.size > before.largest_free);
        }
    }
}

static void resize(slot *held)
{
    const size_t size = one_in(2) ? choose_size() : held->size - held->size / (1 + model.choose(8));
    const size_t pool = pool_of(held->payload, held->size);
    const size_t purges = model.totals.purges;
    void *const old = held->payload;

    model.may_evict = true;
    void *block = zone_realloc(model.heap, old, size);
    model.may_evict = false;

    if (block) {
        assert_pattern(block, size < held->size ? size : held->size, held->seed);
        held->bound = held->bound || fixture.pools[pool].exclusive;
        held->demanding = held->bound || (held->demanding && block == old);
        assert_true(!held->bound || pool_of(block, size) == pool);
        adopt_block(held, block, size);
    } else {
        assert_true(size > held->size);
        assert_ptr_equal(held->payload, old);
        verify_refusal(size, purges);
    }
}

static void release(slot *held)
{
    zone_free(model.heap, held->payload);
    held->payload = NULL;
}

static void retag(slot *held, int tag)
{
    const zone_status status = zone_change_tag(model.heap, held->payload, tag);
    if (is_cache(tag) && !held->owner) {
        assert_int_equal(status, ZONE_NEEDS_OWNER);
        assert_error(model.heap, status);
    } else {
        assert_int_equal(status, ZONE_OK);
        held->tag = tag;
    }
}

static void change_owner(slot *held)
{
    void **const old = held->owner;
    void **owner = one_in(4) ? NULL : &held->owners[model.choose(2)];
    const size_t purges = model.totals.purges;
    const zone_status status = zone_change_owner(model.heap, held->payload, owner);
    if (!owner && is_cache(held->tag)) {
        assert_int_equal(status, ZONE_NEEDS_OWNER);
        assert_error(model.heap, status);
    } else {
        assert_int_equal(status, ZONE_OK);
        held->owner = owner;
    }
    assert_int_equal(model.totals.purges, purges);
    assert_true(!old || *old == held->payload);
}

static void free_tags(int low, int high)
{
    zone_free_tags(model.heap, low, high);
    for (slot *held = model.slots; held < model.slots + SLOT_COUNT; held++) {
        if (held->tag >= low && held->tag <= high) {
            held->payload = NULL;
        }
    }
}

static void upkeep(void)
{
    const size_t budget = one_in(2) ? ZONE_DEFAULT_UPKEEP_BYTES : choose_size();
    model.moved_bytes = 0;
    model.may_evict = true;
    const size_t copied = zone_upkeep(model.heap, budget);
    model.may_evict = false;
    assert_in_range(copied, model.moved_bytes, budget);
}

typedef struct census {
    zone_block_info previous;
    zone_stats stats;
} census;

static bool count_block(void *context, const zone_block_info *block)
{
    census *seen = context;
    if (seen->previous.span != 0 && block->pool == seen->previous.pool) {
        assert_int_equal(block->offset, seen->previous.offset + seen->previous.span);
    }
    assert_in_range(block->pool, seen->previous.pool, fixture.config.pool_count - 1);
    assert_true(block->offset + block->span <= fixture.pools[block->pool].size);
    seen->previous = *block;

    if (block->tag == ZONE_TAG_FREE) {
        seen->stats.free_bytes += block->span;
    } else if (is_cache(block->tag)) {
        seen->stats.cached_bytes += block->span;
        seen->stats.cached_blocks++;
    } else {
        seen->stats.pinned_bytes += block->span;
        seen->stats.pinned_blocks++;
    }
    return true;
}

static void verify_heap(void)
{
    size_t blocks = 0;
    assert_sound(model.heap);
    for (const slot *held = model.slots; held < model.slots + SLOT_COUNT; held++) {
        verify_slot(held);
        if (held->payload) {
            zone_block_info info;
            assert_true(zone_block_get_info(model.heap, held->payload, &info));
            assert_true(info.tag == held->tag && info.owner == held->owner);
            assert_true(info.size >= held->size && info.pool == pool_of(info.payload, info.size));
            blocks++;
        }
    }

    census seen;
    memset(&seen, 0, sizeof seen);
    zone_walk(model.heap, count_block, &seen);
    const zone_stats stats = zone_get_stats(model.heap, ZONE_ALL_POOLS);
    assert_int_equal(seen.stats.pinned_blocks + seen.stats.cached_blocks, blocks);
    assert_int_equal(stats.pinned_blocks, seen.stats.pinned_blocks);
    assert_int_equal(stats.cached_blocks, seen.stats.cached_blocks);
    assert_int_equal(stats.pinned_bytes, seen.stats.pinned_bytes);
    assert_int_equal(stats.cached_bytes, seen.stats.cached_bytes);
    assert_int_equal(stats.free_bytes, seen.stats.free_bytes);
    assert_int_equal(stats.size, stats.pinned_bytes + stats.cached_bytes + stats.free_bytes +
                                     stats.control_bytes);
}

void model_step(bool thorough)
{
    slot *held = &model.slots[model.choose(SLOT_COUNT)];
    const uint32_t action = model.choose(256);
    verify_slot(held);

    if (action == 0) {
        const int low = choose_tag();
        free_tags(low, low + (int)model.choose(4));
    } else if (action < 12) {
        upkeep();
    } else if (!held->payload) {
        allocate(held, thorough);
    } else if (action < 100) {
        release(held);
    } else if (action < 170) {
        retag(held, held->tag);
    } else if (action < 205) {
        retag(held, choose_tag());
    } else if (action < 240) {
        resize(held);
    } else {
        change_owner(held);
    }

    verify_slot(held);
    assert_int_equal(fixture.error.status, ZONE_OK);
    if (thorough) {
        verify_heap();
    }
}

/* Hints may say anything: they must never cost correctness. */
static void choose_hints(void)
{
    for (uint32_t i = 0; i < HINT_COUNT; i++) {
        static const uint8_t tags[] = {ZONE_TAG_STATIC, ZONE_TAG_STATIC, ZONE_TAG_LEVEL,
                                       ZONE_TAG_CACHE};
        zone_hint *hint = &model.hints[i];
        hint->size = i < COUNT_OF(tags) ? 0 : 1 + model.choose(8);
        hint->size += i < COUNT_OF(tags) ? 0 : 8 * (i - (uint32_t)COUNT_OF(tags));
        hint->tag = tags[i % COUNT_OF(tags)];
        hint->owned = (uint8_t)(i % 2);
        hint->heat = (uint8_t)model.choose(3);
        hint->brief = (uint8_t)model.choose(2);
    }
    fixture.config.hints = model.hints;
    fixture.config.hint_count = HINT_COUNT;
}

void model_start(size_t pool_count, uint32_t (*choose)(uint32_t limit))
{
    const uint32_t random = model.random;
    memset(&model, 0, sizeof model);
    model.random = random;
    model.choose = choose;
    const bool restricted = one_in(3);

    fixture_reset();
    fixture.config.on_evict = follow_eviction;
    /* One pool is sure to be able to hold the heap's records. */
    const size_t home = model.choose((uint32_t)pool_count);
    for (size_t i = 0; i < pool_count; i++) {
        const uint32_t least = i == home ? MIN_HOME_POOL_BYTES : 0;
        const size_t size = least + model.choose(one_in(8) ? 600 : MAX_POOL_BYTES - least);
        zone_pool_config *pool = fixture_add_pool(size, model.choose(64));
        pool->caps = model.choose(4);
        if (restricted) {
            pool->reserve = one_in(2) ? model.choose(4000) : 0;
            model.has_reserve |= pool->reserve != 0;
            pool->exclusive = i != home && one_in(4);
        }
    }
    if (one_in(3)) {
        choose_hints();
    }
    model.heap = fixture_start();
    model.empty = zone_get_stats(model.heap, ZONE_ALL_POOLS);
}

static uint32_t choose_randomly(uint32_t limit)
{
    return (uint32_t)(((uint64_t)next_random(&model.random) * limit) >> 32);
}

zone_heap *model_start_seeded(size_t pool_count, uint32_t seed)
{
    model.random = (seed * 2654435761U) | 1U;
    model_start(pool_count, choose_randomly);
    return model.heap;
}

void model_finish(model_totals *totals)
{
    verify_heap();
    free_tags(1, ZONE_TAG_MAX);
    verify_heap();
    const zone_stats stats = zone_get_stats(model.heap, ZONE_ALL_POOLS);
    assert_int_equal(stats.free_bytes, model.empty.free_bytes);
    assert_int_equal(stats.largest_possible, model.empty.largest_possible);

    totals->allocations += model.totals.allocations;
    totals->failures += model.totals.failures;
    totals->purges += model.totals.purges;
    totals->moves += model.totals.moves;
}
