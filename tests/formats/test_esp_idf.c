/* ESP-IDF's heap trace dumps. */
#include <stdlib.h>
#include <string.h>

#include "helpers.h"

#define HEADING(count) "====== Heap Trace: " #count " records (9 capacity) ======\n"
#define RECORD "8 bytes (@ 0x3fca0000, Internal) allocated CPU 0 ccount 0x00000010\n"
#define SUMMARY(count) "8 bytes alive in trace (1/1 allocations)\ntotal allocations: " #count "\n"
#define IN_FIRST_POOL " placement=2\n"

TEST(a_block_lives_until_its_bytes_are_used_again)
{
    failure why;
    g_autofree char *text = convert_file(SAMPLES "esp-idf-5.log", &why);
    g_autofree char *again = convert(text, &(failure){""});
    assert_mentions(
        text, "pointer-size 4\nframe-calls 100\n"
              "gap earlier-blocks\ngap free-times\ngap capabilities\naccesses no\nmalloc-only yes\n"
              "name 1 \"load_map (level.c:31)\"\nalloc 1 100 1 site=1" IN_FIRST_POOL
              "name 2 \"open_sound (sound.c:17)\"\nalloc 2 40 1 site=2" IN_FIRST_POOL
              "name 3 \"make_screen\"\nalloc 3 64000 1 site=3 placement=1 pool=1\n"
              "free 2\nfree 1\nname 4 \"0x40001234\"\nalloc 1 130 1 site=4" IN_FIRST_POOL
              "alloc 2 16 1" IN_FIRST_POOL "alloc 4 8 1" IN_FIRST_POOL "free 2\nframe 1\nend\n");
    assert_mentions(why.text, "the time of each free");
    assert_string_equal(again, text);
}

TEST(a_dump_of_leaks_lacks_the_freed_blocks)
{
    failure why;
    g_autofree char *text = convert_file(SAMPLES "esp-idf-4.log", &why);
    assert_mentions(
        text,
        "gap freed-blocks\ngap earlier-blocks\ngap capabilities\naccesses no\nmalloc-only yes\n"
        "name 1 \"0x400d1000:0x400d2000\"\nalloc 1 48 1 site=1" IN_FIRST_POOL
        "alloc 2 9000 1 placement=1 pool=1\nframe 1\n");
    assert_mentions(why.text, "HEAP_TRACE_ALL");
}

TEST(a_dump_as_terminals_save_it_gives_the_clean_result)
{
    failure why;
    const bytes log = read_file(SAMPLES "esp-idf-5.log");
    g_auto(GStrv) lines = g_strsplit(log.data, "\n", 0);
    g_autofree char *stamped = g_strjoinv(" \r\r\n2025-01-02 10:20:30 \033[0m", lines);
    g_auto(GStrv) words = g_strsplit(log.data, " ", 0);
    g_autofree char *pasted = g_strjoinv("\xC2\xA0", words);
    g_autofree char *from_page = convert(pasted, &why);
    g_autofree char *clean = convert(log.data, &why);
    g_autofree char *saved = convert(stamped, &why);
    assert_string_equal(saved, clean);
    assert_string_equal(from_page, clean);
    free(log.data);
}

TEST(lost_records_are_noticed)
{
    static const char *const cases[][2] = {
        {HEADING(2) RECORD SUMMARY(2), "1 of 2 records"},
        {RECORD SUMMARY(7), "1 of 7 records"},
        {HEADING(1) RECORD SUMMARY(1) "(NB: Buffer has overflowed, so...)\n", "overflowed"},
        {HEADING(1) RECORD SUMMARY(1) "(NB: New entries were traced while dumping)\n",
         "heap_trace_stop()"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        g_autofree char *text = convert(cases[i][0], &why);
        assert_mentions(text, "gap lost-records");
        assert_mentions(why.text, cases[i][1]);
    }
}

TEST(only_the_first_dump_is_read)
{
    failure why;
    g_autofree char *text = convert(HEADING(1) RECORD SUMMARY(1) HEADING(2) RECORD RECORD, &why);
    assert_mentions(text, "accesses no\nmalloc-only yes\nalloc 1 8 1" IN_FIRST_POOL "frame 1\n");
    assert_mentions(why.text, "line 5: another dump starts");
    assert_null(strstr(text, "lost-records"));
}

TEST(a_capture_after_a_dump_is_not_passed_over)
{
    const bytes capture = read_file(SAMPLES "capture.log");
    g_autofree char *both = format_text(HEADING(1) RECORD SUMMARY(1) "%s", capture.data);
    assert_import_refused(both, "--format capture");
    free(capture.data);
}

TEST(a_dump_cut_anywhere_is_refused_or_incomplete)
{
    bytes log = read_file(SAMPLES "esp-idf-5.log");
    const size_t first_record = (size_t)(strstr(log.data, "100 bytes") - log.data);
    for (log.size = (size_t)(strstr(log.data, "6\ntotal frees") - log.data);
         log.size > first_record; log.size--) {
        failure why;
        g_autofree char *text = convert_bytes(log, &why);
        assert_mentions(text, "incomplete yes");
    }
    free(log.data);
}

TEST(a_damaged_record_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"8 bytes (@ 0x3fcI (20) wifi: up\n", "line 2: a record is damaged"},
        {"a0000) allocated CPU 0 ccount 0x00000010\n", "line 2: a record is damaged"},
        {"-8 bytes (@ 0x10) allocated CPU 0 ccount 0x00000010\n", "damaged"},
        {"9999999999 bytes (@ 0x10) allocated CPU 0 ccount 0x00000010\n", "line 2: the size"},
        {"8 bytes (@ 0x100000000) allocated CPU 0 ccount 0x00000010\n", "the address"},
        {"8 bytes (@ 0x0) allocated CPU 0 ccount 0x00000010\n", "address 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *input = format_text(HEADING(1) "%s" SUMMARY(1), cases[i][0]);
        assert_import_refused(input, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_lives_until_its_bytes_are_used_again),
        cmocka_unit_test(a_dump_of_leaks_lacks_the_freed_blocks),
        cmocka_unit_test(a_dump_as_terminals_save_it_gives_the_clean_result),
        cmocka_unit_test(lost_records_are_noticed),
        cmocka_unit_test(only_the_first_dump_is_read),
        cmocka_unit_test(a_capture_after_a_dump_is_not_passed_over),
        cmocka_unit_test(a_dump_cut_anywhere_is_refused_or_incomplete),
        cmocka_unit_test(a_damaged_record_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
