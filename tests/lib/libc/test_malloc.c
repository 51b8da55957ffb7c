/* The malloc adapter, as the allocator of whichever C library this is linked with. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#include "../core/testing.h"
#include "zonekit/malloc.h"

#include <errno.h>
#include <malloc.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POOL_BYTES = 65536, LUMP_BYTES = 4000 };

static unsigned char memory[2][POOL_BYTES];

/* Volatile, so that the compiler neither drops a call nor knows its result or a size. */
static void *volatile block;
static volatile bool heap_is_withheld;
static zone_heap *volatile hinted_heap; /* if set, in place of the usual one */
static volatile size_t too_much = (size_t)2 * POOL_BYTES;
static volatile size_t half_of_all = SIZE_MAX / 2 + 1;
static volatile size_t odd_alignment = 24;

zone_heap *zone_malloc_heap(void)
{
    static const zone_pool_config pools[] = {{.base = memory[0], .size = POOL_BYTES},
                                             {.base = memory[1], .size = POOL_BYTES}};
    static const zone_config config = {.pools = pools, .pool_count = COUNT_OF(pools)};
    static zone_heap *heap;
    if (heap == NULL) {
        heap = zone_init(&config);
    }
    return heap_is_withheld ? NULL : hinted_heap != NULL ? hinted_heap : heap;
}

static size_t pinned_blocks(void)
{
    return zone_get_stats(zone_malloc_heap(), ZONE_ALL_POOLS).pinned_blocks;
}

static void assert_in_zone(void *pointer, size_t size)
{
    zone_block_info info;
    assert_true(zone_block_get_info(zone_malloc_heap(), pointer, &info));
    assert_int_equal(info.tag, ZONE_TAG_STATIC);
    assert_true(info.size >= size);
    assert_int_equal(malloc_usable_size(pointer), info.size);
}

#define ASSERT_FAILS(call, code)                                                                   \
    do {                                                                                           \
        errno = 0;                                                                                 \
        void *volatile refused = (call);                                                           \
        const int error = *(volatile int *)&errno;                                                 \
        assert_null(refused);                                                                      \
        assert_int_equal(error, code);                                                             \
        free(refused);                                                                             \
    } while (0)

TEST(malloc_and_free_use_the_zone)
{
    static int not_a_block;
    const size_t before = pinned_blocks();
    block = malloc(100);
    assert_in_zone(block, 100);
    assert_int_equal(pinned_blocks(), before + 1);
    free(block);
    block = NULL;
    free(block);
    assert_int_equal(pinned_blocks(), before);
    assert_int_equal(malloc_usable_size(NULL), 0);
    assert_int_equal(malloc_usable_size(&not_a_block), 0);
    ASSERT_FAILS(malloc(too_much), ENOMEM);
}

TEST(calloc_clears_and_refuses_a_product_that_wraps)
{
    static const unsigned char zeros[300];
    block = malloc(sizeof zeros);
    memset(block, 0xFF, sizeof zeros);
    assert_in_zone(block, sizeof zeros);
    free(block);
    block = calloc(3, 100);
    assert_in_zone(block, sizeof zeros);
    assert_memory_equal(block, zeros, sizeof zeros);
    free(block);
    ASSERT_FAILS(calloc(half_of_all + 8, 2), ENOMEM);
    ASSERT_FAILS(calloc(1, too_much), ENOMEM);
}

TEST(realloc_allocates_grows_fails_and_frees)
{
    const size_t before = pinned_blocks();
    block = realloc(NULL, 5);
    memcpy(block, "zone", 5);
    block = realloc(block, 9000);
    assert_in_zone(block, 9000);
    ASSERT_FAILS(realloc(block, too_much), ENOMEM);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): that call failed */
    assert_string_equal(block, "zone");
    block = realloc(block, 0); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    assert_null(block);
    assert_int_equal(pinned_blocks(), before);
}

TEST(every_aligned_call_aligns)
{
    void *volatile aligned[3] = {memalign(256, 10), aligned_alloc(256, 512)};
    void *third = NULL;
    assert_int_equal(posix_memalign(&third, 256, 10), 0);
    aligned[2] = third;
    for (size_t i = 0; i < COUNT_OF(aligned); i++) {
        assert_in_zone(aligned[i], 10);
        assert_int_equal((uintptr_t)aligned[i] % 256, 0);
        free(aligned[i]);
    }
    ASSERT_FAILS(memalign(odd_alignment, 10), EINVAL);
    ASSERT_FAILS(aligned_alloc(odd_alignment - 24, 10), EINVAL);
    ASSERT_FAILS(memalign(64, too_much), ENOMEM);

    void *untouched = memory;
    assert_int_equal(posix_memalign(&untouched, 2, 10), EINVAL);
    assert_int_equal(posix_memalign(&untouched, odd_alignment, 10), EINVAL);
    assert_int_equal(posix_memalign(&untouched, 64, too_much), ENOMEM);
    assert_ptr_equal(untouched, memory);
}

