/* .rep files, mtrace logs and heaptrack's data. */
#include <stdlib.h>
#include <string.h>

#include "common/support/lines.h"
#include "helpers.h"
#include "trace/import/refusals.h"

#define HEAPTRACK_START "v 10400 3\nt 0 0\na 10 1\n"
#define HEAPTRACK_END "R 1\n# ips: 0\n"

TEST(a_rep_file_becomes_static_blocks)
{
    failure why;
    char *text = convert_file(SAMPLES "workload.rep", &why);
    assert_mentions(
        text,
        "accesses no\nmalloc-only yes\nalloc 1 512 1\nalloc 2 128 1\nresize 1 640\nalloc 3 128 1\n"
        "free 2\nresize 1 768\nfree 1\nframe 1\nend\n");
    free(text);
}

TEST(a_broken_rep_file_is_refused)
{
    assert_import_refused("0\n2\n1\na 0 8\n", "line 4: a .rep header has two or four numbers");
    assert_import_refused("0\n2\n1\n1\n1\n", "line 5: a .rep header has two or four numbers");
    assert_import_refused("1\n1\na 0\n", "line 3: the size is missing");
    assert_import_refused("0\n2\n2\n1\na 0 8\n", "promises 2 operations, but the file has 1");
    assert_import_refused("0\n2\n3\n1\na 0 8\nf 0\nf 0\n", "line 7: id 0 was never allocated, or");
    assert_import_refused("0\n2\n2\n1\na 0 8\na 0 8\n", "line 6: id 0 is allocated while");
    assert_import_refused("0\n2\n1\n1\na 2 8\n", "not below the header's count");
    assert_import_refused("0\n2\n1\n1\na 0 -260\n", "'-260' is not a whole number");
}

TEST(an_mtrace_log_keeps_its_call_sites)
{
    failure why;
    char *text = convert_file(SAMPLES "mtrace.log", &why);
    assert_mentions(text, "name 1 \"./demo:[0x11cc]\"\nalloc 1 100 1 site=1\n");
    assert_mentions(text, "alloc 3 0 1 site=3\nresize 1 5000\n");
    assert_mentions(text, "alloc 4 300 1 site=4\nfree 2\n");
    assert_mentions(text, "alloc 2 128 1 site=5\nfree 3\nfree 1\nframe 1\nend\n");
    assert_mentions(why.text, "64-bit");
    free(text);
}

TEST(an_mtrace_log_may_be_odd_or_cut)
{
    failure why;
    char *text =
        convert("= Start\n@ /my [new] game:(f+0x1)[0x2] + 0x10 0x20\n+ (nil) 0x30\n", &why);
    assert_mentions(text, "accesses no\nmalloc-only yes\nname 1 \"/my [new] game:(f+0x1)[0x2]\"\n"
                          "alloc 1 32 1 site=1\nalloc 2 48 1\nfree 2\n");
    free(text);
    text = convert("= Start\n+ 0x10 0x20\n+ 0x40 0x2", &why);
    assert_mentions(text, "incomplete yes\nmalloc-only yes\nalloc 1 32 1\nframe");
    free(text);
    assert_import_refused("= Start\n+ 0x10 0x20\n- 0x10\n- 0x10\n", "line 4: block 0x10");
    assert_import_refused("= Start\n+ 0x10 0x20\n+ 0x10 0x20\n", "line 3: block 0x10 is allocated");
    assert_import_refused("= Start\n> 0x10 0x20\n", "pair");
}

