/* One hints file, read by the compiler and by the tools. */
#include <stdlib.h>

#include "common/hints/hints.h"
#include "helpers.h"

#define HEAD "/* zonekit hints, format 1 */\n"
#define HEAD_2 "/* zonekit hints, format 2 */\n"

static const zone_hint compiled_1[] = {
#include "samples/hints.hints"
};

static const zone_hint compiled[] = {
#include "samples/hints-2.hints"
};

static bool read_text(hint_table *table, const char *text, failure *why)
{
    FILE *file = open_text(text);
    const bool loaded = hints_read(table, file, why);
    fclose(file);
    return loaded;
}

static void assert_is_the_sample(hint_table *table)
{
    assert_int_equal(table->count, COUNT_OF(compiled));
    assert_memory_equal(table->hints, compiled, sizeof compiled);
    hints_free(table);
}

static void assert_is_sample_1(hint_table *table)
{
    assert_int_equal(table->count, COUNT_OF(compiled_1));
    assert_memory_equal(table->hints, compiled_1, sizeof compiled_1);
    hints_free(table);
}

static char *write_text(const char *origin, const char *note)
{
    const noted_hint hints[] = {{compiled[4], note},        {compiled[0], NULL},
                                {compiled[3], "game.c:20"}, {compiled[1], NULL},
                                {compiled[5], NULL},        {compiled[2], NULL}};
    bytes text = {0};
    FILE *file = collect_into(&text);
    hints_write(file, origin, hints, COUNT_OF(hints));
    fclose(file);
    return text.data;
}

TEST(the_stored_samples_load_as_they_compile)
{
    failure why;
    hint_table table;
    assert_true(hints_load(&table, SAMPLES "hints.hints", &why));
    assert_is_sample_1(&table);
    assert_true(hints_load(&table, SAMPLES "hints-2.hints", &why));
    assert_is_the_sample(&table);
}

TEST(hints_are_written_in_order)
{
    const bytes sample = read_file(SAMPLES "hints-2.hints");
    char *text = write_text("sample", "game.c:10");
    assert_string_equal(text, sample.data);
    free(text);
    free(sample.data);
}

TEST(a_note_cannot_become_code)
{
    failure why;
    hint_table table;
    char *text = write_text("*\\\n/", "*/ {1, 1, 0, ZONE_HEAT_HOT, 0}, /*/ ?\?/");
    assert_mentions(text, "/* * / {1, 1, 0, ZONE_HEAT_HOT, 0}, / * / ? ?/ */\n");
    assert_true(read_text(&table, text, &why));
    assert_is_the_sample(&table);
    free(text);
}

TEST(hints_as_typed_give_the_clean_result)
{
    failure why;
    hint_table table;
    assert_true(read_text(&table,
                          "\xEF\xBB\xBF\r\n// ZONEKIT HINTS, FORMAT 1\r\n\r\n"
                          "{0xFA00,1,0,zone_heat_hot,0} // {\r\n/* {\r\n */"
                          "{0,5,false,ZONE_HEAT_COLD,0}, { 8192, 1, 1, ZONE_HEAT_UNKNOWN, true }",
                          &why));
    assert_is_sample_1(&table);
    assert_true(read_text(&table,
                          "\xEF\xBB\xBF\r\n// Zonekit hints, format 2\r\n\r\n"
                          "{64000,1,0,ZONE_HEAT_LEAVE(7),0}\r\n{0,5,0, zone_heat_leave ( 0x60 ) ,0}"
                          "{64000,1,0,Zone_Heat_Leave(15),0}, {0,5,0,ZONE_HEAT_COLD,0}\r\n\t\r\n"
                          "{8192,1,1,ZONE_HEAT_UNKNOWN,1}, {0,5,0,ZONE_HEAT_LEAVE(2024),0}",
                          &why));
    assert_is_the_sample(&table);
}