static void assert_suits_any_type(const void *pointer)
{
    assert_non_null(pointer);
    assert_int_equal((uintptr_t)pointer % _Alignof(max_align_t), 0);
}

TEST(every_block_suits_any_type)
{
    void *volatile blocks[24];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        const size_t size = 1 + 5 * i;
        blocks[i] = i % 3 == 0 ? malloc(size) : i % 3 == 1 ? calloc(size, 1) : memalign(4, size);
        assert_suits_any_type(blocks[i]);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = realloc(blocks[i], 200 + 8 * i);
        assert_suits_any_type(blocks[i]);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
}

TEST(the_c_library_allocates_from_the_zone_too)
{
    char *volatile text = strdup("zone");
    assert_in_zone(text, 5);
    free(text);

    char *printed = NULL;
    assert_int_equal(asprintf(&printed, "%300s", "zone"), 300);
    assert_in_zone(printed, 301);
    free(printed);
    assert_int_equal(zone_check(zone_malloc_heap()), ZONE_OK);
}

TEST(malloc_purges_cache)
{
    static void *lumps[2 * POOL_BYTES / LUMP_BYTES];
    zone_heap *const heap = zone_malloc_heap();
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        assert_non_null(zone_alloc(heap, LUMP_BYTES, ZONE_TAG_CACHE, &lumps[i]));
    }
    const zone_stats before = zone_get_stats(heap, ZONE_ALL_POOLS);
    assert_true(before.free_bytes < POOL_BYTES / 2);
    block = malloc(POOL_BYTES / 2);
    assert_in_zone(block, POOL_BYTES / 2);
    assert_true(zone_get_stats(heap, ZONE_ALL_POOLS).cached_blocks < before.cached_blocks);
    free(block);
    zone_free_tags(heap, ZONE_TAG_CACHE, ZONE_TAG_CACHE);
}

TEST(without_a_heap_allocations_fail)
{
    heap_is_withheld = true;
    ASSERT_FAILS(malloc(1), ENOMEM);
    ASSERT_FAILS(memalign(64, 1), ENOMEM);
    heap_is_withheld = false;
}

enum { FAST, SLOW };
enum { SMALL_COLD = 24, SMALL_HOT = 28, COLD = 600, HOT = 700, SERIES = 800 };

static void use_hints(void)
{
    static unsigned char small_memory[2][16384];
    static const zone_pool_config pools[] = {{.base = small_memory[FAST], .size = 16384},
                                             {.base = small_memory[SLOW], .size = 16384}};
    static const zone_hint hints[] = {
        {SMALL_COLD, ZONE_TAG_STATIC, 0, ZONE_HEAT_COLD, 0},
        {SMALL_HOT, ZONE_TAG_STATIC, 0, ZONE_HEAT_HOT, 0},
        {COLD, ZONE_TAG_STATIC, 0, ZONE_HEAT_COLD, 0},
        {HOT, ZONE_TAG_STATIC, 0, ZONE_HEAT_HOT, 0},
        {SERIES, ZONE_TAG_STATIC, 0, ZONE_HEAT_COLD, 0},
        {SERIES, ZONE_TAG_STATIC, 0, ZONE_HEAT_HOT, 0},
        {SERIES, ZONE_TAG_STATIC, 0, ZONE_HEAT_COLD, 0},
        {SERIES, ZONE_TAG_STATIC, 0, ZONE_HEAT_HOT, 0},
        {SERIES, ZONE_TAG_STATIC, 0, ZONE_HEAT_COLD, 0},
    };
    static const zone_config config = {
        .pools = pools, .pool_count = 2, .hints = hints, .hint_count = COUNT_OF(hints)};
    hinted_heap = zone_init(&config);
}

/* Keeps the block, since the hinted heap is dropped whole. */
static size_t pool_holding(void *pointer)
{
    zone_block_info info;
    block = pointer;
    assert_suits_any_type(pointer);
    assert_true(zone_block_get_info(hinted_heap, pointer, &info));
    return info.pool;
}