TEST(a_rep_file_is_read_as_the_drivers_read_it)
{
    static const char *const cases[][3] = {
        {"0\n1\n3\n1\na 0 16\nf -1\nf 0\n", "alloc 1 16 1\nfree 1\nframe", ""},
        {"1\n2\na 0 16\nf 0\n", "alloc 1 16 1\nfree 1\nframe", ""},
        {"0 1 2 1\na 0 16\nf 0\n", "alloc 1 16 1\nfree 1\nframe", ""},
        {"0\n1\n2\n1\na 0 16\nf 0\na 0 8\n", "free 1\nframe", "line 7: the header promises 2"},
        {"2\n2\na 0 16\na 1\n", "alloc 1 16 1\nalloc 2 16 1\n", "without a size: 1"},
        {"1\n4\nr 0 16\nr 0 0\nf 0\nr 0 8\n", "alloc 1 16 1\nfree 1\nalloc 1 8 1\n", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        g_autofree char *text = convert(cases[i][0], &why);
        assert_mentions(text, cases[i][1]);
        assert_mentions(why.text, cases[i][2]);
        assert_int_equal(*why.text != '\0', *cases[i][2] != '\0');
    }
}

TEST(an_mtrace_log_of_two_processes_names_the_fork)
{
    assert_import_refused("= Start\n+ 0x10 0x20\n= Start\n+ 0x10 0x20\n",
                          "line 3: a second '= Start': the program forks");
    assert_import_refused("= Start\n+ 0x10 0x20\n+ 0x4= Start\n", "line 3: a second '= Start'");
    assert_import_refused("= Start\n= End\n+ 0x10 0x20\n", "after '= End': the program forks");
    assert_import_refused("= Start\n+ 0x10 0x20\n0 0x20\n", "if the program forks");
}

static char *convert_refusal_and(const char *rest, int grants, failure *why)
{
    g_autoptr(GString) log = g_string_new("= Start\n+ 0x10 0x20\n+ (nil) 0x100\n");
    g_string_append(log, rest);
    for (int i = 0; i < grants; i++) {
        g_string_append(log, "+ 0x80 0x8\n- 0x80\n");
    }
    return convert(log->str, why);
}

TEST(a_refusal_is_a_demand_unless_the_program_goes_on)
{
    static const struct {
        const char *rest;
        int grants;
        const char *events;
    } cases[] = {
        {"- 0x10\n+ 0x10 0x100\n", 0, "refused 0 256 1\nfree 1\nalloc 1 256 1\n"},
        {"- 0x10\n", GRANTS_OF_A_SURVIVOR, "refused 0 256 1\nfree 1\n"},
        {"- 0x10\n", GRANTS_OF_A_SURVIVOR - 1, "alloc 2 256 1\nfree 2\nfree 1\n"},
        {"+ (nil) 0x100\n", 0, "refused 0 256 1\nalloc 2 256 1\nfree 2\n"},
        {"+ (nil) 0x40\n", 0, "alloc 2 256 1\nfree 2\nrefused 0 64 1\n"},
        {"! 0x10 0x200\n", 0, "refused 0 256 1\nresize 1 512\nresize 1 32\n"},
        {"! 0x10 0x200\n< 0x10\n> 0x40 0x200\n", 0, "refused 1 512 1\nresize 1 512\nframe"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        g_autofree char *text = convert_refusal_and(cases[i].rest, cases[i].grants, &why);
        assert_mentions(text, cases[i].events);
        assert_int_equal(strstr(why.text, "refused") != NULL, strstr(text, "refused") != NULL);
        assert_int_equal(strstr(why.text, "every budget must grant") != NULL,
                         strstr(cases[i].events, "alloc 2") || strstr(cases[i].events, "1 32\n"));
        g_autofree char *again = convert(text, &why);
        assert_string_equal(again, text);
    }
}

TEST(smaller_refusals_do_not_keep_a_larger_one_open)
{
    g_autoptr(GString) rest = g_string_new("");
    for (int i = 0; i < GRANTS_OF_A_SURVIVOR; i++) {
        g_string_append(rest, "+ (nil) 0x40\n+ 0x80 0x8\n- 0x80\n");
    }
    failure why;
    g_autofree char *text = convert_refusal_and(rest->str, 0, &why);
    assert_mentions(text, "refused 0 256 1\nrefused 0 64 1\n");
}

TEST(resizing_a_block_from_before_an_mtrace_log_is_a_gap)
{
    failure why;
    g_autofree char *text = convert("= Start\n< 0x1000\n> 0x2000 0x40\n", &why);
    assert_mentions(text, "gap earlier-blocks");
}

TEST(compressed_data_with_any_byte_changed_is_refused_or_the_same)
{
    static const char *const paths[] = {SAMPLES "heaptrack.gz", SAMPLES "heaptrack.zst"};
    failure why;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const bytes data = read_file(paths[i]);
        g_autofree char *sound = convert_bytes(data, &why);
        for (size_t at = 0; at < data.size; at++) {
            data.data[at] ^= 1;
            g_autofree char *text = convert_bytes(data, &why);
            assert_true(!text || strcmp(text, sound) == 0 || strstr(text, "incomplete yes"));
            data.data[at] ^= 1;
        }
        data.data[data.size - 1] ^= 1;
        assert_null(convert_bytes(data, &why));
        assert_mentions(why.text, "the compressed data is damaged");
        free(data.data);
    }
}

TEST(the_cpp_library_is_never_a_call_site)
{
    const word_list none = {0};
    assert_true(
        is_wrapper("void std::vector<a::b<int (*)(int)> >::_M_realloc_insert<int>(int)", &none));
    assert_true(is_wrapper("operator new(unsigned long)", &none));
    assert_true(is_wrapper("xmalloc(unsigned long)", &none));
    assert_false(is_wrapper("std::string game::World::fill(int, std::vector<int>)", &none));
}

TEST(heaptrack_data_has_call_sites_and_says_what_it_lacks)
{
    failure why;
    g_autofree char *text = convert_file(SAMPLES "heaptrack.txt", &why);
    assert_mentions(text, "description \"./game --level 1\"\npointer-size 0\nframe-calls 100\n"
                          "gap resizes\ngap addresses\ngap rare-calls\n"
                          "accesses no\nmalloc-only yes\n"
                          "name 1 \"main (main.c:12)\"\nalloc 1 100 1 site=1\n"
                          "alloc 2 100 1 site=1\nname 2 \"load_map (main.c:30)\"\n"
                          "alloc 3 32 1 site=2\nfree 3\nalloc 3 32 1 site=1\nresize 3 512\nfree 2\n"
                          "name 3 \"libgfx.so:[0x7000200]\"\nalloc 2 8 1 site=3\nfree 3\n"
                          "frame 1\nend\n");
    assert_mentions(why.text, "realloc()");
    g_autofree char *from_gzip = convert_file(SAMPLES "heaptrack.gz", &why);
    g_autofree char *from_zstd = convert_file(SAMPLES "heaptrack.zst", &why);
    assert_string_equal(from_gzip, text);
    assert_string_equal(from_zstd, text);
}

TEST(an_inlined_function_of_the_cpp_library_is_told_by_its_header)
{
    failure why;
    g_autofree char *text =
        convert("v 10100 2\ns thread<int>\ns /usr/include/c++/12/bits/std_thread.h\ns main\n"
                "s game.cc\ni 1 0 1 2 8e 3 4 d\nt 1 0\na 8 1\n+ 0\n# ips: 1\n",
                &why);
    assert_mentions(text, "name 1 \"main (game.cc:13)\"");
}

TEST(heaptrack_data_may_be_old_attached_or_have_long_names)
{
    failure why;
    g_autofree char *long_name = g_strnfill((size_t)3 * LINE_LENGTH_MAX, 'f');
    g_autofree char *input =
        format_text("v 10100 2\nA\ns %s\ni 1 0 1\nt 1 0\na 8 1\n+ 0\n# ips: 1\n", long_name);
    g_autofree char *text = convert(input, &why);
    assert_mentions(
        text, "gap earlier-blocks\ngap rare-calls\naccesses no\nmalloc-only yes\nname 1 \"fff");
    assert_mentions(text, "fff...\"\nalloc 1 8 1 site=1\n");
}

TEST(heaptrack_data_cut_anywhere_is_refused_or_incomplete)
{
    static const char *const paths[] = {SAMPLES "heaptrack.txt", SAMPLES "heaptrack.gz",
                                        SAMPLES "heaptrack.zst"};
    failure why;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        bytes data = read_file(paths[i]);
        for (data.size -= strlen("ips: 4\n"); data.size > 0; data.size--) {
            g_autofree char *text = convert_bytes(data, &why);
            assert_true(!text || strstr(text, "incomplete yes"));
        }
        free(data.data);
    }
    g_autofree char *killed = convert(HEAPTRACK_START "+ 0\n# ips: 0\n", &why);
    assert_mentions(killed, "incomplete yes\nmalloc-only yes\nalloc 1 16 1\n");
    assert_mentions(why.text, "did not exit normally");
}

