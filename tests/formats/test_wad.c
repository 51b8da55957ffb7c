/* WADs and demos: finding them, and naming what is wrong with them. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/text.h"
#include "doom/wad/wad.h"
#include "helpers.h"

#define DOOM_LUMPS "PLAYPAL COLORMAP PNAMES TEXTURE1 STBAR E1M1 E1M2"

enum { HEADER_SIZE = 12, NAME_SIZE = 8, FIRST_SIZE_FIELD = HEADER_SIZE + 4 };

static void put_word(FILE *file, uint32_t word)
{
    word = htole32(word);
    fwrite(&word, sizeof word, 1, file);
}

/* Every lump is the file's first four bytes. */
static bytes make_wad(const char *kind, const char *lumps)
{
    bytes wad = {0};
    FILE *file = collect_into(&wad);
    char *names = g_strdup(lumps);
    uint32_t count = 1;
    for (const char *space = names; (space = strchr(space, ' ')); space++) {
        count++;
    }
    fputs(kind, file);
    put_word(file, count);
    put_word(file, HEADER_SIZE);
    for (char *rest = names; *rest;) {
        char name[NAME_SIZE + 1] = "";
        snprintf(name, sizeof name, "%s", next_word(&rest));
        put_word(file, 0);
        put_word(file, 4);
        fwrite(name, NAME_SIZE, 1, file);
    }
    fclose(file);
    free(names);
    return wad;
}

/* Frees the WAD. `cause` is NULL if it should be accepted. */
static wad_summary check(bytes wad, wad_role role, const char *cause)
{
    failure why = {""};
    wad_summary summary = {0};
    FILE *file = fmemopen(wad.data, wad.size, "r");
    assert_int_equal(wad_check_stream(file, role, &summary, &why), cause == NULL);
    assert_mentions(why.text, cause ? cause : "");
    fclose(file);
    free(wad.data);
    return summary;
}

TEST(dooms_wads_are_accepted)
{
    const wad_summary summary = check(make_wad("IWAD", DOOM_LUMPS), WAD_AS_IWAD, NULL);
    assert_int_equal(summary.lump_count, 7);
    assert_int_equal(summary.map_count, 2);
    assert_true(summary.has_episodes);
    check(make_wad("PWAD", DOOM_LUMPS), WAD_AS_IWAD, NULL);
    assert_false(check(make_wad("PWAD", "MAP01"), WAD_AS_PWAD, NULL).has_episodes);
}

TEST(other_wads_are_named)
{
    check(make_wad("PWAD", "E1M1"), WAD_AS_IWAD, "a PWAD, not an IWAD");
    check(make_wad("IWAD", "PLAYPAL TINTTAB MUS_E1M1 E1M1"), WAD_AS_IWAD, "Heretic");
    check(make_wad("IWAD", "PLAYPAL TINTTAB WINNOWR MAP01"), WAD_AS_IWAD, "Hexen");
    check(make_wad("IWAD", "E1M1"), WAD_AS_IWAD, "no PLAYPAL");
    check(make_wad("PWAD", "MAP01 TEXTMAP"), WAD_AS_PWAD, "UDMF");
    check(make_wad("PK\3\4", "E1M1"), WAD_AS_PWAD, "not a WAD");
}

TEST(damage_is_named)
{
    bytes wad = make_wad("IWAD", DOOM_LUMPS);
    wad.size--;
    check(wad, WAD_AS_IWAD, "cut short");
    wad = make_wad("IWAD", DOOM_LUMPS);
    memset(wad.data + FIRST_SIZE_FIELD, 0xFF, 4);
    check(wad, WAD_AS_IWAD, "lump 0, PLAYPAL, lies past its end");
}

static void check_demo(uint8_t version, size_t lost_bytes, const char *cause)
{
    uint8_t demo[] = {version, 2, 1,  5, 0,    0, 0,  0, 0, 1, 0,
                      0,       0, 25, 0, 0x80, 0, 25, 0, 0, 0, 0x80};
    failure why = {""};
    demo_summary summary = {0};
    FILE *file = fmemopen(demo, sizeof demo - lost_bytes, "r");
    assert_int_equal(demo_check_stream(file, &summary, &why), cause == NULL);
    assert_mentions(why.text, cause ? cause : "");
    assert_int_equal(summary.tics, cause ? 0 : 2);
    fclose(file);
}

TEST(only_whole_demos_of_version_1_9_pass)
{
    check_demo(109, 0, NULL);
    check_demo(108, 0, "version 1.8");
    check_demo(3, 0, "before 1.4");
    check_demo(202, 0, "version byte is 202");
    check_demo(109, 1, "cut short");
    check_demo(109, 12, "shorter than");
}

TEST(a_demo_of_version_1_91_has_five_bytes_to_a_tic)
{
    uint8_t demo[] = {111, 2,  1, 5, 0, 0,    0,  0, 0, 1, 0, 0,
                      0,   25, 0, 0, 1, 0x80, 25, 0, 0, 1, 0, 0x80};
    failure why;
    demo_summary summary;
    FILE *file = fmemopen(demo, sizeof demo, "r");
    assert_true(demo_check_stream(file, &summary, &why));
    assert_int_equal(summary.tics, 2);
    fclose(file);
}

static void assert_found(const char *name, const char *ending)
{
    failure why;
    char *path = wad_find(name, &why);
    assert_mentions(path, ending);
    free(path);
}

TEST(names_are_found_in_any_letter_case)
{
    failure why;
    char *folder = scratch_folder_create(&why);
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(mkdir("my w\xC3\xA4"
                           "ds",
                           S_IRWXU),
                     0);
    assert_int_equal(symlink("my w\xC3\xA4"
                             "ds",
                             "link"),
                     0);
    fclose(fopen("link/MINE.WAD", "w"));
    assert_null(wad_find("mine.wad", &why));
    assert_mentions(why.text, "cannot find mine.wad");
    assert_found("link/mine.wad", "ds/MINE.WAD");
    setenv("DOOMWADPATH", "nowhere::link", 1);
    assert_found("mine", "ds/MINE.WAD");
    fclose(fopen("Mine.wad", "w"));
    assert_found("MINE.WAD", "/Mine.wad");
    assert_null(wad_find("./link", &why));
    assert_mentions(why.text, "not a regular file");
    scratch_folder_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dooms_wads_are_accepted),
        cmocka_unit_test(other_wads_are_named),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(only_whole_demos_of_version_1_9_pass),
        cmocka_unit_test(a_demo_of_version_1_91_has_five_bytes_to_a_tic),
        cmocka_unit_test(names_are_found_in_any_letter_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
