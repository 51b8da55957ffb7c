/* The emitter in a real program, and the import of what it prints. */
#include <stdlib.h>
#include <string.h>

#include "game.h"
#include "helpers.h"
#include "trace/import/converter.h"
#include "zonekit/doom.h"
#include "zonekit/emit.h"

enum { ROOMY = 100000, TIGHT_FAST = 6000, TIGHT_SLOW = 10000 };

static bytes record(size_t fast_size, size_t slow_size, unsigned *loads)
{
    bytes log = {0};
    FILE *file = collect_into(&log);
    *loads = play_game(fast_size, slow_size, file);
    fclose(file);
    return log;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

TEST(the_trace_does_not_depend_on_the_budget)
{
    failure why;
    unsigned roomy_loads = 0;
    unsigned tight_loads = 0;
    const bytes roomy = record(ROOMY, ROOMY, &roomy_loads);
    const bytes tight = record(TIGHT_FAST, TIGHT_SLOW, &tight_loads);
    assert_int_equal(roomy_loads, GAME_IMAGES);
    assert_true(tight_loads > 2 * GAME_IMAGES);
    char *from_roomy = convert(roomy.data, &why);
    char *from_tight = convert(tight.data, &why);
    assert_string_equal(why.text, "");
    assert_string_equal(from_tight, from_roomy);
    assert_int_equal(occurrences(from_tight, "\ndefine "), GAME_IMAGES);
    assert_int_equal(occurrences(from_tight, "\nuse "), GAME_FRAMES * GAME_USES_PER_FRAME);
    assert_int_equal(occurrences(from_tight, "\nframe 1"), GAME_FRAMES);
    free(from_roomy);
    free(from_tight);
    free(roomy.data);
    free(tight.data);
}

TEST(the_stored_sample_still_opens)
{
    failure why;
    const bytes log = read_file(SAMPLES "capture.log");
    char *text = convert(log.data, &why);
    assert_mentions(text, "pointer-size 8\naccesses no\nfree-tags 5 6\nname 1 \"cellar\"\nlevel 1\n"
                          "alloc 1 300 5\nload 0 300\nresize 1 2000\nretag 1 6\n"
                          "alloc 2 100 1 align=64\nfree 2\n"
                          "name 2 \"IMGA\"\ndefine 3 1500 name=2 load=1500\nuse 3 8\n");
    assert_int_equal(occurrences(text, "\nuse "), 72);
    free(text);
    free(log.data);
}

static void assert_incomplete(const char *log, const char *cause)
{
    failure why;
    char *text = convert(log, &why);
    assert_mentions(text, "incomplete yes");
    assert_mentions(why.text, cause);
    free(text);
}

TEST(a_capture_cut_anywhere_is_incomplete)
{
    const bytes log = read_file(SAMPLES "capture.log");
    const size_t second_line = (size_t)(strstr(log.data, "~zk1:1") - log.data);
    for (size_t size = (size_t)(strrchr(log.data, '~') - log.data); size > second_line; size -= 3) {
        log.data[size] = '\0';
        assert_incomplete(log.data, "incomplete");
    }
    free(log.data);
}

TEST(a_gap_ends_the_trace_and_is_named)
{
    const bytes log = read_file(SAMPLES "capture.log");
    char *line = strstr(log.data, "~zk1:3");
    char *restarted = format_text("%.*s%s", (int)(line - log.data), log.data, log.data);
    assert_incomplete(restarted, "line 6: the program starts again");
    line[10] ^= 1;
    assert_incomplete(log.data, "line 5: a line of the capture is damaged");
    *line = '?';
    assert_incomplete(log.data, "line 6: a line of the capture is missing");
    assert_import_refused(line, "no capture starts");
    free(restarted);
    free(log.data);
}

TEST(the_tail_of_an_earlier_run_is_passed_over)
{
    failure why;
    const bytes log = read_file(SAMPLES "capture.log");
    char *longer = format_text("%s%s", log.data + log.size / 2, log.data);
    char *expected = convert(log.data, &why);
    char *found = convert(longer, &why);
    assert_string_equal(found, expected);
    free(found);
    free(expected);
    free(longer);
    free(log.data);
}

static void write_checked_line(void *file, const char *line, size_t length)
{
    assert_true(length < ZONE_EMIT_BUFFER_SIZE && strlen(line) == length);
    fputs(line, file);
}

TEST(owners_that_are_shared_or_late_and_a_failure_are_recorded)
{
    static char memory[8192];
    const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    zone_config config = {.pools = &pool, .pool_count = 1};
    zone_emitter emitter;
    bytes log = {0};
    FILE *file = collect_into(&log);
    zone_emit_init(&emitter, write_checked_line, file);
    zone_emit_attach(&emitter, &config);
    zone_heap *heap = zone_init(&config);
    void *shared = NULL;
    void *late = NULL;
    void *first = zone_alloc(heap, 10, ZONE_TAG_STATIC, &shared);
    zone_alloc(heap, 10, ZONE_TAG_STATIC, &shared);
    zone_free(heap, first);
    zone_change_owner(heap, zone_alloc(heap, 20, ZONE_TAG_STATIC, NULL), &late);
    zone_change_tag(heap, late, ZONE_TAG_CACHE);
    zone_change_tag(heap, late, ZONE_TAG_CACHE);
    assert_null(zone_alloc(heap, 9000, ZONE_TAG_STATIC, NULL));
    fclose(file);

    failure why;
    char *text = convert(log.data, &why);
    assert_mentions(text, "incomplete yes\ndefine 1 10 rebuilt=1\nuse 1 1\ndefine 2 10 rebuilt=1\n"
                          "use 2 1\nfree 1\ndefine 3 20 rebuilt=1 late-owner=1\nuse 3 1\nuse 3 8\n"
                          "alloc 4 9000 1\nfree 4\n");
    free(text);
    free(log.data);
}

/* Captures two cache blocks, the first of which is reported as moved onto the second. */
static bytes capture_move_onto_neighbour(bool neighbour_moves_on)
{
    static char memory[3][8];
    static void *owners[2];
    zone_emitter emitter;
    bytes log = {0};
    FILE *file = collect_into(&log);
    zone_emit_init(&emitter, write_checked_line, file);
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        const zone_request request = {.size = 8, .tag = ZONE_TAG_CACHE, .owner = &owners[i]};
        zone_emit_call(&emitter, &(zone_call){ZONE_CALL_ALLOC, memory[i], .request = request});
    }
    for (size_t i = 0; i < (neighbour_moves_on ? 2U : 1U); i++) {
        zone_emit_evict(&emitter, &(zone_block_info){.payload = memory[i]},
                        &(zone_block_info){.payload = memory[i + 1]});
    }
    zone_emit_call(&emitter, &(zone_call){.kind = ZONE_CALL_FREE, .block = memory[1]});
    zone_emit_finish(&emitter);
    fclose(file);
    return log;
}