TEST(every_call_follows_the_hint_for_its_size)
{
    static const size_t sizes[] = {SMALL_COLD, SMALL_HOT, COLD, HOT};
    use_hints();
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        const size_t size = sizes[i % COUNT_OF(sizes)];
        const size_t pool = i % 2 == 0 ? SLOW : FAST;
        void *aligned = NULL;
        assert_int_equal(pool_holding(malloc(size)), pool);
        assert_int_equal(pool_holding(calloc(size / 4, 4)), pool);
        assert_int_equal(pool_holding(memalign(64, size)), pool);
        assert_int_equal(pool_holding(aligned_alloc(4, size)), pool);
        assert_int_equal(posix_memalign(&aligned, 128, size), 0);
        assert_int_equal(pool_holding(aligned), pool);
        assert_int_equal(pool_holding(realloc(NULL, size)), pool);
        free(block); /* a small one is then at hand, in the wrong pool for the next */
    }
    hinted_heap = NULL;
}

/* The second block keeps the first from growing where it is. */
static size_t pool_after_growing(size_t from, size_t to)
{
    void *volatile first = malloc(from);
    (void)pool_holding(malloc(from));
    return pool_holding(realloc(first, to));
}

TEST(a_block_that_realloc_moves_follows_the_hint_for_its_new_size)
{
    use_hints();
    assert_int_equal(pool_after_growing(SMALL_COLD, HOT), FAST);
    assert_int_equal(pool_after_growing(SMALL_HOT, COLD), SLOW);
    hinted_heap = NULL;
}

TEST(each_call_takes_one_turn_of_a_series)
{
    use_hints();
    assert_int_equal(pool_holding(malloc(SERIES)), SLOW);
    assert_int_equal(pool_holding(calloc(SERIES, 1)), FAST);
    assert_int_equal(pool_holding(memalign(64, SERIES)), SLOW);
    assert_int_equal(pool_after_growing(SMALL_COLD, SERIES), FAST);
    assert_int_equal(pool_holding(malloc(SERIES)), SLOW);
    assert_int_equal(pool_holding(malloc(SERIES)), SLOW);
    hinted_heap = NULL;
}

#ifdef _NEWLIB_VERSION
TEST(older_names_link_and_use_the_zone)
{
    const size_t before = pinned_blocks();
    block = valloc(10);
    assert_in_zone(block, 10);
    cfree(block);
    block = pvalloc(10);
    assert_in_zone(block, 10);
    cfree(block);
    assert_int_equal(pinned_blocks(), before); /* NOLINT(clang-analyzer-unix.Malloc) */
    assert_int_equal(malloc_trim(0), 0);
    assert_int_equal(mallopt(M_TOP_PAD, 0), 0);
}

TEST(mallinfo_follows_the_zone)
{
    const struct mallinfo before = mallinfo();
    block = malloc(1000);
    const struct mallinfo after = mallinfo();
    assert_in_range(after.uordblks - before.uordblks, 1000, 1100);
    assert_int_equal(after.uordblks + after.fordblks, after.arena);
    free(block);
}
#endif

#if defined(_NEWLIB_VERSION) && !defined(__PICOLIBC__)
TEST(reentrant_calls_set_the_errno_of_their_task)
{
    static struct _reent task;
    errno = 0;
    block = _realloc_r(&task, _calloc_r(&task, 2, 10), 500);
    assert_true(_malloc_usable_size_r(&task, block) >= 500);
    _free_r(&task, block);
    assert_null(_malloc_r(&task, too_much));
    assert_int_equal(__errno_r(&task), ENOMEM);
    assert_null(_memalign_r(&task, odd_alignment, 1));
    assert_int_equal(__errno_r(&task), EINVAL);
    assert_int_equal(errno, 0);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malloc_and_free_use_the_zone),
        cmocka_unit_test(calloc_clears_and_refuses_a_product_that_wraps),
        cmocka_unit_test(realloc_allocates_grows_fails_and_frees),
        cmocka_unit_test(every_aligned_call_aligns),
        cmocka_unit_test(every_block_suits_any_type),
        cmocka_unit_test(the_c_library_allocates_from_the_zone_too),
        cmocka_unit_test(malloc_purges_cache),
        cmocka_unit_test(without_a_heap_allocations_fail),
        cmocka_unit_test(every_call_follows_the_hint_for_its_size),
        cmocka_unit_test(a_block_that_realloc_moves_follows_the_hint_for_its_new_size),
        cmocka_unit_test(each_call_takes_one_turn_of_a_series),
#ifdef _NEWLIB_VERSION
        cmocka_unit_test(older_names_link_and_use_the_zone),
        cmocka_unit_test(mallinfo_follows_the_zone),
#endif
#if defined(_NEWLIB_VERSION) && !defined(__PICOLIBC__)
        cmocka_unit_test(reentrant_calls_set_the_errno_of_their_task),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
