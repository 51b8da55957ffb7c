/* zone_config.on_call: one report for each call in a ZONE_TRACE build, and none in any other. */
#include "../core/fixture.h"

static zone_call reported;
static size_t reports;

static void remember(void *context, const zone_call *call)
{
    assert_ptr_equal(context, fixture.config.observer ? fixture.config.observer : &fixture);
    reported = *call;
    reports++;
}

static void assert_reported(zone_call expected)
{
#ifdef ZONE_TRACE
    assert_int_equal(reports, 1);
    assert_int_equal(reported.kind, expected.kind);
    assert_ptr_equal(reported.block, expected.block);
    assert_ptr_equal(reported.previous, expected.previous);
    assert_int_equal(reported.request.size, expected.request.size);
    assert_int_equal(reported.high_tag, expected.high_tag);
    assert_true(!expected.request.tag || reported.request.tag == expected.request.tag);
    assert_true(!expected.request.owner || reported.request.owner == expected.request.owner);
    assert_true(expected.kind == ZONE_CALL_REALLOC ||
                reported.request.alignment == expected.request.alignment);
#else
    (void)expected;
    assert_int_equal(reports, 0);
#endif
    reports = 0;
}

#define ASSERT_REPORTED(...) assert_reported((zone_call){.kind = __VA_ARGS__})

TEST(each_call_is_reported_once)
{
    fixture_reset();
    fixture_add_pool(16384, 0);
    fixture.config.on_call = remember;
    zone_heap *heap = fixture_start();
    void *owner = NULL;
    void *heir = NULL;

    void *block = zone_alloc(heap, 40, ZONE_TAG_STATIC, NULL);
    ASSERT_REPORTED(ZONE_CALL_ALLOC, .block = block, .request = {.size = 40, .tag = 1});
    zone_free(heap, block);
    ASSERT_REPORTED(ZONE_CALL_FREE, .block = block);
    assert_null(zone_alloc(heap, 99999, ZONE_TAG_LEVEL, NULL));
    ASSERT_REPORTED(ZONE_CALL_ALLOC, .request = {.size = 99999, .tag = ZONE_TAG_LEVEL});
    block = zone_alloc_aligned(heap, 64, 40, ZONE_TAG_CACHE, &owner);
    ASSERT_REPORTED(ZONE_CALL_ALLOC, .block = block,
                    .request = {.size = 40, .tag = 8, .owner = &owner, .alignment = 64});

    void *grown = zone_realloc(heap, block, 4000);
    ASSERT_REPORTED(ZONE_CALL_REALLOC, .block = grown, .previous = block, .request.size = 4000);
    assert_null(zone_realloc(heap, grown, 99999));
    ASSERT_REPORTED(ZONE_CALL_REALLOC, .previous = grown, .request.size = 99999);
    for (int use = 0; use < 3; use++) {
        zone_change_tag(heap, grown, ZONE_TAG_CACHE);
        ASSERT_REPORTED(ZONE_CALL_CHANGE_TAG, .block = grown,
                        .request = {.tag = ZONE_TAG_CACHE, .owner = &owner});
    }
    zone_change_owner(heap, grown, &heir);
    ASSERT_REPORTED(ZONE_CALL_CHANGE_OWNER, .block = grown, .request.owner = &heir);
    zone_upkeep(heap, 0);
    ASSERT_REPORTED(ZONE_CALL_UPKEEP);
    zone_free_tags(heap, 5, 9);
    ASSERT_REPORTED(ZONE_CALL_FREE_TAGS, .request.tag = 5, .high_tag = 9);

    assert_sound(heap);
    zone_get_stats(heap, 0);
    assert_int_equal(reports, 0);
}

TEST(an_observer_gets_the_reports)
{
    fixture_reset();
    fixture_add_pool(16384, 0);
    fixture.config.on_call = remember;
    fixture.config.observer = &reported;
    zone_heap *heap = fixture_start();
    void *block = zone_alloc(heap, 40, ZONE_TAG_STATIC, NULL);
    ASSERT_REPORTED(ZONE_CALL_ALLOC, .block = block, .request = {.size = 40, .tag = 1});
    assert_int_equal(zone_free_checked(heap, block), ZONE_OK);
    ASSERT_REPORTED(ZONE_CALL_FREE, .block = block);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_is_reported_once),
        cmocka_unit_test(an_observer_gets_the_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
