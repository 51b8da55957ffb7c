/* The text form. */
#include <stdlib.h>
#include <string.h>

#include "helpers.h"

#define HEAD "zonekit-trace 1\n"
#define NO_COUNTS " 0 0 0 0 0 0\n"

static const char *const text_samples[] = {SAMPLES "trace.txt", SAMPLES "trace-2.txt"};

TEST(the_text_form_round_trips)
{
    for (size_t i = 0; i < COUNT_OF(text_samples); i++) {
        failure why;
        char *again = convert_file(text_samples[i], &why);
        assert_exported_as(again, text_samples[i]);
        assert_string_equal(why.text, "");
        free(again);
    }
}

TEST(gaps_refusals_and_trims_are_stored_and_round_trip)
{
    failure why;
    const bytes stored = read_file(SAMPLES "trace-imported.ztrace");
    g_autofree char *exported = export_bytes(stored, &why);
    g_autofree char *again = convert_file(SAMPLES "trace-imported.txt", &why);
    assert_exported_as(exported, SAMPLES "trace-imported.txt");
    assert_string_equal(again, exported);
    assert_mentions(why.text, "the log lacks records");
    free(stored.data);
}

TEST(text_as_typed_gives_the_clean_result)
{
    failure why;
    char *clean = convert(HEAD "name 1 \"a b\"\ndefine 1 16 name=1 load=16\nuse 1 8\nend\n", &why);
    char *typed = convert("\xEF\xBB\xBF\r\n# note\r\nZONEKIT-TRACE 1\r\n\r\nName 1 a b\r\n"
                          "  DEFINE\t1  0x10 NAME = 1 # why\r\nuse 1 8\r\nEnd",
                          &why);
    assert_non_null(clean);
    assert_string_equal(typed, clean);
    free(clean);
    free(typed);
}

static void assert_every_cut_is_noticed(const char *path)
{
    const bytes text = read_file(path);
    for (size_t size = text.size - strlen("d\n"); size > 0; size--) {
        failure why;
        text.data[size] = '\0';
        char *result = convert(text.data, &why);
        if (size >= strlen(HEAD)) {
            assert_mentions(result, "incomplete yes");
            assert_mentions(why.text, "incomplete");
        }
        assert_true(!result || strstr(result, "incomplete yes"));
        free(result);
    }
    free(text.data);
}

TEST(text_cut_anywhere_is_refused_or_incomplete)
{
    for (size_t i = 0; i < COUNT_OF(text_samples); i++) {
        assert_every_cut_is_noticed(text_samples[i]);
    }
}

