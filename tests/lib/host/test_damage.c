/* zone_check() on a heap with one bit flipped, for each bit outside the payloads. */
#include "../core/fixture.h"

enum { POOL_BYTES = 6000, MAX_BLOCKS = 64 };

typedef struct block_list {
    zone_block_info blocks[MAX_BLOCKS];
    size_t count;
    size_t bytes;
} block_list;

static bool list_block(void *context, const zone_block_info *block)
{
    block_list *list = context;
    assert_true(list->count < MAX_BLOCKS);
    list->blocks[list->count++] = *block;
    list->bytes += block->span;
    return true;
}

/* Every kind of block, and several free ones of one size. */
static zone_heap *varied_heap(void)
{
    static void *owners[12];
    static const int tags[] = {ZONE_TAG_STATIC, ZONE_TAG_LEVEL, ZONE_TAG_CACHE};
    zone_heap *heap = fixture_heap(1, POOL_BYTES);
    void *ownerless = zone_alloc(heap, 8, ZONE_TAG_STATIC, NULL);
    assert_non_null(zone_alloc(heap, 8, ZONE_TAG_STATIC, NULL));
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        assert_non_null(zone_alloc(heap, 40, tags[i / 4], &owners[i]));
    }
    for (size_t i = 0; i < COUNT_OF(owners); i += 2) {
        zone_free(heap, owners[i]);
    }
    zone_free(heap, ownerless);
    return heap;
}

/* Many flips only give another valid heap, with another tag, say. But then it must be whole. */
static bool flip_is_found(zone_heap *heap, unsigned char *byte, int bit, size_t heap_bytes)
{
    *byte ^= (unsigned char)(1 << bit);
    const zone_status status = zone_check(heap);
    if (status == ZONE_OK) {
        block_list after = {.count = 0};
        zone_walk(heap, list_block, &after);
        assert_int_equal(after.bytes, heap_bytes);
    } else {
        assert_error(heap, status);
    }
    *byte ^= (unsigned char)(1 << bit);
    return status != ZONE_OK;
}

TEST(check_survives_any_flipped_bit_and_finds_some_in_every_block)
{
    zone_heap *heap = varied_heap();
    block_list before = {.count = 0};
    zone_walk(heap, list_block, &before);

    for (const zone_block_info *block = before.blocks; block < before.blocks + before.count;
         block++) {
        unsigned char *start = (unsigned char *)fixture.pools[0].base + block->offset;
        size_t found = 0;
        for (unsigned char *byte = start; byte < start + block->span; byte++) {
            const bool in_payload = block->tag != ZONE_TAG_FREE &&
                                    (size_t)(byte - (unsigned char *)block->payload) < block->size;
            for (int bit = 0; bit < 8; bit++) {
                const bool is_found = flip_is_found(heap, byte, bit, before.bytes);
                assert_false(is_found && in_payload);
                found += is_found;
            }
        }
        assert_true(found >= 8);
    }
    assert_sound(heap);
}

TEST(check_finds_a_write_over_a_freed_block)
{
    for (size_t word = 0; word < 3; word++) {
        void *owners[5];
        zone_heap *heap = fixture_heap(1, POOL_BYTES);
        fill_heap(heap, 400, ZONE_TAG_STATIC, owners, COUNT_OF(owners));
        zone_block_info info;
        assert_true(zone_block_get_info(heap, owners[1], &info));
        zone_free(heap, owners[1]);
        zone_free(heap, owners[3]);
        /* A free block's records are its last three words. */
        uintptr_t *end = (void *)((char *)fixture.pools[0].base + info.offset + info.span);
        *(end - 1 - word) = (uintptr_t)owners[4];
        assert_int_equal(zone_check(heap), ZONE_CORRUPT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_survives_any_flipped_bit_and_finds_some_in_every_block),
        cmocka_unit_test(check_finds_a_write_over_a_freed_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
