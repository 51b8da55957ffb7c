/* Building a heap in the caller's pools. */
#include "bins.h"
#include "checks.h"
#include "held.h"

/* A reserve is this much larger than asked, for one block's records and an alignment of 64. */
#define RESERVE_SLACK (64U + 8 * SPAN_UNIT + CHECK_BYTES)

/* Parked blocks scatter a heap, and a failing call must release them all. So parking needs half of
 * the last pool free and this much more, and then a little more again for each block: at most
 * 1,024 can be parked. */
#define PARK_MARGIN_BYTES 16384U
#define PARK_STEP_BYTES 256U

#define USUAL_PAYBACK_FRAMES 8U /* where the pools do not say what they cost */
#define MOST_PAYBACK_FRAMES 64U

ZONE_COLD zone_pool *zonekit_create_pool(const zone_pool_config *config, zone_word reserved)
{
    const zone_word base = address_of(config->base);
    const zone_word size =
        (zone_word)(config->size < MAX_POOL_BYTES ? config->size : MAX_POOL_BYTES);
    const zone_word start = round_to_unit(base) + reserved + POOL_RECORD_BYTES;
    if (base == 0 || size < start - base + MIN_SPAN + HEADER_BYTES) {
        return NULL;
    }
    const zone_word end = ((base + size) & ~(SPAN_UNIT - 1)) - HEADER_BYTES;
    zonekit_open_range(config->base, size);
    for (zone_word word = round_to_unit(base); word <= start; word += WORD_BYTES) {
        store(pointer_to(word), 0);
    }

    zone_pool *const pool = pointer_to(start - POOL_RECORD_BYTES);
    pool->start = pool->reserve_start = start;
    pool->end = end;
    if (config->reserve == 0) {
        pool->reserve_start = end;
    } else if (config->reserve < end - start && end - start - config->reserve > RESERVE_SLACK) {
        pool->reserve_start = (end - (zone_word)config->reserve - RESERVE_SLACK) & ~(SPAN_UNIT - 1);
    }
    pool->exclusive = config->exclusive;
    pool->caps = config->caps;
    pool->cycles = config->cycles;
    pool->base = base;
    pool->size = size;
    if (WITH_CACHE) {
        pool->cache_size = config->cache_size;
        pool->mark_count = MARK_QUEUE;
        for (unsigned mark = 0; mark < MARK_QUEUE; ++mark) {
            pool->marks[mark] = mark == MARK_LOW ? end : start;
        }
    }
    store(pointer_to(end), FORM_PLAIN);
    (void)zonekit_merge(pool, first_block(pool), end - start);
    zonekit_close_range(first_block(pool), end - start);
    return pool;
}

/* A copy costs an access at each end and a few instructions for each word, and a frame is taken to
 * touch a quarter of a block in use. A processor cache is taken to serve half of that. */
static zone_word payback_frames(const zone_pool *fast, const zone_pool *slow)
{
    zone_word frames = USUAL_PAYBACK_FRAMES;
    if (fast->cycles != 0 && slow->cycles > fast->cycles) {
        /* Small processors can neither divide nor multiply 64 bits, so large costs are scaled. */
        const unsigned shift = slow->cycles >> 24 != 0 ? 8 : 0;
        const zone_word gain = (slow->cycles - fast->cycles) >> shift;
        const zone_word cost = 4 * ((slow->cycles >> shift) + 6 * (fast->cycles >> shift));
        for (frames = 1; frames * gain < cost && frames < MOST_PAYBACK_FRAMES;) {
            ++frames;
        }
    }
    return slow->cache_size != 0 ? 2 * frames : frames;
}

