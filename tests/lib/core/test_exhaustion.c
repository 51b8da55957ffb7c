/* A short workload, starved so that each of its allocations in turn is the one that fails. */
#include "fixture.h"

typedef enum action { ALLOC, ALIGNED, GROW, FREE } action;

typedef struct step {
    action action;
    size_t slot;
    size_t size;
    int tag;
} step;

/* Every request is larger than what has been released since the last, so each can fail first. */
static const step workload[] = {
    {ALLOC, 0, 300, ZONE_TAG_STATIC},
    {ALLOC, 1, 120, ZONE_TAG_CACHE},
    {ALLOC, 2, 500, ZONE_TAG_LEVEL},
    {ALIGNED, 3, 200, ZONE_TAG_STATIC},
    {ALLOC, 4, 260, ZONE_TAG_CACHE},
    {GROW, 0, 1300, 0},
    {ALLOC, 5, 900, ZONE_TAG_LEVEL},
    {FREE, 2, 0, 0},
    {ALIGNED, 6, 1400, ZONE_TAG_CACHE},
    {ALLOC, 7, 2100, ZONE_TAG_STATIC},
    {GROW, 5, 4000, 0},
    {ALLOC, 2, 3000, ZONE_TAG_CACHE},
};

enum { SLOTS = 8, STEPS = COUNT_OF(workload) };

static void *blocks[SLOTS];
static size_t sizes[SLOTS];

static bool perform(zone_heap *heap, const step *next)
{
    void **owner = &blocks[next->slot];
    void *block = NULL;
    switch (next->action) {
    case FREE:
        zone_free(heap, *owner);
        return true;
    case ALLOC:
        block = zone_alloc(heap, next->size, next->tag, owner);
        break;
    case ALIGNED:
        block = zone_alloc_aligned(heap, 128, next->size, next->tag, owner);
        break;
    case GROW:
        block = zone_realloc(heap, *owner, next->size);
        break;
    }
    if (block) {
        sizes[next->slot] = next->size;
        write_pattern(block, next->size, (uint32_t)next->slot);
    }
    return block != NULL;
}

static void assert_blocks_intact(zone_heap *heap)
{
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (blocks[slot]) {
            assert_pattern(blocks[slot], sizes[slot], slot);
        }
    }
    assert_sound(heap);
}

/* Runs the workload to its end, whatever fails, and returns the first step that did. */
static size_t run_with_room(size_t room)
{
    zone_heap *heap = fixture_heap(1, 20000);
    const size_t whole = zone_get_stats(heap, 0).largest_free;
    assert_non_null(zone_alloc(heap, whole - room, ZONE_TAG_STATIC, NULL));
    for (size_t slot = 0; slot < SLOTS; slot++) {
        blocks[slot] = NULL;
    }

    size_t first_failure = STEPS;
    for (size_t i = 0; i < STEPS; i++) {
        const size_t purges = fixture.purges;
        void *const before = blocks[workload[i].slot];
        if (workload[i].action == GROW && !before) {
            continue;
        }
        if (!perform(heap, &workload[i])) {
            assert_ptr_equal(blocks[workload[i].slot], before);
            assert_int_equal(fixture.purges, purges);
            assert_int_equal(zone_last_error(heap).size, workload[i].size);
            first_failure = i < first_failure ? i : first_failure;
        }
        assert_blocks_intact(heap);
    }
    zone_free_tags(heap, 1, ZONE_TAG_MAX);
    assert_non_null(zone_alloc(heap, whole, ZONE_TAG_STATIC, NULL));
    return first_failure;
}

TEST(failure_at_every_point_leaves_the_heap_usable)
{
    bool failed_first[STEPS + 1] = {false};
    for (size_t room = 0; room < 16000; room += 48) {
        failed_first[run_with_room(room)] = true;
    }
    for (size_t i = 0; i < STEPS; i++) {
        assert_true(failed_first[i] || workload[i].action == FREE);
    }
    assert_true(failed_first[STEPS]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failure_at_every_point_leaves_the_heap_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
