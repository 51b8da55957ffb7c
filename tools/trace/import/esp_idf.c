/* What ESP-IDF's heap_trace_dump() prints, picked out of a console log. A record is
 *
 *   SIZE bytes (@ ADDRESS[, MEMORY]) allocated CPU N ccount TIME [caller ADDRESS:...] [freed]
 *
 * and perhaps a line "freed by ADDRESS:...". Records come in the order of allocation. Their times
 * are of no use: each CPU has its own counter, which wraps within seconds. */
#include <inttypes.h>
#include <string.h>

#include "common/support/units.h"
#include "trace/import/esp_idf_blocks.h"

enum { STACK_DEPTH_MAX = 32, FIELDS_MAX = 6, POINTER_SIZE = 4 };

typedef struct esp_caller {
    char *site;
    bool is_named; /* otherwise `site` is its address */
    bool is_wrapper;
} esp_caller;

typedef struct esp_parser {
    import_job *job;
    GTree *live;
    GHashTable *callers; /* by address */

    /* A record waits for the lines that follow it. */
    esp_block block; /* its address is 0 if none waits */
    uint64_t stack[STACK_DEPTH_MAX];
    size_t depth;
    uint64_t decoded; /* the caller that the monitor has just named for the first time, or 0 */

    uint64_t damaged_line; /* the latest; 0 for none */
    uint64_t records, promised, allocations;
    bool started, has_summary, is_of_leaks, has_overflowed, was_running;
    bool ended; /* another dump has begun */
} esp_parser;

/* Takes the groups of its pattern, from 1. One that did not match is "". */
typedef bool line_taker(esp_parser *parser, char *const *fields, failure *why);

static void free_caller(void *caller)
{
    free(((esp_caller *)caller)->site);
    free(caller);
}

static void set_caller(esp_parser *parser, uint64_t address, source_place place)
{
    const bool is_named = place.function != NULL;
    const esp_caller caller = {
        is_named ? site_text(place) : format_text("%#" PRIx64, address), is_named,
        is_named && is_wrapper(place.function, &parser->job->options->wrappers)};
    g_hash_table_insert(parser->callers, g_memdup2(&address, sizeof address),
                        g_memdup2(&caller, sizeof caller));
}

/* The innermost caller that is no wrapper, or else the outermost. Without names, all addresses. */
static char *site_of_record(const esp_parser *parser)
{
    GString *site = g_string_new("");
    for (size_t i = 0; i < parser->depth; i++) {
        const esp_caller *caller = g_hash_table_lookup(parser->callers, &parser->stack[i]);
        if (caller->is_named && (!caller->is_wrapper || i + 1 == parser->depth)) {
            g_string_assign(site, caller->site);
            break;
        }
        if (!caller->is_named) {
            g_string_append(g_string_append(site, site->len > 0 ? ":" : ""), caller->site);
        }
    }
    return g_string_free(site, false);
}

static bool write_record(esp_parser *parser, failure *why)
{
    if (parser->block.address == 0) {
        return true;
    }
    g_autofree char *site = site_of_record(parser);
    const bool written = esp_blocks_add(parser->live, parser->job, &parser->block, site, why);
    parser->block.address = 0;
    return written;
}

static void read_stack(esp_parser *parser, char *addresses)
{
    for (parser->depth = 0; *addresses && parser->depth < STACK_DEPTH_MAX;) {
        const uint64_t address = strtoull(addresses, &addresses, 16);
        addresses += *addresses == ':';
        parser->stack[parser->depth++] = address;
        if (!g_hash_table_contains(parser->callers, &address)) {
            set_caller(parser, address, import_find_caller(parser->job, NULL, address));
        }
    }
}

/* Call where another dump may start. */
static void pass_empty_dump(esp_parser *parser)
{
    if (parser->records == 0 && parser->has_summary) {
        *parser = (esp_parser){parser->job, parser->live, .callers = parser->callers};
    }
}

