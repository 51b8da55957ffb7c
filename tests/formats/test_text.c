/* Numbers, lines and words as people type them. */
#include <stdlib.h>
#include <string.h>

#include "common/support/lines.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "helpers.h"

TEST(sizes_are_read_as_typed)
{
    static const char *const spellings[] = {"589824",  "576k",    "576K",    "576KB",   "576KiB",
                                            "576 kib", " 576K\t", "0.5625M", "0x90000", "0X90000"};
    failure why;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        uint64_t size = 0;
        assert_true(parse_size(spellings[i], 589824, &size, &why));
        assert_int_equal(size, 589824);
    }
}

TEST(doubtful_sizes_are_refused)
{
    static const char *const mistakes[] = {"",   "K",     "-1",  "+1",  "1Q",      "1 1",   ".",
                                           "0x", "1e999", "nan", "inf", "654.988", "1.000", "3G"};
    failure why;
    uint64_t size = 0;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_false(parse_size(mistakes[i], INT32_MAX, &size, &why));
        assert_mentions(why.text, mistakes[i]);
    }
    assert_false(parse_size("0x10000000000000000", UINT64_MAX, &size, &why));
    assert_false(parse_count("18446744073709551616", UINT64_MAX, &size, &why));
    assert_false(parse_count("-1", UINT64_MAX, &size, &why));
}

TEST(units_scale)
{
    failure why;
    double value = 0;
    assert_true(parse_seconds("240 us", 0, &value, &why));
    assert_close(value, 240e-6);
    assert_true(parse_seconds("3.7", 1e-3, &value, &why));
    assert_close(value, 3.7e-3);
    assert_false(parse_seconds("3.7", 0, &value, &why));
    assert_true(parse_hertz("16.78mhz", &value, &why));
    assert_close(value, 16.78e6);
    assert_false(parse_hertz("156", &value, &why));
    assert_true(parse_rate("18MB/s", &value, &why));
    assert_close(value, 18e6);
    assert_true(parse_rate("2 MiB/s", &value, &why));
    assert_close(value, 2097152);
}

TEST(numbers_are_formatted)
{
    assert_string_equal(format_size(589824).text, "576K");
    assert_string_equal(format_size(654988).text, "654988");
    assert_string_equal(format_memory(654988).text, "639.6K");
    assert_string_equal(format_traffic(241600000).text, "241.6 MB");
    assert_string_equal(format_count(999).text, "999");
    assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(format_seconds(0.0182).text, "18.2 ms");
}

TEST(every_line_ending_counts_once)
{
    static const char *const expected[] = {"a", "", "b c", "d", "e"};
    line_reader reader = {.file = open_text("\xEF\xBB\xBF"
                                            "a\r\n\r\n\t b c \rd\ne")};
    failure why;
    char *line = NULL;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(line_read(&reader, &line, &why), LINE_READ);
        assert_string_equal(line, expected[i]);
        assert_int_equal(reader.number, i + 1);
        assert_int_equal(reader.terminated, i + 1 < COUNT_OF(expected));
    }
    assert_int_equal(line_read(&reader, &line, &why), LINE_END);
    fclose(reader.file);
}

static void assert_line_refused(char *data, size_t size, const char *cause)
{
    line_reader reader = {.file = fmemopen(data, size, "r")};
    failure why;
    char *line = NULL;
    assert_int_equal(line_read(&reader, &line, &why), LINE_FAILED);
    assert_mentions(why.text, cause);
    fclose(reader.file);
}

TEST(what_is_not_text_is_named)
{
    char wide[] = {'\xFF', '\xFE', 'a', '\0'};
    char endless[LINE_LENGTH_MAX + 1];
    memset(endless, 'a', sizeof endless);
    assert_line_refused(wide, sizeof wide, "UTF-16");
    assert_line_refused(wide + 2, 2, "binary");
    assert_line_refused(endless, sizeof endless, "line 1: longer than the limit");
}

TEST(text_cannot_steer_a_terminal)
{
    assert_string_equal(printable("caf\xC3\xA9 <b>").text, "caf\xC3\xA9 <b>");
    assert_string_equal(printable("\x1B[2J\n\xFF\xC2\x9B").text, "\\x1B[2J\\x0A\\xFF\\xC2\\x9B");
    char bells[2000] = "";
    memset(bells, '\a', sizeof bells - 1);
    assert_mentions(printable(bells).text, "\\x07...");
}

TEST(a_path_stays_one_word_in_a_shell)
{
    static const char *const cases[][2] = {
        {"a/b.ztrace", "a/b.ztrace"}, {"-x", "./-x"}, {"it's `a`", "'it'\\''s `a`'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *word = shell_word(cases[i][0]);
        assert_string_equal(word, cases[i][1]);
        free(word);
    }
}

TEST(mistyped_words_get_a_suggestion)
{
    static const char *const words[] = {"size", "cycles", "pointer_size"};
    failure why;
    size_t index = 0;
    assert_true(choose_word("key", "Pointer-Size", words, COUNT_OF(words), &index, &why));
    assert_int_equal(index, 2);
    assert_false(choose_word("key", "cylces", words, COUNT_OF(words), &index, &why));
    assert_string_equal(why.text, "unknown key 'cylces'; did you mean 'cycles'?");
    assert_false(choose_word("key", "voltage", words, COUNT_OF(words), &index, &why));
    assert_mentions(why.text, "choose from size, cycles, pointer_size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_as_typed),
        cmocka_unit_test(doubtful_sizes_are_refused),
        cmocka_unit_test(units_scale),
        cmocka_unit_test(numbers_are_formatted),
        cmocka_unit_test(every_line_ending_counts_once),
        cmocka_unit_test(what_is_not_text_is_named),
        cmocka_unit_test(text_cannot_steer_a_terminal),
        cmocka_unit_test(a_path_stays_one_word_in_a_shell),
        cmocka_unit_test(mistyped_words_get_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
