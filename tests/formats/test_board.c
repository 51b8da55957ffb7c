/* Profiles, caches, pool lists and --set. */
#include <stdlib.h>
#include <string.h>

#include "common/board/options.h"
#include "helpers.h"

#define BOARDS ZONEKIT_SOURCE_DIR "/boards/"
#define POOL "[pool a]\nsize = 1K\ncycles = 1\n"
#define SHAPE "size = 1K\nways = 2\nline = 32\n"
#define CACHE "[cache]\n" SHAPE "fill = 80\nwrite_back = 40\n"
#define CACHED_POOL "[pool b]\nsize = 2M\ncache = cache\n"
#define CACHED_BOARD POOL CACHED_POOL "[flash]\ncache = cache\nfill = 160\n" CACHE
#define TEN_BYTES "0123456789"

static board made;

static void print_figure(void *file, const char *key, const char *value, const provenance *from)
{
    fprintf(file, "%s=%s %s;", key, value, figure_basis_text(from->basis));
}

static char *describe(void)
{
    bytes text = {0};
    FILE *file = collect_into(&text);
    board_visit_figures(&made, print_figure, file);
    fclose(file);
    return text.data;
}

static void assert_has(const char *figures)
{
    char *text = describe();
    assert_mentions(text, figures);
    free(text);
}

static bool make(const char *profile, const char *pools, const char *setting, failure *why)
{
    const board_options options = {profile, pools, {setting}, .setting_count = setting != NULL};
    return board_from_options(&made, &options, true, why);
}

static bool read_profile(const char *text, failure *why)
{
    FILE *file = open_text(text);
    const bool loaded = board_read(&made, file, why);
    fclose(file);
    return loaded;
}

static void assert_read(const char *text)
{
    failure why;
    if (!read_profile(text, &why)) {
        assert_string_equal(why.text, "");
    }
}

static void assert_set(const char *assignment)
{
    failure why;
    assert_true(board_set(&made, assignment, &why));
}

static void assert_cycles(const board_pool *memory, access_kind kind, double low, double high)
{
    assert_close(memory->cycles[kind].low, low);
    assert_close(memory->cycles[kind].high, high);
}

static void assert_within(double actual, double expected, double share)
{
    assert_true(fabs(actual - expected) <= share * expected);
}

/* A figure that a profile leaves out is marked too, as the Spresense's. */
static void assert_marked_in_the_file(void *context, const char *key, const char *value,
                                      const provenance *from)
{
    (void)context, (void)value;
    if (from->basis == BASIS_GIVEN || strcmp(from->source, "as on the Spresense") == 0) {
        assert_string_equal(key, "a key with a mark of its own");
    }
}

static double load_rate(double size)
{
    return size / (made.storage_latency.value + size / made.storage_rate.value);
}

TEST(the_stored_sample_still_opens)
{
    failure why;
    assert_true(make(SAMPLES "board.ini", NULL, NULL, &why));
    assert_string_equal(made.title, "A sample board");
    assert_string_equal(made.pools[0].size_from.source, "128K, less the stack");
    assert_has(
        "core.size=96K derived;core.cycles=1 given;core.caps=dma+exec+byte_write+0x100 given;"
        "core.reserve=1K given;far.size=256K given;far.cycles8=2 given;far.read16=7 given;"
        "far.read32=3 given;far.write16=6 given;far.write32=12..40 assumed;"
        "far.caps=byte_write given;far.exclusive=no given;clock=100MHz sourced;"
        "cycles_per_instruction=1.5 assumed;"
        "pointer_size=4 given;storage.latency=0.5ms given;storage.rate=2MB/s given;"
        "frame.budget=3.7ms given;frame.cycles=1000000 given;display.time=10ms given;");
    assert_true(board_has_ranges(&made));
}

TEST(either_sign_starts_a_comment_after_a_space)
{
    assert_read("[board] # one\ntitle = C#;x\t# two ; three\n" POOL "[pool b] ; four\n"
                "size = 2K ; five # six\ncycles = 3 #\n");
    assert_string_equal(made.title, "C#;x");
    assert_has("b.size=2K given;b.cycles=3 given;");
}