static bool take_record(esp_parser *parser, char *const *fields, failure *why)
{
    pass_empty_dump(parser);
    parser->ended = parser->has_summary;
    if (parser->ended || !write_record(parser, why)) {
        return parser->ended;
    }
    esp_block *block = &parser->block;
    *block = (esp_block){.memory = !*fields[3]                           ? ESP_UNLABELLED
                                   : strcasecmp(fields[3], "PSRAM") == 0 ? ESP_PSRAM
                                                                         : ESP_INTERNAL,
                         .was_freed = *fields[5] != '\0'};
    parser->started = true;
    parser->records++;
    read_stack(parser, fields[4]);
    return (parse_count(fields[1], TRACE_SIZE_MAX, &block->size, why) ||
            fail_within(why, "the size")) &&
           (parse_count(fields[2], UINT32_MAX, &block->address, why) ||
            fail_within(why, "the address")) &&
           (block->address != 0 || fail(why, "a block cannot lie at address 0"));
}

/* The last line of a log may just have been cut. */
static bool take_damaged(esp_parser *parser, char *const *fields, failure *why)
{
    (void)fields;
    if (parser->job->lines.terminated && parser->started && !parser->has_summary) {
        parser->damaged_line = parser->job->lines.number;
    }
    return write_record(parser, why);
}

static bool take_freed(esp_parser *parser, char *const *fields, failure *why)
{
    (void)fields, (void)why;
    parser->block.was_freed = true;
    return true;
}

/* The monitor names an address, and then each function that it was inlined into. */
static bool take_decoded(esp_parser *parser, char *const *fields, failure *why)
{
    (void)why;
    const uint64_t address = strtoull(fields[1], NULL, 16);
    const int line = (int)strtol(fields[4], NULL, 10);
    const source_place place = {fields[2], line > 0 ? g_strdelimit(fields[3], "\\", '/') : NULL,
                                line};
    const uint64_t named = address != 0 ? address : parser->decoded;
    const esp_caller *caller = g_hash_table_lookup(parser->callers, &named);
    const bool improves = named != 0 && caller && *place.function != '?' &&
                          (address != 0 ? !caller->is_named : caller->is_wrapper);
    if (improves) {
        set_caller(parser, named, place);
    }
    parser->decoded = improves ? named : 0;
    return true;
}

static bool take_heading(esp_parser *parser, char *const *fields, failure *why)
{
    pass_empty_dump(parser);
    parser->ended = parser->started;
    parser->started = true;
    return parser->ended || parse_count(fields[1], UINT32_MAX, &parser->promised, why);
}

static bool take_summary(esp_parser *parser, char *const *fields, failure *why)
{
    (void)why;
    parser->has_summary = parser->started;
    parser->is_of_leaks = *fields[1] != '\0';
    return true;
}

static bool take_total(esp_parser *parser, char *const *fields, failure *why)
{
    return !parser->has_summary || parse_count(fields[1], UINT32_MAX, &parser->allocations, why);
}

static bool take_remark(esp_parser *parser, char *const *fields, failure *why)
{
    (void)why;
    *(*fields[1] ? &parser->has_overflowed : &parser->was_running) |= parser->has_summary;
    return true;
}

/* A line is of the first kind that matches anywhere in it. */
static const struct {
    const char *pattern;
    line_taker *take;
} line_kinds[] = {
    {ESP_IDF_RECORD_PATTERN "\\s+CPU\\s+\\d\\s+ccount\\s+0x[0-9a-f]{8}"
                            "(?:\\s+caller\\s*((?:0x[0-9a-f]{1,8}:?)*))?(\\s+freed\\b)?",
     take_record},
    {"\\d\\s+bytes\\s+\\(@|\\ballocated\\s+CPU\\s+\\d", take_damaged},
    {"\\bfreed\\s+by\\s+0x", take_freed},
    {"(?:\\b(0x[0-9a-f]{8}):|\\(inlined\\s+by\\))\\s+(\\S.*?)\\s+(?:at|in(?=\\s+ROM))\\s+"
     "(.*?)(?::(\\d{1,9})\\b.*)?$",
     take_decoded},
    {ESP_IDF_HEADING_PATTERN, take_heading},
    {"\\bbytes\\s+(?:alive|('leaked'))\\s+in\\s+trace", take_summary},
    {"\\btotal\\s+allocations:?\\s+(\\d+)", take_total},
    {"\\(NB:.*(?:(has\\s+overflowed)|traced\\s+while\\s+dumping)", take_remark}};