TEST(a_trace_has_lines_if_it_says_so_or_gives_any)
{
    static const struct {
        const char *events;
        bool has_lines;
    } cases[] = {{"access 1 1 0 0 0 0 0\n", false},
                 {"access 1 1 0 0 0 0 0 0\n", false},
                 {"access 1 1 0 0 0 0 0 1\n", true},
                 {"sample 1 1\n", true},
                 {"lines yes\n", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        char *input = format_text("zonekit-trace 2\nalloc 1 8 1\n%send\n", cases[i].events);
        char *text = convert(input, &why);
        assert_non_null(text);
        assert_int_equal(strstr(text, "\nlines yes\n") != NULL, cases[i].has_lines);
        free(text);
        free(input);
    }
}

TEST(senseless_samples_touches_and_mappings_are_refused)
{
    static const char *const cases[][2] = {
        {"touch 1 0 0 1\n", "line 3: event 2, frame 0: a touch comes before any sample"},
        {"sample 1 1\nframe 1\ntouch 1 0 0 1\n", "frame 1: a touch comes before any sample"},
        {"sample 16777217 0\n", "a sample's weight is 16777217"},
        {"sample 1 2\n", "a sample's flag is 2"},
        {"sample 1 1\ntouch 2 0 0 1\n", "unknown id 2"},
        {"sample 1 1\nfree 1\ntouch 1 0 0 1\n", "block 1 has already been freed"},
        {"sample 1 1\ntouch 1 2 0 1\n", "a touch's flag is 2"},
        {"sample 1 1\ntouch 1 0 4294967295 1\n", "a touch's first grain is 4294967295"},
        {"sample 1 1\ntouch 1 0 0\n", "the length is missing"},
        {"sample 1 1\ntouch 1 0 0 0\n", "a touch's length is 0"},
        {"sample 1 1\ntouch 1 0 0 256\n", "the length"},
        {"sample 1 1\ntouch 1 0 0 1 0 4\n", "a touch's count of runs is 0"},
        {"sample 1 1\ntouch 1 0 0 1 256 4\n", "the count of runs"},
        {"sample 1 1\ntouch 1 0 0 205 5 255\n", "a touch's count of grains is 1025"},
        {"sample 1 1\ntouch 1 0 0 1 2\n", "the stride is missing"},
        {"sample 1 1\ntouch 1 0 0 1 2 65536\n", "the stride"},
        {"sample 1 1\ntouch 1 0 0 1 2 4 9\n", "unexpected '9'"},
        {"access 1 1 0 0 0 0 0 4294967296\n", "the lines"},
        {"access 1 1 0 0 0 0 0 1 9\n", "unexpected '9'"},
        {"define 2 8 rebuilt=1\nstep 2 0 1 0 0 0 0 0 9\n", "unexpected '9'"},
        {"define 2 8 rebuilt=1 mapped=1\nend\n", "object 2 is mapped, so it cannot be rebuilt"},
        {"define 2 8 mapped=2\n", "mapped"},
        {"alloc 2 8 1 mapped=1\n", "mapped"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *input = format_text("zonekit-trace 2\nalloc 1 64 1\n%s", cases[i][0]);
        assert_import_refused(input, cases[i][1]);
        free(input);
    }
}

TEST(what_lies_outside_the_zone_round_trips)
{
    static const char events[] = "name 1 \"table\"\n"
                                 "name 2 \"tables.c\"\n"
                                 "outside 1 4000 1 site=2 name=1\n"
                                 "outside 2 100 3 site=2 align=64\n"
                                 "resize 2 300\n"
                                 "access 1 5 0 0 0 0 0 2\n"
                                 "free-tags 1 15\n"
                                 "free 2\n"
                                 "alloc 2 8 1\n"
                                 "frame 1\n"
                                 "usage 1 96 7\n"
                                 "usage 2 8 1\n"
                                 "end\n";
    failure why;
    g_autofree char *input = format_text("zonekit-trace 2\n%s", events);
    g_autofree char *text = convert(input, &why);
    assert_mentions(text, events);
}

TEST(a_rebuild_with_scratch_and_steps_of_its_own_round_trips)
{
    static const char events[] = "malloc-only yes\n"
                                 "define 1 64 load=64\n"
                                 "define 2 900 rebuilt=1 fill=8 rest=1 scratch=40\n"
                                 "step 1 1 0 0 0 0 0 0\n"
                                 "step 0 8 0 0 0 0 0 0\n"
                                 "end\n";
    failure why;
    g_autofree char *input = format_text("zonekit-trace 2\n%s", events);
    g_autofree char *text = convert(input, &why);
    assert_mentions(text, events);
    assert_import_refused("zonekit-trace 2\ndefine 1 8 scratch=4\nend\n", "cannot have a scratch");
    assert_import_refused("zonekit-trace 2\ndefine 1 8 rebuilt=1\nstep 0 16 0 0 0 0 0 0\nend\n",
                          "16");
    assert_import_refused("zonekit-trace 2\ndefine 1 8 rebuilt=1\nstep 0 0 0 0 0 0 0 0\nend\n",
                          "id 0");
}

TEST(senseless_events_outside_the_zone_are_refused)
{
    static const char *const cases[][2] = {{"outside 1 8 2", "id 1"},
                                           {"outside 3 8 5", "the region is 5"},
                                           {"outside 3 8 2 load=4", "load"},
                                           {"retag 1 2", "block 1 lies outside the zone"},
                                           {"use 1 8", "id 1"},
                                           {"define 3 8\nusage 3 8 0", "not a block"},
                                           {"usage 1 8 8", "the sum of the flags is 8"},
                                           {"free 1\nusage 1 8 0", "already been freed"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *input =
            format_text("zonekit-trace 2\noutside 1 8 2\nalloc 2 8 1\n%s\nend\n", cases[i][0]);
        assert_import_refused(input, cases[i][1]);
    }
}

TEST(senseless_text_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"use 3 8\n", "line 2: event 1, frame 0: unknown id 3"},
        {"alloc 1 8 1\nframe 0\nfree 1\nfree 1\n", "line 5: event 4, frame 1: block 1 has already"},
        {"alloc 1 8 5\nfree-tags 5 6\nresize 1 9\n", "block 1 has already been freed"},
        {"alloc 1 8 1\nalloc 1 8 1\n", "already in use"},
        {"alloc 0 8 1\n", "the id is 0"},
        {"alloc 262145 8 1\n", "the id is 262145"},
        {"alloc 1 4294967036 1\n", "the size is 4294967036"},
        {"alloc 1 8 8\n", "tag is 8"},
        {"alloc 1 8 1 align=24\n", "power of two"},
        {"alloc 1 8 1 site=1\n", "unknown name 1"},
        {"alloc 1 8 1 stie=0\n", "did you mean 'site'"},
        {"alloc 1 8 1 pool=1 pool=2\n", "given twice"},
        {"alloc 1 8\n", "the tag is missing"},
        {"alloc 1 8 1\nuse 1 8\n", "is a block"},
        {"define 1 8\nretag 1 1\n", "is a cached object"},
        {"define 1 8 rebuilt=1\nstep 1 8" NO_COUNTS "end\n",
         "line 2: event 1, frame 0: the rebuild"},
        {"define 1 8\nstep 1 0" NO_COUNTS "end\n", "cannot have steps"},
        {"step 1 0" NO_COUNTS, "must follow a definition"},
        {"define 1 8\nuse 1 8\nrepeat 2 5\n", "not all uses"},
        {"define 1 8\nuse 1 8\nrepeat 1 5\nrepeat 1 5\n", "not all uses"},
        {"define 1 8\nuse 1 8\nrepeat 1 4000000000\n", "count of repeats"},
        {"refused 1 8 1\n", "unknown id 1"},
        {"refused 0 8 0\n", "the tag is 0"},
        {"gap resize\n", "did you mean 'resizes'"},
        {"name 2 \"b\"\n", "where name 1 should"},
        {"name 1 \"b\n", "closing quote"},
        {"name 1 \"\\q\"\n", "backslash"},
        {"aloc 1 8 1\n", "did you mean 'alloc'"},
        {"frame 1 2\n", "unexpected '2'"},
        {"end\nframe 1\n", "after the end"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *input = format_text(HEAD "%s", cases[i][0]);
        assert_import_refused(input, cases[i][1]);
        free(input);
    }
    assert_import_refused("zonekit-trace 3\nend\n", "unknown to this release");
    assert_import_refused("zonekit-trace 0\nend\n", "which reads formats 1 to 2");
    assert_import_refused("\n\n", "nothing to import");
    assert_import_refused("Dear reader,\n", "not the text form");
}

static void assert_nesting_refused(int depth, int width, const char *cause)
{
    bytes text = {0};
    FILE *file = collect_into(&text);
    fputs(HEAD "define 1 8\n", file);
    for (int id = 2; id <= depth + 1; id++) {
        fprintf(file, "define %d 8 rebuilt=1\n", id);
        for (int step = 0; step < width; step++) {
            fprintf(file, "step %d 8" NO_COUNTS, id - 1);
        }
    }
    fputs("end\n", file);
    fclose(file);
    assert_import_refused(text.data, cause);
    free(text.data);
}

TEST(rebuilds_cannot_multiply_without_bound)
{
    assert_nesting_refused(TRACE_REBUILD_DEPTH_MAX + 1, 1, "depth of nested rebuilds");
    assert_nesting_refused(3, 50, "count of nested steps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_form_round_trips),
        cmocka_unit_test(gaps_refusals_and_trims_are_stored_and_round_trip),
        cmocka_unit_test(text_as_typed_gives_the_clean_result),
        cmocka_unit_test(text_cut_anywhere_is_refused_or_incomplete),
        cmocka_unit_test(a_trace_has_lines_if_it_says_so_or_gives_any),
        cmocka_unit_test(senseless_samples_touches_and_mappings_are_refused),
        cmocka_unit_test(what_lies_outside_the_zone_round_trips),
        cmocka_unit_test(a_rebuild_with_scratch_and_steps_of_its_own_round_trips),
        cmocka_unit_test(senseless_events_outside_the_zone_are_refused),
        cmocka_unit_test(senseless_text_is_refused_with_its_line),
        cmocka_unit_test(rebuilds_cannot_multiply_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