TEST(every_shipped_board_is_whole_and_marked)
{
    static const struct {
        const char *path;
        bool flash, caches;
    } shipped[] = {
        {BOARDS "spresense.ini", false, false}, {BOARDS "spresense-no-gnss.ini", false, false},
        {BOARDS "gba.ini", true, false},        {BOARDS "esp32.ini", true, true},
        {BOARDS "esp32s3.ini", true, true},     {BOARDS "rp2350.ini", true, true},
        {BOARDS "stm32h7.ini", true, true},     {BOARDS "teensy41.ini", true, true},
    };
    for (size_t i = 0; i < COUNT_OF(shipped); i++) {
        failure why;
        assert_true(make(shipped[i].path, NULL, NULL, &why));
        board_visit_figures(&made, assert_marked_in_the_file, NULL);
        assert_false(board_has_ranges(&made));
        assert_int_equal(board_has_flash(&made), shipped[i].flash);
        assert_int_equal(board_has_caches(&made), shipped[i].caches);
        if (shipped[i].caches) {
            assert_int_equal(made.cache_count, 1);
            assert_string_equal(made.caches[0].name, "cache");
        }
        for (size_t pool = 0; pool < made.pool_count; pool++) {
            assert_true(made.pools[pool].ram.value >= made.pools[pool].size);
        }
        assert_close(made.frame_cycles.value, 1.36e6 * made.cycles_per_instruction.value);
        assert_has("display.time=");
    }
}

TEST(the_teensys_psram_agrees_with_published_measurements)
{
    failure why;
    assert_true(make(BOARDS "teensy41.ini", NULL, NULL, &why));
    const miss_costs psram = board_miss_costs(&made, &made.pools[2]);
    const double miss_share = 1 - made.caches[0].size.value / 65536;
    const double extra_of_random_reads = 10000 * miss_share * psram.fill / made.clock.value;
    assert_within(extra_of_random_reads, 6950e-6 - 221e-6, 0.01);
    const double line_rate = made.caches[0].line.value * made.clock.value;
    assert_within(line_rate / psram.fill, 28.4e6, 0.2);
    assert_within(line_rate / psram.write_back, 25.75e6, 0.01);
}

TEST(the_esp32s3_agrees_with_published_measurements)
{
    failure why;
    assert_true(make(BOARDS "esp32s3.ini", NULL, NULL, &why));
    assert_within(load_rate(512), 0.2e6, 0.05);
    assert_within(load_rate(1 << 20), 2e6, 0.05);
    const miss_costs psram = board_miss_costs(&made, &made.pools[1]);
    const double line_rate = made.caches[0].line.value * made.clock.value;
    assert_within(line_rate / psram.fill, 56.8e6, 0.01);
    assert_within(line_rate / (psram.fill + psram.write_back), 32.5e6, 0.01);
}

TEST(bare_pools_cost_what_the_spresense_does)
{
    failure why;
    assert_true(make(BOARDS "spresense.ini", NULL, NULL, &why));
    const board spresense = made;
    assert_true(make(NULL, "576k, 654988", NULL, &why));
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(made.pools[i].size, spresense.pools[i].size);
        assert_close(made.pools[i].cycles[ACCESS_READ_8].low, i == 0 ? 1 : 8);
        assert_close(spresense.pools[i].cycles[ACCESS_WRITE_32].high, i == 0 ? 1 : 8);
    }
    assert_close(made.clock.value, spresense.clock.value);
    assert_close(made.cycles_per_instruction.value, spresense.cycles_per_instruction.value);
    assert_close(made.storage_latency.value, spresense.storage_latency.value);
    assert_close(made.storage_rate.value, spresense.storage_rate.value);
    assert_close(made.frame_cycles.value, spresense.frame_cycles.value);
    assert_close(made.display_time.value, spresense.display_time.value);
    assert_true(board_accepts_pointer_size(&made, 0, &why));
    assert_false(board_accepts_pointer_size(&made, 8, &why));
    assert_mentions(why.text, "64-bit");
}