ZONE_COLD void zonekit_survey_pools(zone_heap *heap)
{
    const zone_pool *before = NULL;
    heap->clock.tick_bytes = heap->clock.payback_frames = 0;
    EACH_POOL (pool, heap) {
        if (pool->exclusive || pool->reserve_start != pool->end ||
            first_pool(heap) != home_pool(heap)) {
            end_quick_paths(heap);
        }
        if (WITH_CACHE && !pool->exclusive) {
            const bool is_bank =
                before != NULL && pool->cycles != 0 && pool->cycles == before->cycles;
            pool->tier = before == NULL ? 0 : before->tier + !is_bank;
            if (pool->tier == 1 && !is_bank) {
                heap->clock.payback_frames = payback_frames(before, pool);
                heap->has_slow_cache = pool->cache_size != 0;
            }
            heap->clock.tick_bytes += pool->size / 64;
            before = pool;
        }
    }
}

static bool pools_overlap(const zone_config *config)
{
    const zone_pool_config *const end = config->pools + config->pool_count;
    for (const zone_pool_config *a = config->pools; a != end; ++a) {
        for (const zone_pool_config *b = config->pools; b != end; ++b) {
            if (a != b && b->size != 0 && (uintptr_t)b->base - (uintptr_t)a->base < a->size) {
                return true;
            }
        }
    }
    return false;
}

/* The size up to which plain requests need meet neither a hint nor a policy's `leave`. */
static zone_word unsteered_size(const zone_config *config, zone_word size)
{
    for (size_t index = 0; index < config->hint_count; ++index) {
        const zone_hint *const hint = &config->hints[index];
        if (hint->tag == ZONE_TAG_STATIC && !hint->owned && hint->heat != ZONE_HEAT_UNKNOWN) {
            const zone_word least = hint->size % ZONE_SIZE_FROM(0);
            size = lesser(size, least - (least != 0));
        }
    }
    return config->policy != NULL && config->policy->leave != NULL ? 0 : size;
}

static void configure(zone_heap *heap, const zone_config *config, const zone_pool *gauge)
{
    heap->config = address_of(config);
    heap->pool_count = (zone_word)config->pool_count;
    heap->park_gauge = address_of(gauge);
    heap->park_floor = heap->empty_park_floor = gauge->size / 2 + PARK_MARGIN_BYTES;
    heap->park_step = gauge->size / 2048 + PARK_STEP_BYTES;
    if (WITH_CACHE && config->policy != NULL) {
        heap->habits = config->policy->habits;
    }
    if (CHECK_BYTES == 0 && config->lock == NULL && config->unlock == NULL &&
        config->on_call == NULL) {
        heap->quick_head = PLAIN_STATIC_HEAD;
        const zone_word length = home_pool(heap)->end - home_pool(heap)->start;
        heap->quick_size = WITH_CACHE ? unsteered_size(config, length) : length;
        heap->markless_size = heap->quick_size != 0 ? length : 0;
        heap->unpark_size = lesser(MAX_PARKED_SPAN - HEADER_BYTES, heap->quick_size);
    }
}

ZONE_COLD zone_heap *zone_init(const zone_config *config)
{
    if (config == NULL || config->pools == NULL || pools_overlap(config)) {
        return NULL;
    }
    zone_heap *heap = NULL;
    const zone_pool *last_shared = NULL;
    zone_word first = 0;
    zone_word *link = &first;
    for (size_t index = 0; index < config->pool_count; ++index) {
        const zone_pool_config *const wanted = &config->pools[index];
        zone_pool *pool =
            heap || wanted->exclusive ? NULL : zonekit_create_pool(wanted, HEAP_RECORD_BYTES);
        if (pool != NULL) {
            heap = pointer_to(address_of(pool) - HEAP_RECORD_BYTES);
        } else {
            pool = zonekit_create_pool(wanted, 0);
        }
        if (pool != NULL) {
            pool->index = (zone_word)index;
            last_shared = wanted->exclusive ? last_shared : pool;
            *link = address_of(pool);
            link = &pool->next;
        }
    }
    if (heap != NULL) {
        heap->pools = first;
        configure(heap, config, last_shared);
        zonekit_survey_pools(heap);
    }
    return heap;
}