static bool read_line(esp_parser *parser, GRegex *const *patterns, const char *line, failure *why)
{
    for (size_t kind = 0; kind < COUNT_OF(line_kinds); kind++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(patterns[kind], line, 0, &match)) {
            g_auto(GStrv) groups = g_match_info_fetch_all(match);
            const size_t count = g_strv_length(groups);
            char nothing[] = "";
            char *fields[FIELDS_MAX];
            for (size_t i = 0; i < FIELDS_MAX; i++) {
                fields[i] = i < count ? groups[i] : nothing;
            }
            return line_kinds[kind].take(parser, fields, why);
        }
    }
    return true;
}

static bool read_lines(esp_parser *parser, failure *why)
{
    import_job *job = parser->job;
    GRegex *patterns[COUNT_OF(line_kinds)];
    for (size_t kind = 0; kind < COUNT_OF(line_kinds); kind++) {
        patterns[kind] = import_pattern(line_kinds[kind].pattern);
    }
    bool understood = true;
    while (understood && job->line && !parser->ended) {
        understood = read_line(parser, patterns, job->line, why) &&
                     (parser->ended || import_advance(job, why));
    }
    for (size_t kind = 0; kind < COUNT_OF(line_kinds); kind++) {
        g_regex_unref(patterns[kind]);
    }
    return understood &&
           (parser->records > 0 || fail(why, "it has no record of an ESP-IDF heap trace dump"));
}

static void note_gaps(const esp_parser *parser)
{
    import_job *job = parser->job;
    const uint64_t made = MAX(parser->promised, parser->is_of_leaks ? 0 : parser->allocations);
    job->header.gaps |= 1U << GAP_EARLIER_BLOCKS;
    job->header.gaps |= 1U << (parser->is_of_leaks ? GAP_FREED_BLOCKS : GAP_FREE_TIMES);
    if (parser->ended) {
        import_warn(job, "line %" PRIu64 ": another dump starts; only the first is imported",
                    job->lines.number);
    }
    if (!parser->has_summary || parser->allocations < parser->records) {
        import_cut_short(job, "the dump lacks its summary");
        return;
    }
    if (parser->has_overflowed) {
        import_warn(job, "the trace buffer overflowed; give heap_trace_init_standalone() more "
                         "records");
    }
    if (parser->was_running) {
        import_warn(job, "tracing went on during the dump; call heap_trace_stop() first");
    }
    if (parser->damaged_line > 0) {
        import_warn(
            job, "line %" PRIu64 ": a record is damaged, perhaps by other output, and is left out",
            parser->damaged_line);
    }
    if (parser->records < made) {
        import_warn(job, "the log has %" PRIu64 " of %" PRIu64 " records", parser->records, made);
    }
    if (parser->has_overflowed || parser->was_running || parser->damaged_line > 0 ||
        parser->records < made) {
        job->header.gaps |= 1U << GAP_LOST_RECORDS;
    }
}

bool import_esp_idf(import_job *job, failure *why)
{
    g_autoptr(GTree) live = esp_blocks_new();
    g_autoptr(GHashTable) callers = address_table_new(g_free, free_caller);
    esp_parser parser = {job, live, .callers = callers};
    import_malloc_start(job, "ESP-IDF heap trace");
    job->header.pointer_size = POINTER_SIZE;
    if (!read_lines(&parser, why) || !write_record(&parser, why) ||
        !esp_blocks_finish(live, job, why)) {
        return false;
    }
    note_gaps(&parser);
    return true;
}
