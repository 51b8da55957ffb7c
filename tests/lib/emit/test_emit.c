/* What the emitter sends, and when. tests/formats/ checks that a capture imports as it was made. */
#include "../core/fixture.h"
#include "zonekit/doom.h"
#include "zonekit/emit.h"

#include <string.h>

static zone_emitter emitter;
static char capture[8192];
static size_t captured;

static void collect(void *context, const char *line, size_t length)
{
    assert_ptr_equal(context, capture);
    assert_in_range(length, 2, ZONE_EMIT_BUFFER_SIZE - 1);
    assert_int_equal(strlen(line), length);
    assert_ptr_equal(strchr(line, '\n'), line + length - 1);
    assert_true(captured + length < sizeof capture);
    memcpy(capture + captured, line, length + 1);
    captured += length;
}

static zone_heap *start_capture(void)
{
    captured = 0;
    fixture_reset();
    fixture_add_pool(8192, 0);
    fixture_add_pool(8192, 0);
    fixture.config.on_error = NULL;
    zone_emit_init(&emitter, collect, capture);
    zone_emit_attach(&emitter, &fixture.config);
    return fixture_start();
}

TEST(a_failure_is_sent_at_once_and_nothing_after_the_end)
{
    zone_heap *heap = start_capture();
    size_t before = captured;
    const zone_request request = {.size = 10, .tag = 1, .placement = ZONE_PLACE_PREFER, .pool = 1};
    void *block = zone_alloc_request(heap, &request);
    assert_int_equal(captured, before);
    assert_null(zone_realloc(heap, block, 99999));
    assert_true(captured > before);

    zone_emit_finish(&emitter);
    before = captured;
    zone_free(heap, block);
    zone_emit_frame(&emitter);
    assert_int_equal(captured, before);
}

static size_t bytes_for_uses(size_t uses, size_t blocks)
{
    void *lumps[2];
    zone_heap *heap = start_capture();
    fill_heap(heap, 100, ZONE_TAG_CACHE, lumps, COUNT_OF(lumps));
    for (size_t i = 0; i < uses; i++) {
        zone_change_tag(heap, lumps[i % blocks], ZONE_TAG_CACHE);
    }
    zone_upkeep(heap, 0);
    return captured;
}

TEST(repeated_uses_of_one_block_cost_nothing)
{
    const size_t once = bytes_for_uses(1, 1);
    assert_int_equal(bytes_for_uses(500, 1), once);
    assert_true(bytes_for_uses(500, 2) > once + 500);
}

static size_t bytes_for_name(const char *name, size_t length)
{
    start_capture();
    zone_emit_name(&emitter, NULL, name, length);
    zone_emit_finish(&emitter);
    return captured;
}

TEST(a_name_ends_at_its_length_its_nul_or_a_limit)
{
    static char endless[2000];
    memset(endless, 'x', sizeof endless);
    assert_int_equal(bytes_for_name(endless, 3), bytes_for_name("xxx", 8));
    assert_true(bytes_for_name(endless, 4) > bytes_for_name(endless, 3));
    assert_int_equal(bytes_for_name(NULL, 8), bytes_for_name("", 8));
    assert_int_equal(bytes_for_name(endless, 1000), bytes_for_name(endless, 2000));
}

TEST(evictions_and_tags_out_of_range_keep_lines_whole)
{
    void *lumps[40];
    zone_heap *heap = start_capture();
    const size_t count = fill_heap(heap, 900, ZONE_TAG_CACHE, lumps, COUNT_OF(lumps));
    for (size_t i = 0; i < count; i += 2) {
        zone_free(heap, lumps[i]);
    }
    while (zone_alloc(heap, 2500, ZONE_TAG_STATIC, NULL)) {
    }
    const size_t before = captured;
    zone_free_tags(heap, -5, 100000);
    zone_emit_finish(&emitter);
    assert_in_range(captured - before, 5, 30);
}

static const void *expected_context;
static unsigned callbacks;

static void expect_context(void *context)
{
    assert_ptr_equal(context, expected_context);
    callbacks++;
}

static void expect_context_of_error(void *context, const zone_error *error)
{
    (void)error;
    expect_context(context);
}

/* Attaches the emitter, and has one allocation refused. Returns the count of callbacks. */
static unsigned refuse_with(zone_config config, const void *context)
{
    static unsigned char memory[8192];
    const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    config.pools = &pool;
    config.pool_count = 1;
    config.on_error = expect_context_of_error;
    expected_context = context;
    captured = 0;
    zone_emit_init(&emitter, collect, capture);
    zone_emit_attach(&emitter, &config);
    zone_heap *heap = zone_init(&config);
    const size_t before = captured;
    callbacks = 0;
    assert_null(zone_alloc(heap, 99999, ZONE_TAG_STATIC, NULL));
    assert_true(captured > before);
    return callbacks;
}

TEST(attaching_leaves_a_context_or_a_lock_as_it_is)
{
    static int mutex;
    zone_config locked = {.lock = expect_context, .unlock = expect_context};
    assert_int_equal(refuse_with(locked, NULL), 3);
    locked.context = &mutex;
    assert_int_equal(refuse_with(locked, &mutex), 3);
    assert_int_equal(refuse_with((zone_config){.context = &mutex}, &mutex), 1);
}

TEST(an_error_handler_without_a_context_gets_the_latest_emitter)
{
    static zone_emitter earlier;
    zone_config config = {0};
    assert_int_equal(refuse_with(config, &emitter), 1);
    zone_emit_attach(&earlier, &config);
    assert_int_equal(refuse_with(config, &emitter), 1);
}

/* An empty capture of a heap with these settings. */
static void capture_settings(char *text, const zone_policy *policy, bool never_move)
{
    zone_config config = {.policy = policy, .never_move = never_move};
    captured = 0;
    zone_emit_init(&emitter, collect, capture);
    zone_emit_attach(&emitter, &config);
    zone_emit_finish(&emitter);
    assert_true(captured < ZONE_EMIT_BUFFER_SIZE);
    memcpy(text, capture, captured + 1);
}

TEST(a_capture_tells_each_policy_and_never_move_apart)
{
    static const zone_policy own = {.habits = ZONE_PACK_PINNED};
    const zone_policy *const policies[] = {NULL, &zone_doom_policy, &own};
    char texts[2 * COUNT_OF(policies)][ZONE_EMIT_BUFFER_SIZE];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        capture_settings(texts[i], policies[i / 2], i % 2);
        for (size_t earlier = 0; earlier < i; earlier++) {
            assert_string_not_equal(texts[i], texts[earlier]);
        }
    }
}

TEST(a_lone_unlock_callback_keeps_its_context)
{
    assert_int_equal(refuse_with((zone_config){.unlock = expect_context}, NULL), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_is_sent_at_once_and_nothing_after_the_end),
        cmocka_unit_test(repeated_uses_of_one_block_cost_nothing),
        cmocka_unit_test(a_name_ends_at_its_length_its_nul_or_a_limit),
        cmocka_unit_test(evictions_and_tags_out_of_range_keep_lines_whole),
        cmocka_unit_test(attaching_leaves_a_context_or_a_lock_as_it_is),
        cmocka_unit_test(an_error_handler_without_a_context_gets_the_latest_emitter),
        cmocka_unit_test(a_capture_tells_each_policy_and_never_move_apart),
        cmocka_unit_test(a_lone_unlock_callback_keeps_its_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
