/* Holds the heap's own account of its blocks against the model's. */
#include "model_state.h"

#include <string.h>

slot *slot_of(void **owner)
{
    const size_t index = ((uintptr_t)owner - (uintptr_t)model.slots) / sizeof(slot);
    assert_true(index < SLOT_COUNT);
    return &model.slots[index];
}

bool is_allowed_in(const zone_request *request, size_t pool)
{
    const zone_pool_config *config = &fixture.pools[pool];
    const bool required = request->placement == ZONE_PLACE_REQUIRE;
    const bool named =
        (required || request->placement == ZONE_PLACE_PREFER) && request->pool == pool;
    return (config->caps & request->caps) == request->caps &&
           (named || (!required && (request->caps != 0 || !config->exclusive)));
}

void verify_slot(const slot *held)
{
    if (held->request.owner) {
        assert_ptr_equal(*held->request.owner, held->payload);
    }
    if (held->payload) {
        assert_pattern(held->payload, held->request.size, held->seed);
    }
}

typedef struct census {
    zone_block_info previous;
    uint32_t pools; /* a bit for each */
    zone_stats stats;
    size_t reserved_run; /* of free bytes and blocks that may use a reserve, up to `previous` */
    size_t longest_reserved_run[MODEL_MAX_POOLS];
} census;

static bool may_lie_in_reserve(const zone_block_info *block)
{
    for (const slot *held = model.slots; held < model.slots + SLOT_COUNT; held++) {
        if (held->payload == block->payload) {
            return may_use_reserve(&held->request);
        }
    }
    return block->tag == ZONE_TAG_FREE;
}

static void measure_reserve(census *seen, const zone_block_info *block)
{
    size_t *longest = &seen->longest_reserved_run[block->pool];
    seen->reserved_run = may_lie_in_reserve(block) ? seen->reserved_run + block->span : 0;
    *longest = seen->reserved_run > *longest ? seen->reserved_run : *longest;
}

static bool count_block(void *context, const zone_block_info *block)
{
    census *seen = context;
    if (seen->previous.span != 0 && block->pool == seen->previous.pool) {
        assert_int_equal(block->offset, seen->previous.offset + seen->previous.span);
    } else {
        assert_true(block->pool < fixture_pool_count());
        assert_false(seen->pools >> block->pool & 1U);
        seen->pools |= 1U << block->pool;
        seen->reserved_run = 0;
    }
    if (fixture.pools[block->pool].reserve != 0) {
        measure_reserve(seen, block);
    }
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

void verify_heap(void)
{
    size_t blocks = 0;
    assert_sound(model.heap);
    for (const slot *held = model.slots; held < model.slots + SLOT_COUNT; held++) {
        verify_slot(held);
        if (held->payload) {
            const zone_block_info info = info_of(model.heap, held->payload);
            assert_true(info.tag == held->request.tag && info.owner == held->request.owner);
            assert_true(info.size >= held->request.size &&
                        info.pool == pool_of(info.payload, info.size));
            blocks++;
        }
    }

    census seen;
    memset(&seen, 0, sizeof seen);
    zone_walk(model.heap, count_block, &seen);
    for (size_t pool = 0; pool < fixture_pool_count(); pool++) {
        const size_t run = seen.longest_reserved_run[pool];
        assert_true(run >= fixture.pools[pool].reserve || run == model.empty[pool].free_bytes);
    }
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
