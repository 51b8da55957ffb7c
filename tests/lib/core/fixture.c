#include "fixture.h"

#include <string.h>

#ifdef ZONE_ASAN
#include <sanitizer/asan_interface.h>
#endif
#ifdef ZONE_VALGRIND
#include <valgrind/memcheck.h>
#endif

enum { GUARD_BYTE = 0xA5, POOL_SPACING = 64, PATTERN_SEEDS = 4093 };

fixture_state fixture;

static void count_error(void *context, const zone_error *error)
{
    assert_ptr_equal(context, &fixture);
    fixture.error = *error;
    fixture.errors++;
}

static void count_eviction(void *context, const zone_block_info *from, const zone_block_info *to)
{
    assert_ptr_equal(context, &fixture);
    assert_true(from->tag >= ZONE_TAG_PURGE_LEVEL);
    if (to) {
        fixture.moves++;
        fixture.moved_bytes += from->size;
    } else {
        fixture.purges++;
    }
}

void fixture_reset_in(unsigned char *arena, size_t size)
{
#ifdef ZONE_ASAN
    ASAN_UNPOISON_MEMORY_REGION(arena, size);
#endif
#ifdef ZONE_VALGRIND
    (void)VALGRIND_MAKE_MEM_UNDEFINED(arena, size);
#endif
    memset(arena, GUARD_BYTE, size);
    memset(&fixture, 0, sizeof fixture);
    fixture.arena = arena;
    fixture.arena_size = size;
    fixture.config.pools = fixture.pools;
    fixture.config.context = &fixture;
    fixture.config.on_error = count_error;
    fixture.config.on_evict = count_eviction;
}

void fixture_reset(void)
{
    static unsigned char arena[FIXTURE_ARENA_BYTES] __attribute__((aligned(4096)));
    fixture_reset_in(arena, sizeof arena);
}

size_t fixture_pool_count(void)
{
    return fixture.config.pool_count + fixture.late_pools;
}

static zone_pool_config *next_pool(size_t size, size_t skew)
{
    const size_t start = (fixture.arena_used / POOL_SPACING + 2) * POOL_SPACING + skew;
    assert_true(fixture_pool_count() < FIXTURE_MAX_POOLS);
    assert_true(start + size + POOL_SPACING <= fixture.arena_size);
    zone_pool_config *pool = &fixture.pools[fixture_pool_count()];
    *pool = (zone_pool_config){.base = fixture.arena + start, .size = size};
    fixture.arena_used = start + size;
    return pool;
}

zone_pool_config *fixture_add_pool(size_t size, size_t skew)
{
    zone_pool_config *pool = next_pool(size, skew);
    fixture.config.pool_count++;
    return pool;
}

zone_pool_config *fixture_late_pool(size_t size, size_t skew)
{
    zone_pool_config *pool = next_pool(size, skew);
    fixture.late_pools++;
    return pool;
}

zone_heap *fixture_start(void)
{
    zone_heap *heap = zone_init(&fixture.config);
    assert_non_null(heap);
    return heap;
}

zone_heap *fixture_heap(size_t pool_count, size_t pool_size)
{
    fixture_reset();
    for (size_t i = 0; i < pool_count; i++) {
        fixture_add_pool(pool_size, 0);
    }
    return fixture_start();
}

size_t pool_of(const void *block, size_t size)
{
    size_t index = 0;
    for (; index < fixture_pool_count(); index++) {
        const zone_pool_config *pool = &fixture.pools[index];
        const uintptr_t offset = (uintptr_t)block - (uintptr_t)pool->base;
        if (offset <= pool->size && size <= pool->size - offset) {
            break;
        }
    }
    assert_true(index < fixture_pool_count());
    return index;
}

zone_block_info info_of(zone_heap *heap, void *block)
{
    zone_block_info info;
    assert_true(zone_block_get_info(heap, block, &info));
    return info;
}

bool look_up(zone_heap *heap, void **owner, size_t size, uint32_t seed)
{
    if (*owner) {
        assert_int_equal(zone_change_tag(heap, *owner, ZONE_TAG_CACHE), ZONE_OK);
        return false;
    }
    assert_non_null(zone_alloc(heap, size, ZONE_TAG_CACHE, owner));
    write_pattern(*owner, size < PATTERN_MAX_BYTES ? size : PATTERN_MAX_BYTES, seed);
    return true;
}

void *occupy_pool(zone_heap *heap, size_t pool)
{
    const zone_request request = {.size = zone_get_stats(heap, pool).largest_possible,
                                  .tag = ZONE_TAG_STATIC,
                                  .placement = ZONE_PLACE_REQUIRE,
                                  .pool = pool};
    void *block = zone_alloc_request(heap, &request);
    assert_non_null(block);
    return block;
}

static void assert_guard(const unsigned char *start)
{
    /* Each byte equals the next. */
    assert_int_equal(start[0], GUARD_BYTE);
    assert_true(memcmp(start, start + 1, POOL_SPACING - 1) == 0);
}

void assert_sound(zone_heap *heap)
{
    assert_int_equal(zone_check(heap), ZONE_OK);
    for (size_t i = 0; i < fixture_pool_count(); i++) {
        const unsigned char *base = fixture.pools[i].base;
        assert_guard(base - POOL_SPACING);
        assert_guard(base + fixture.pools[i].size);
    }
}

void assert_error(zone_heap *heap, zone_status status)
{
    assert_int_equal(zone_last_error(heap).status, status);
    assert_int_equal(fixture.error.status, status);
    fixture.error.status = ZONE_OK;
}

size_t fill_heap(zone_heap *heap, size_t size, int tag, void **owners, size_t limit)
{
    /* largest_free is of a plain request, and an owner's pointer may take room. */
    const size_t needed = size + (owners ? sizeof(void *) : 0);
    size_t count = 0;
    while (count < limit && zone_get_stats(heap, ZONE_ALL_POOLS).largest_free >= needed) {
        void *block = zone_alloc(heap, size, tag, owners ? &owners[count] : NULL);
        assert_non_null(block);
        write_pattern(block, size, (uint32_t)count++);
    }
    return count;
}

uint32_t next_random(uint32_t *random)
{
    *random ^= *random << 13;
    *random ^= *random >> 17;
    *random ^= *random << 5;
    return *random;
}

/* A window on fixed noise, so that writing and checking are one call each. */
static const unsigned char *pattern(size_t size, uint32_t seed)
{
    static unsigned char noise[PATTERN_MAX_BYTES + PATTERN_SEEDS];
    static uint32_t random;
    if (random == 0) {
        random = 1;
        for (size_t i = 0; i < sizeof noise; i++) {
            noise[i] = (unsigned char)(next_random(&random) >> 11);
        }
    }
    assert_true(size <= PATTERN_MAX_BYTES);
    return noise + seed % PATTERN_SEEDS;
}

void write_pattern(void *block, size_t size, uint32_t seed)
{
    memcpy(block, pattern(size, seed), size);
}

void assert_pattern(const void *block, size_t size, uint32_t seed)
{
    assert_true(memcmp(block, pattern(size, seed), size) == 0);
}