TEST(a_block_may_move_onto_another_only_if_that_moves_on)
{
    failure why;
    const bytes slide = capture_move_onto_neighbour(true);
    const bytes clash = capture_move_onto_neighbour(false);
    char *text = convert(slide.data, &why);
    assert_mentions(text, "use 2 8\nfree 1\n");
    assert_import_refused(clash.data, "still in use");
    free(text);
    free(slide.data);
    free(clash.data);
}

static bytes capture_fixed_block(const zone_policy *policy, bool never_move)
{
    static char memory[8192];
    static void *owner;
    const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    zone_config config = {
        .pools = &pool, .pool_count = 1, .policy = policy, .never_move = never_move};
    zone_emitter emitter;
    bytes log = {0};
    FILE *file = collect_into(&log);
    zone_emit_init(&emitter, write_checked_line, file);
    zone_emit_attach(&emitter, &config);
    const zone_request request = {10, ZONE_TAG_CACHE, &owner, .placement = ZONE_PLACE_FIXED};
    assert_non_null(zone_alloc_request(zone_init(&config), &request));
    zone_emit_finish(&emitter);
    fclose(file);
    return log;
}

TEST(what_limits_the_heap_reaches_the_trace_and_survives_the_text_form)
{
    static const zone_policy own = {.habits = ZONE_PACK_PINNED};
    failure why;
    const bytes logs[] = {capture_fixed_block(NULL, false),
                          capture_fixed_block(&zone_doom_policy, true),
                          capture_fixed_block(&own, false)};
    char *plain = convert(logs[0].data, &why);
    char *limited = convert(logs[1].data, &why);
    char *again = convert(limited, &why);
    assert_mentions(plain, "accesses no\ndefine 1 10 placement=3 ");
    assert_mentions(limited, "doom-policy yes\nnever-move yes\ndefine 1 10 placement=3 ");
    assert_string_equal(again, limited);
    assert_import_refused(logs[2].data, "zone_policy of its own");
    free(plain);
    free(limited);
    free(again);
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        free(logs[i].data);
    }
}

TEST(accesses_are_written_when_they_change)
{
    static const trace_counts five = {.of = {5}};
    static const heap_call frame = {.kind = ZONE_CALL_UPKEEP};
    const heap_call calls[] = {{ZONE_CALL_ALLOC, 64, .size = 8, .tag = ZONE_TAG_LEVEL},
                               {ZONE_CALL_FREE_TAGS, .tag = 5, .high_tag = 6}};
    failure why;
    bytes trace = {0};
    FILE *file = collect_into(&trace);
    trace_writer *writer = trace_writer_open(file, &(trace_header){.has_accesses = true}, &why);
    converter *target = converter_open(writer);
    assert_true(converter_call(target, &calls[0], &why));
    for (int i = 0; i < 3; i++) {
        assert_true(i == 2 || converter_add_accesses(target, 64, &five, &why));
        assert_true(converter_call(target, &frame, &why));
    }
    assert_true(converter_add_accesses(target, 64, &five, &why));
    assert_true(converter_add_accesses(target, 64, &five, &why));
    assert_true(converter_call(target, &calls[1], &why));
    assert_true(converter_finish(target, &why) && trace_writer_finish(writer, &why));
    converter_free(target);
    trace_writer_free(writer);
    fclose(file);
    char *text = export_bytes(trace, &why);
    assert_mentions(text, "access 1 5 0 0 0 0 0\nframe 1\nframe 1\naccess 1 0 0 0 0 0 0\nframe 1\n"
                          "access 1 10 0 0 0 0 0\nfree-tags 5 6\nframe 1\nend");
    free(text);
    free(trace.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trace_does_not_depend_on_the_budget),
        cmocka_unit_test(the_stored_sample_still_opens),
        cmocka_unit_test(a_capture_cut_anywhere_is_incomplete),
        cmocka_unit_test(a_gap_ends_the_trace_and_is_named),
        cmocka_unit_test(the_tail_of_an_earlier_run_is_passed_over),
        cmocka_unit_test(owners_that_are_shared_or_late_and_a_failure_are_recorded),
        cmocka_unit_test(a_block_may_move_onto_another_only_if_that_moves_on),
        cmocka_unit_test(what_limits_the_heap_reaches_the_trace_and_survives_the_text_form),
        cmocka_unit_test(accesses_are_written_when_they_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
