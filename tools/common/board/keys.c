#include "common/board/keys.h"

#include "common/support/memory.h"
#include "common/support/text.h"
#include "zonekit/zone.h"

static bool parse_time(const char *text, double *seconds, failure *why)
{
    return parse_seconds(text, 0, seconds, why);
}

static bool parse_bytes(const char *text, double *bytes, failure *why)
{
    uint64_t value = 0;
    const bool parsed = parse_size(text, BOARD_POOL_SIZE_MAX, &value, why);
    *bytes = (double)value;
    return parsed;
}

static bool parse_whole(const char *text, double *number, failure *why)
{
    uint64_t value = 0;
    const bool parsed = parse_count(text, UINT32_MAX, &value, why);
    *number = (double)value;
    return parsed;
}

static const char *const write_policies[] = {"write-back", "write-through"};
static const char *const sdks[] = {[SDK_NONE] = "none", [SDK_ESP_IDF] = "esp-idf"};

static bool parse_either(const char *what, const char *const words[2], const char *text,
                         double *number, failure *why)
{
    g_autofree char *word = g_strdup(text);
    size_t index = 0;
    const bool known = choose_word(what, g_strdelimit(trim(word), " ", '-'), words, 2, &index, why);
    *number = (double)index;
    return known;
}

static bool parse_policy(const char *text, double *writes_through, failure *why)
{
    return parse_either("policy", write_policies, text, writes_through, why);
}

static bool parse_sdk(const char *text, double *sdk, failure *why)
{
    return parse_either("SDK", sdks, text, sdk, why);
}

const figure_key board_keys[] = {
    {"clock", offsetof(board, clock), parse_hertz, 1e3, 1e11, "MHz", 1e6},
    {"cycles_per_instruction", offsetof(board, cycles_per_instruction), parse_number, 0, 1e3, "",
     1},
    {"pointer_size", offsetof(board, pointer_size), parse_number, 2, 8, "", 1},
    {"malloc_alignment", offsetof(board, malloc_alignment), parse_whole, 4, 64, "", 1},
    {"sdk", offsetof(board, sdk), parse_sdk, SDK_NONE, SDK_ESP_IDF, "", 1},
    {"storage.latency", offsetof(board, storage_latency), parse_time, 0, 60, "ms", 1e-3},
    {"storage.rate", offsetof(board, storage_rate), parse_rate, 1, 1e15, "MB/s", 1e6},
    {"frame.budget", offsetof(board, frame_budget), parse_time, 0, 60, "ms", 1e-3},
    {"frame.cycles", offsetof(board, frame_cycles), parse_number, 0, 1e12, "", 1},
    {"display.time", offsetof(board, display_time), parse_time, 0, 60, "ms", 1e-3},
};

const figure_key cache_keys[] = {
    {"size", offsetof(board_cache, size), parse_bytes, 256, 16 << 20, "", 1},
    {"ways", offsetof(board_cache, ways), parse_whole, 1, 64, "", 1},
    {"line", offsetof(board_cache, line), parse_bytes, 8, 256, "", 1},
    {"policy", offsetof(board_cache, writes_through), parse_policy, 0, 1, "", 1},
    {"hit", offsetof(board_cache, hit), parse_number, 0.1, CYCLES_MAX, "", 1},
    {"fill", offsetof(board_cache, fill), parse_number, 0, CYCLES_MAX, "", 1},
    {"write_back", offsetof(board_cache, write_back), parse_number, 0, CYCLES_MAX, "", 1},
};

const pool_key pool_keys[] = {
    {"size", 0},      {"caps", 0},       {"reserve", 0},    {"exclusive", 0},  {"holds", 0},
    {"ram", 0},       {"system", 0},     {"address", 0},    {"write_back", 0}, {"fill", 0},
    {"cache", 0},     {"sections", 0},   {"cycles", 077},   {"read", 007},     {"write", 070},
    {"cycles8", 011}, {"cycles16", 022}, {"cycles32", 044}, {"read8", 001},    {"read16", 002},
    {"read32", 004},  {"write8", 010},   {"write16", 020},  {"write32", 040},
};

const figure_key pool_figure_keys[] = {
    {"ram", offsetof(board_pool, ram), parse_bytes, BOARD_POOL_SIZE_MIN, BOARD_POOL_SIZE_MAX, "",
     1},
    {"system", offsetof(board_pool, system), parse_bytes, 0, BOARD_POOL_SIZE_MAX, "", 1},
    {"address", offsetof(board_pool, address), parse_whole, 0, UINT32_MAX, "", 1},
    {"write_back", offsetof(board_pool, write_back), parse_number, 0, CYCLES_MAX, "", 1},
    {"fill", offsetof(board_pool, fill), parse_number, 0, CYCLES_MAX, "", 1},
};

const char *const cap_names[] = {"none", "dma", "exec", "byte_write"};
_Static_assert(ZONE_CAP_DMA == 1 && ZONE_CAP_EXEC == 2 && ZONE_CAP_BYTE_WRITE == 4, "cap_names");

const char *const region_names[] = {"code", "constants", "data", "heap", "stack"};

const char *figure_basis_text(figure_basis basis)
{
    static const char *const texts[] = {"absent", "sourced", "derived", "assumed", "given"};
    return texts[basis];
}

short_text format_figure(const figure_key *key, double value)
{
    if (key->parse == parse_bytes) {
        return format_size((uint64_t)value);
    }
    if (key->parse == parse_policy || key->parse == parse_sdk) {
        return short_format("%s", (key->parse == parse_sdk ? sdks : write_policies)[value != 0]);
    }
    return short_format("%.10g%s", value / key->scale, key->unit);
}