static bool read_series(unsigned series, unsigned turns, failure *why)
{
    g_autoptr(GString) text = g_string_new(HEAD_2);
    for (unsigned i = 0; i < series * turns; i++) {
        g_string_append_printf(text, "{%u, 1, 0, ZONE_HEAT_LEAVE(%u), 0},\n", i % series,
                               i / series % 200 * 8);
    }
    hint_table table;
    const bool loaded = read_text(&table, text->str, why);
    assert_int_equal(table.count, loaded ? series * turns : 0);
    for (size_t i = 0; i < table.count; i++) {
        assert_int_equal(table.hints[i].size, i / turns);
        assert_int_equal(table.hints[i].heat, ZONE_HEAT_HOT + i % turns % 200);
    }
    hints_free(&table);
    return loaded;
}

TEST(series_keep_their_order_up_to_the_limits_of_the_library)
{
    failure why;
    assert_true(read_series(ZONE_HINT_SERIES_MAX, HINT_TURNS_MAX, &why));
    assert_false(read_series(ZONE_HINT_SERIES_MAX + 1, 2, &why));
    assert_mentions(why.text, "size 6, tag 1 and owned 0 are one series more than the limit of 6");
    assert_false(read_series(1, HINT_TURNS_MAX + 1, &why));
    assert_mentions(why.text, "more hints than the limit of 256");
}

TEST(bad_hints_are_named)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{1, 1, 0, ZONE_HEAT_HOT, 0},\n", "not a hints file"},
        {"/* zonekit hints, format 3 */\n", "unknown to this release"},
        {HEAD "{1, 1, 0, ZONE_HEAT_LEAVE(8), 0},\n", "line 2: ZONE_HEAT_LEAVE needs 'format 2'"},
        {HEAD "{ZONE_SIZE_FROM(8), 1, 0, ZONE_HEAT_HOT, 0},\n", "ZONE_SIZE_FROM needs 'format 2'"},
        {HEAD_2 "{from 1K, 1, 0, ZONE_HEAT_HOT, 0},\n", "write ZONE_SIZE_FROM(1024)"},
        {HEAD_2 "{ZONE_SIZE_FROM(0x80000000), 1, 0, ZONE_HEAT_HOT, 0},\n", "less than 2G"},
        {HEAD_2 "{1, 1, 0, leave 96K, 0},\n", "line 2: to leave 96K, write ZONE_HEAT_LEAVE(96)"},
        {HEAD_2 "{1, 1, 0, ZONE_HEAT_LEAVE(96K), 0},\n", "without a unit"},
        {HEAD_2 "{1, 1, 0, ZONE_HEAT_LEAVE(-8), 0},\n", "a whole number"},
        {HEAD_2 "{1, 1, 0, ZONE_HEAT_LEAVE(), 0},\n", "a whole number"},
        {HEAD_2 "{1, 1, 0, ZONE_HEAT_LEAVE(8, 0},\n", "write ZONE_HEAT_LEAVE(96)"},
        {HEAD_2 "{1, 1, 0, ZONE_HEAT_LEAVE(096), 0},\n", "octal"},
        {HEAD_2 "{1, 1, 0, ZONE_HEAT_LEAVE(98304), 0},\n", "counts in K, up to 2024"},
        {HEAD "{1, 1, 0, ZONE_HEAT_HOT},\n", "line 2: a hint has five fields"},
        {HEAD "{1, 1, 0, ZONE_HEAT_HOT, 0\n", "line 2: expected a hint"},
        {HEAD "{1, 16, 0, ZONE_HEAT_HOT, 0},\n", "limit of 15"},
        {HEAD "{010, 1, 0, ZONE_HEAT_HOT, 0},\n", "octal"},
        {HEAD "{1, 1, 0, ZONE_HEAT_HTO, 0},\n", "did you mean 'ZONE_HEAT_HOT'"},
        {HEAD "{1, 1, 0, ZONE_HEAT_HOT, 0}, {1, 1, 0, ZONE_HEAT_COLD, 0}\n",
         "two hints have size 1"},
        {HEAD "/* {1, 1, 0, ZONE_HEAT_HOT, 0},\n", "never closed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        hint_table table;
        assert_false(read_text(&table, cases[i][0], &why));
        assert_mentions(why.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_samples_load_as_they_compile),
        cmocka_unit_test(hints_are_written_in_order),
        cmocka_unit_test(a_note_cannot_become_code),
        cmocka_unit_test(hints_as_typed_give_the_clean_result),
        cmocka_unit_test(series_keep_their_order_up_to_the_limits_of_the_library),
        cmocka_unit_test(bad_hints_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
