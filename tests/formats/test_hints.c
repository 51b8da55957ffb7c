/* One hints file, read by the compiler and by the tools. */
#include <stdlib.h>

#include "common/hints/hints.h"
#include "helpers.h"

#define HEAD "/* zonekit hints, format 1 */\n"

static const zone_hint compiled[] = {
#include "samples/hints.hints"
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

static char *write_text(const char *origin, const char *note)
{
    const noted_hint hints[] = {
        {compiled[2], note}, {compiled[0], NULL}, {compiled[1], "game.c:20"}};
    bytes text = {0};
    FILE *file = collect_into(&text);
    hints_write(file, origin, hints, COUNT_OF(hints));
    fclose(file);
    return text.data;
}

TEST(the_stored_sample_loads_as_it_compiles)
{
    failure why;
    hint_table table;
    assert_true(hints_load(&table, SAMPLES "hints.hints", &why));
    assert_is_the_sample(&table);
}

TEST(hints_are_written_in_order)
{
    const bytes sample = read_file(SAMPLES "hints.hints");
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
    assert_is_the_sample(&table);
}

TEST(bad_hints_are_named)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{1, 1, 0, ZONE_HEAT_HOT, 0},\n", "not a hints file"},
        {"/* zonekit hints, format 2 */\n", "unknown to this release"},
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
        cmocka_unit_test(the_stored_sample_loads_as_it_compiles),
        cmocka_unit_test(hints_are_written_in_order),
        cmocka_unit_test(a_note_cannot_become_code),
        cmocka_unit_test(hints_as_typed_give_the_clean_result),
        cmocka_unit_test(bad_hints_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