TEST(senseless_heaptrack_data_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"+ 1\n", "line 4: the kind of block, 1, has not been defined"},
        {"+ 0\n- 0\n- 0\n", "line 6: a block is freed, but none"},
        {"+\n", "the kind of block is missing"},
        {"+ 0 0\n", "unexpected '0'"},
        {"a 10 2\n", "the stack, 2, has not"},
        {"a 80000000 1\n+ 1\n", "line 5: a size of 2147483648"},
        {"a 10000000000000000 1\n", "the size is missing, or not"},
        {"t 1 0\n", "the caller, 1, has not"},
        {"t 0 2\n", "the parent stack, 2, has not"},
        {"i 10 0 1\n", "the function, 1, has not"},
        {"x 6 ./game\n", "heaptrack_interpret"},
        {"hello\n", "no line that starts with 'hello'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *input = format_text(HEAPTRACK_START "%s" HEAPTRACK_END, cases[i][0]);
        assert_import_refused(input, cases[i][1]);
    }
    assert_import_refused("v 20000 4\n", "format 4 is unknown");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rep_file_becomes_static_blocks),
        cmocka_unit_test(a_broken_rep_file_is_refused),
        cmocka_unit_test(an_mtrace_log_keeps_its_call_sites),
        cmocka_unit_test(an_mtrace_log_may_be_odd_or_cut),
        cmocka_unit_test(a_rep_file_is_read_as_the_drivers_read_it),
        cmocka_unit_test(an_mtrace_log_of_two_processes_names_the_fork),
        cmocka_unit_test(a_refusal_is_a_demand_unless_the_program_goes_on),
        cmocka_unit_test(smaller_refusals_do_not_keep_a_larger_one_open),
        cmocka_unit_test(resizing_a_block_from_before_an_mtrace_log_is_a_gap),
        cmocka_unit_test(compressed_data_with_any_byte_changed_is_refused_or_the_same),
        cmocka_unit_test(the_cpp_library_is_never_a_call_site),
        cmocka_unit_test(heaptrack_data_has_call_sites_and_says_what_it_lacks),
        cmocka_unit_test(an_inlined_function_of_the_cpp_library_is_told_by_its_header),
        cmocka_unit_test(heaptrack_data_may_be_old_attached_or_have_long_names),
        cmocka_unit_test(heaptrack_data_cut_anywhere_is_refused_or_incomplete),
        cmocka_unit_test(senseless_heaptrack_data_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