TEST(a_list_resizes_or_replaces_a_boards_pools)
{
    failure why;
    assert_true(make(BOARDS "gba.ini", "16K,200K", "EWRAM.read8=9", &why));
    assert_int_equal(made.pool_count, 2);
    assert_has("ewram.size=200K given;");
    assert_has("ewram.cycles32=6 sourced;ewram.read8=9 given;ewram.write8=3 sourced;");
    assert_true(make(BOARDS "gba.ini", "ewram=1K, iwram=2K:2x", NULL, &why));
    assert_has("iwram.size=2K given;iwram.cycles8=6 given;iwram.cycles16=6 given;"
               "iwram.cycles32=12 given;");
    assert_true(make(BOARDS "teensy41.ini", "1K,1K,1K,1K", NULL, &why));
    assert_has("slow3.cache=cache assumed");
    assert_close(board_miss_costs(&made, &made.pools[3]).fill,
                 board_miss_costs(&made, &made.pools[2]).fill);
    assert_true(make(NULL, "=`a`<b>=1K, 2K:3x..6x", "=`a`<b>.reserve=0x100", &why));
    assert_has("=`a`<b>.reserve=256 given;slow.size=2K given;slow.cycles=3..6 given");
}

TEST(bad_lists_and_settings_are_named)
{
    static const char *const cases[][3] = {
        {NULL, NULL, "no pools given"},
        {"", NULL, "pool 1 has no size"},
        {"576K,", NULL, "pool 2 has no size"},
        {"576K 640K", NULL, "not a size"},
        {"0", NULL, "too small"},
        {"1,5M", NULL, "too small"},
        {"589,824", NULL, "commas part pools"},
        {"3G", NULL, "limit of 2G"},
        {"1K:fast", NULL, "not a cost"},
        {"1K,1K:0x", NULL, "above 0"},
        {"a=450:8x,b=5M:401525", NULL, "'401525' times the first pool's cost"},
        {"1K:1e-200,1K:1e-200", NULL, "times the first pool's cost must be above 0"},
        {"1K,1K:9..2x", NULL, "backwards"},
        {"a=1K,A=1K", NULL, "two pools are named"},
        {"1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K,1K", NULL, "limit of 16"},
        {"1K", "clock", "not KEY=VALUE"},
        {"1K", "clock=156", "not a frequency"},
        {"1K", "storage.rate=0MB/s", "outside the limits"},
        {"1K", "pointer_size=32", "not 2, 4 or 8"},
        {"1K", "storage.rat=1MB/s", "did you mean 'storage.rate'"},
        {"1K", "fsat.size=1K", "did you mean 'fast.size'"},
        {"1K", "fast.caps=dam", "did you mean 'dma'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        assert_false(make(NULL, cases[i][0], cases[i][1], &why));
        assert_mentions(why.text, cases[i][2]);
    }
}

TEST(a_profile_as_typed_gives_the_clean_result)
{
    failure why;
    assert_true(read_profile("[board]\nclock=1MHz (assumed)\n" POOL, &why));
    char *clean = describe();
    assert_true(read_profile("\xEF\xBB\xBF[ BOARD ]\r\n\r\n  Clock : 1 mhz ( Assumed ) ; why\r\n"
                             "[Pool  a]\r\n\tSIZE =\xC2\xA0\"1024\"\r\n  cycles = 1 # why",
                             &why));
    assert_has(clean);
    free(clean);
}

TEST(bad_profiles_are_named_with_their_line)
{
    static const char *const cases[][2] = {
        {"", "no [pool NAME] section"},
        {"size = 1K\n", "line 1: 'size' comes before any section"},
        {POOL "resreve = 1\n", "line 4: unknown key 'resreve'; did you mean 'reserve'?"},
        {POOL "[storge]\nrate = 1MB/s\n", "line 5: unknown section 'storge'; did you mean"},
        {POOL "size = 2K\n", "line 4: 'size' is given twice"},
        {POOL "[frame]\nbudget = 1ms\nBUDGET = 2ms\n", "line 6: 'frame.BUDGET' is given twice"},
        {POOL "reserve\ncaps = x\n", "line 4: expected [section] or key = value"},
        {POOL "reserve = 1 (guessed)\n", "unknown mark 'guessed'"},
        {POOL "[pool b]\n", "the last section is empty"},
        {"[pool b]\n" POOL, "line 2: the section before this one is empty"},
        {"[pool a]\ncycles = 1\n", "has no size"},
        {"[pool a]\nsize = 1K\nread = 1\n", "needs 'cycles'"},
        {"[pool]\nsize = 1K\n", "a pool's name"},
        {"[board]\nformat = 3\n", "unknown to this release"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        assert_false(read_profile(cases[i][0], &why));
        assert_mentions(why.text, cases[i][1]);
    }
}

TEST(memories_share_a_cache_by_name)
{
    assert_read("[cache near]\n" SHAPE "fill = 10\nwrite_back = 5\n" POOL
                "[pool b]\nsize = 1M\ncache = far\n[pool c]\nsize = 1M\ncache = NEAR\n"
                "[flash]\ncache = Far\n"
                "[cache far]\nsize = 4K\nways = 1\nline = 8\nfill = 70\nwrite_back = 30\n");
    assert_int_equal(made.cache_count, 2);
    assert_int_equal(made.flash.cache, made.pools[1].cache);
    assert_int_equal(board_pool_cache_size(&made, 0), 0);
    assert_int_equal(board_pool_cache_size(&made, 1), 4096);
    assert_int_equal(board_pool_cache_size(&made, 2), 1024);
    assert_close(board_miss_costs(&made, &made.flash).fill, 70);
    assert_close(board_miss_costs(&made, &made.pools[2]).fill, 10);
}

TEST(a_cache_may_come_before_or_after_its_pool)
{
    assert_read(CACHE POOL CACHED_POOL);
    char *before = describe();
    assert_read(POOL CACHED_POOL CACHE);
    assert_has(before);
    assert_cycles(&made.pools[1], ACCESS_READ_32, 11, 81);
    free(before);
}

TEST(a_memorys_own_costs_replace_its_caches)
{
    assert_read(CACHED_BOARD "[pool c]\nsize = 1K\ncache = cache\nwrite_back = 0\n");
    assert_close(board_miss_costs(&made, &made.pools[1]).fill, 80);
    assert_close(board_miss_costs(&made, &made.pools[1]).write_back, 40);
    assert_close(board_miss_costs(&made, &made.pools[2]).fill, 80);
    assert_close(board_miss_costs(&made, &made.pools[2]).write_back, 0);
    assert_close(board_miss_costs(&made, &made.flash).fill, 160);
    /* A cache needs no costs if its memories have them, and nothing writes to flash. */
    assert_read(POOL "[flash]\ncache = cache\nfill = 9\n[cache]\n" SHAPE);
}

TEST(a_cached_memorys_range_runs_from_streaming_to_always_missing)
{
    assert_read(CACHED_BOARD);
    const board_pool *pool = &made.pools[1];
    assert_cycles(pool, ACCESS_READ_8, 3.5, 81);
    assert_cycles(pool, ACCESS_READ_16, 6, 81);
    assert_cycles(pool, ACCESS_WRITE_32, 16, 121);
    assert_cycles(&made.flash, ACCESS_READ_32, 21, 161);
    assert_false(board_has_ranges(&made));
    assert_set("cache.policy=write-through");
    assert_cycles(pool, ACCESS_READ_32, 11, 81);
    assert_cycles(pool, ACCESS_WRITE_8, 41, 41);
}

TEST(settings_change_caches_and_flash)
{
    assert_read(CACHED_BOARD);
    static const char *const settings[] = {"cache.size=64K",
                                           "CACHE.Ways=4",
                                           "cache.line=16",
                                           "cache.policy=write-back",
                                           "cache.hit=2",
                                           "cache.fill=100",
                                           "b.write_back=20",
                                           "b.ram=8M",
                                           "flash.fill=200",
                                           "cache.write_back=60",
                                           "cycles_per_instruction=1.25"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        assert_set(settings[i]);
    }
    assert_has("b.ram=8M given;b.write_back=20 given;flash.cache=cache given;flash.fill=200 given;"
               "cache.size=64K given;cache.ways=4 given;cache.line=16 given;"
               "cache.policy=write-back given;cache.hit=2 given;cache.fill=100 given;"
               "cache.write_back=60 given;");
    assert_has("cycles_per_instruction=1.25 given;");
    assert_cycles(&made.pools[1], ACCESS_WRITE_32, 32, 122);
    assert_cycles(&made.flash, ACCESS_READ_32, 52, 202);
    assert_set("flash.cycles=7");
    assert_has("flash.cycles=7 given;cache.size=");
}

TEST(settings_give_a_board_flash_and_a_cache)
{
    failure why;
    assert_true(make(BOARDS "spresense.ini", NULL, "flash.cycles=5", &why));
    assert_true(board_has_flash(&made));
    const board_options options = {NULL,
                                   "1K,1M",
                                   {"slow.cache=l1", "l1.size=1K", "l1.ways=2", "l1.line=32",
                                    "l1.fill=80", "l1.write_back=40"},
                                   .setting_count = 6};
    assert_true(board_from_options(&made, &options, true, &why));
    assert_cycles(&made.pools[1], ACCESS_READ_32, 11, 81);
    assert_false(board_has_flash(&made));
    board_assume_flash(&made);
    assert_has("flash.cycles=8 assumed;");
}

TEST(cycles_take_a_pool_from_behind_its_cache)
{
    static const char *const ways[][2] = {{NULL, "psram.cycles=8"}, {"256K,8M:8x", NULL}};
    failure why;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_true(make(BOARDS "esp32s3.ini", ways[i][0], ways[i][1], &why));
        assert_has("psram.cycles=8 given;");
        assert_int_equal(board_pool_cache_size(&made, 1), 0);
        assert_int_equal(made.flash.cache, 1);
        assert_false(board_has_ranges(&made));
    }
    assert_true(make(BOARDS "rp2350.ini", "sram=128K,psram=2M", NULL, &why));
    assert_int_equal(board_pool_cache_size(&made, 1), 16384);
    /* The pool's own fill goes with the cache, and its other accesses keep their range. */
    assert_read(POOL CACHED_POOL "fill = 160\n" CACHE);
    assert_set("b.write=3");
    assert_true(board_check(&made, &why));
    assert_cycles(&made.pools[1], ACCESS_WRITE_8, 3, 3);
    assert_cycles(&made.pools[1], ACCESS_READ_32, 21, 161);
    assert_true(board_has_ranges(&made));
}

TEST(forgetting_caches_leaves_ranges)
{
    failure why;
    assert_read(CACHED_BOARD);
    board_forget_caches(&made);
    assert_false(board_has_caches(&made));
    assert_true(board_has_ranges(&made));
    assert_true(board_has_flash(&made));
    assert_true(board_check(&made, &why));
    assert_has("b.read32=11..81 given;");
    assert_cycles(&made.flash, ACCESS_READ_32, 21, 161);
    assert_int_equal(board_layout(&made).cache_count, 0);
}

TEST(the_layout_keeps_memories_apart)
{
    assert_read(CACHED_BOARD "policy = write-through\n");
    const memory_layout layout = board_layout(&made);
    assert_int_equal(layout.pool_count, 2);
    assert_int_equal(layout.cache_count, 1);
    const cache_shape shape = {.size = 1024, .ways = 2, .line = 32, .writes_through = 1};
    assert_memory_equal(&layout.caches[0], &shape, sizeof shape);
    uint32_t end = 0;
    for (size_t i = 0; i < board_memory_count(&made); i++) {
        assert_int_equal(layout.memories[i].cache, i > 0);
        assert_true(layout.memories[i].address >= end);
        assert_int_equal(layout.memories[i].address % shape.size, 0);
        end = layout.memories[i].address + board_memory(&made, i)->size;
    }
}

TEST(caches_as_typed_give_the_clean_result)
{
    assert_read(POOL "[pool b]\nsize = 2M\nram = 8M\ncache = l1 (sourced)\n[flash]\ncache = l1\n"
                     "[cache l1]\n" SHAPE "policy = write-through\nfill = 80\nwrite_back = 40\n");
    char *clean = describe();
    assert_read(
        "\xEF\xBB\xBF" POOL "[Pool b]\r\n  Size: 2 MiB\r\n  RAM = 8 MB\r\n"
        "  Cache = \"l1\" (Sourced: the manual) ; why\r\n\r\n[ FLASH ]\r\ncache =\xC2\xA0L1\r\n"
        "[ Cache  L1 ]\r\n\tSIZE = 0x400\r\n\tWays = 2 # why\r\n\tline = 32 B\r\n"
        "\tPolicy = Write Through\r\n\tfill = 80.0\r\n\tWrite-Back = 40");
    assert_has(clean);
    free(clean);
}

TEST(bad_caches_and_flash_are_named)
{
    static const char *const cases[][2] = {
        {POOL CACHED_POOL, "no cache named 'cache' is defined"},
        {POOL "[cache]\nsize = 1K\nline = 32\n", "needs 'size', 'ways' and 'line'"},
        {POOL "[cache]\nsize = 1K\nways = 2\nline = 24\n",
         "a line of 24 bytes is not a power of two"},
        {POOL "[cache]\nsize = 3K\nways = 2\nline = 32\n",
         "3K is not a power of two times 2 ways of 32 bytes"},
        {POOL "[cache]\nsize = 256\nways = 16\nline = 32\n", "not a power of two times 16 ways"},
        {POOL CACHED_POOL "[cache]\n" SHAPE, "'b' or its cache 'cache' needs 'fill'"},
        {POOL CACHED_POOL "fill = 9\n[cache]\n" SHAPE,
         "'b' or its cache 'cache' needs 'write_back'"},
        {POOL "[flash]\ncache = cache\n[cache]\n" SHAPE,
         "'flash' or its cache 'cache' needs 'fill'"},
        {POOL "fill = 9\n", "'a' has a 'fill' or 'write_back', but no cache"},
        {POOL "write_back = 9\n", "but no cache"},
        {POOL "[cache A]\n" SHAPE, "a cache and a memory are both named 'A'"},
        {POOL "[cache flash]\n" SHAPE, "both named 'flash'"},
        {"[cache 1]\nhit=1\n[cache 2]\nhit=1\n[cache 3]\nhit=1\n[cache 4]\nhit=1\n[cache "
         "5]\nhit=1\n",
         "line 10: more caches than the limit of 4"},
        {"[flash]\ncache =\n", "line 2: a cache's name has 1 to 63 bytes"},
        {"[flash]\ncache = " TEN_BYTES TEN_BYTES TEN_BYTES TEN_BYTES TEN_BYTES TEN_BYTES "1234\n",
         "a cache's name has 1 to 63 bytes"},
        {POOL "cache = cache\n", "line 4: 'a' has both a cache and cycles"},
        {CACHED_POOL "read8 = 2\n", "line 4: 'b' has both a cache and cycles"},
        {CACHE "Ways = 2\n", "line 7: 'Ways' is given twice"},
        {"[flash]\nfill = 1\nfill = 2\n", "line 3: 'fill' is given twice"},
        {"[cache]\nwais = 2\n", "unknown key 'wais'; did you mean 'ways'?"},
        {"[cache]\npolicy = writeback\n", "unknown policy 'writeback'; did you mean 'write-back'?"},
        {"[cache]\nsize = 32\n", "size: '32' is outside the limits of 256 to 16777216"},
        {"[cache]\nways = 0\n", "ways: '0' is outside the limits of 1 to 64"},
        {"[cache]\nways = 2.5\n", "line 2: ways: '2.5'"},
        {"[cache]\nline = 4\n", "line: '4' is outside the limits of 8 to 256"},
        {"[cache]\nhit = 0\n", "hit: '0' is outside the limits"},
        {"[cache]\nfill = 10..20\n", "line 2: fill: '10..20'"},
        {POOL "ram = lots\n", "line 4: ram: 'lots' is not a size"},
        {"[flash]\nsize = 4M\n", "line 2: unknown key 'size'"},
        {"[flash]\nwrite_back = 9\n", "line 2: unknown key 'write_back'"},
        {POOL "[flash]\nread32 = 8\n",
         "the flash needs 'cycles', 'cache', or a cost for every kind of read"},
        {"[board]\ncycles_per_instruction = 2000\n", "outside the limits of 0 to 1000"},
        {"[board]\nformat = 0\n", "reads formats 1 to 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        assert_false(read_profile(cases[i][0], &why));
        assert_mentions(why.text, cases[i][1]);
    }
}

TEST(bad_settings_of_caches_are_named)
{
    static const char *const cases[][2] = {
        {"cache.size=48K", "--set: cache 'cache': 48K is not a power of two times 8 ways"},
        {"cahce.size=16K", "did you mean 'cache.size'"},
        {"flash.fil=9", "did you mean 'flash.fill'"},
        {"flash.reserve=4K", "unknown key 'flash.reserve'"},
        {"psram.cache=other", "no cache named 'other' is defined"},
        {"sram.fill=9", "'sram' has a 'fill' or 'write_back', but no cache"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        assert_false(make(BOARDS "esp32s3.ini", NULL, cases[i][0], &why));
        assert_mentions(why.text, cases[i][1]);
    }
}

TEST(a_pool_named_as_a_cache_is_blamed_on_the_list)
{
    failure why;
    assert_false(make(BOARDS "esp32s3.ini", "cache=64K,8M", NULL, &why));
    assert_mentions(why.text, "--pools 'cache=64K,8M': a cache and a memory are both named");
}

static void set_again(void *copy, const char *key, const char *value, const provenance *from)
{
    (void)from;
    failure why;
    char *assignment = format_text("%s=%s", key, value);
    if (!board_set(copy, assignment, &why)) {
        assert_string_equal(why.text, "");
    }
    free(assignment);
}

TEST(a_pool_that_lost_its_parts_is_reported_as_settings_accept_it)
{
    static board copy;
    assert_read(POOL "holds = heap\n[pool b]\nsize = 1K\ncycles = 2\nholds = data stack\n");
    assert_set("b.holds=heap");
    assert_has("b.holds=data+heap+stack");
    copy = made;
    board_visit_figures(&made, set_again, &copy);
    assert_int_equal(copy.pools[0].holds, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_sample_still_opens),
        cmocka_unit_test(either_sign_starts_a_comment_after_a_space),
        cmocka_unit_test(every_shipped_board_is_whole_and_marked),
        cmocka_unit_test(the_teensys_psram_agrees_with_published_measurements),
        cmocka_unit_test(the_esp32s3_agrees_with_published_measurements),
        cmocka_unit_test(bare_pools_cost_what_the_spresense_does),
        cmocka_unit_test(a_list_resizes_or_replaces_a_boards_pools),
        cmocka_unit_test(bad_lists_and_settings_are_named),
        cmocka_unit_test(a_profile_as_typed_gives_the_clean_result),
        cmocka_unit_test(bad_profiles_are_named_with_their_line),
        cmocka_unit_test(memories_share_a_cache_by_name),
        cmocka_unit_test(a_cache_may_come_before_or_after_its_pool),
        cmocka_unit_test(a_memorys_own_costs_replace_its_caches),
        cmocka_unit_test(a_cached_memorys_range_runs_from_streaming_to_always_missing),
        cmocka_unit_test(settings_change_caches_and_flash),
        cmocka_unit_test(settings_give_a_board_flash_and_a_cache),
        cmocka_unit_test(cycles_take_a_pool_from_behind_its_cache),
        cmocka_unit_test(forgetting_caches_leaves_ranges),
        cmocka_unit_test(the_layout_keeps_memories_apart),
        cmocka_unit_test(caches_as_typed_give_the_clean_result),
        cmocka_unit_test(bad_caches_and_flash_are_named),
        cmocka_unit_test(bad_settings_of_caches_are_named),
        cmocka_unit_test(a_pool_named_as_a_cache_is_blamed_on_the_list),
        cmocka_unit_test(a_pool_that_lost_its_parts_is_reported_as_settings_accept_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
