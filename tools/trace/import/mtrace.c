/* Logs of glibc's mtrace(): "[@ CALLER] + ADDRESS SIZE", "- ADDRESS", "< OLD" then "> NEW SIZE",
 * and "! ADDRESS SIZE" for a realloc() that failed. */
#include <string.h>

#include "common/support/text.h"
#include "trace/import/job.h"

/* Parent and child share the file, and each writes its own copy of the buffer, 512 bytes at a time.
 * Nothing says whose a line is. */
#define FORK_ADVICE "heaptrack records a program that forks"

typedef struct mtrace_parser {
    import_job *job;
    GHashTable *freed; /* the first addresses freed, to tell a double free from an older block's */
    GHashTable *sites; /* by caller */
    uint64_t moving_from;
    bool is_moving;
    bool has_wide_addresses;
    bool started, ended;
    bool is_cut;
} mtrace_parser;

/* Whether the log has told of this block, live or not. If not, it is from before the log. */
static bool is_known(const mtrace_parser *parser, uint64_t address)
{
    const bool known = converter_has_block(parser->job->calls, address) ||
                       g_hash_table_contains(parser->freed, &address);
    if (!known && address != 0) {
        parser->job->header.gaps |= 1U << GAP_EARLIER_BLOCKS;
    }
    return known;
}

static void remember_freed(mtrace_parser *parser, uint64_t address)
{
    if (g_hash_table_size(parser->freed) < TRACE_ID_MAX &&
        !g_hash_table_contains(parser->freed, &address)) {
        g_hash_table_add(parser->freed, g_memdup2(&address, sizeof address));
    }
}

/* A caller ends with "[ADDRESS]", and may have spaces in its path. */
static const char *take_caller(char **cursor)
{
    char *end = **cursor == '@' ? strrchr(*cursor, ']') : NULL;
    if (!end || end[1] == '\0') {
        return NULL;
    }
    char *caller = *cursor + 1;
    end[1] = '\0';
    *cursor = end + 2;
    return trim(caller);
}

/* "MODULE:[ADDRESS]" or "MODULE:(SYMBOL+OFFSET)[ADDRESS]" */
static char *name_caller(import_job *job, const char *caller)
{
    const char *address = strrchr(caller, '[');
    if (!address || address == caller) {
        return g_strdup(caller);
    }
    const char *colon = g_strrstr_len(caller, address - caller, ":");
    g_autofree char *module = g_strndup(caller, colon ? (size_t)(colon - caller) : 0);
    const source_place place = import_find_caller(job, module, strtoull(address + 1, NULL, 16));
    return place.function ? site_text(place) : g_strdup(caller);
}

static const char *site_of(mtrace_parser *parser, const char *caller)
{
    if (!caller || !parser->job->options->find_caller) {
        return caller;
    }
    char *site = g_hash_table_lookup(parser->sites, caller);
    if (!site) {
        site = name_caller(parser->job, caller);
        g_hash_table_insert(parser->sites, g_strdup(caller), site);
    }
    return site;
}

static bool take_address(char **cursor, uint64_t *address, failure *why)
{
    return take_word(cursor, "(nil)") ||
           take_number(cursor, "the address", UINT64_MAX, address, why);
}

/* Blocks from before the log began are unknown: freeing one is left out, and resizing allocates. */
static bool apply(mtrace_parser *parser, char operation, heap_call call, failure *why)
{
    if (parser->is_moving != (operation == '>')) {
        return fail(why, "'<' and '>' must come as a pair");
    }
    parser->is_moving = operation == '<';
    if (operation == '<') {
        parser->moving_from = call.block;
        return true;
    }
    if (operation == '-') {
        if (!is_known(parser, call.block)) {
            return true;
        }
        call.kind = ZONE_CALL_FREE;
        remember_freed(parser, call.block);
        return import_malloc_call(parser->job, call, why);
    }
    parser->has_wide_addresses |= call.block > UINT32_MAX;
    call.previous = operation == '>' ? parser->moving_from : operation == '!' ? call.block : 0;
    call.block = operation == '!' ? 0 : call.block;
    call.kind = ZONE_CALL_ALLOC;
    if (call.previous != 0 && is_known(parser, call.previous)) {
        call.kind = ZONE_CALL_REALLOC;
        remember_freed(parser, call.previous);
    }
    return import_malloc_call(parser->job, call, why);
}

static bool read_call(mtrace_parser *parser, char *cursor, failure *why)
{
    heap_call call = {.site = site_of(parser, take_caller(&cursor))};
    const char *operation = next_word(&cursor);
    if (!operation || strlen(operation) != 1 || !strchr("+-<>!", *operation)) {
        return fail(why, "expected one of mtrace's operations: +, -, <, > or !");
    }
    return take_address(&cursor, &call.block, why) &&
           (strchr("-<", *operation) ||
            take_number(&cursor, "the size", UINT64_MAX, &call.size, why)) &&
           take_end(&cursor, why) && apply(parser, *operation, call, why);
}

static bool ends_with_start_mark(const char *line)
{
    static const char mark[] = "= Start";
    const size_t length = strlen(line);
    return length >= strlen(mark) && strcasecmp(line + length - strlen(mark), mark) == 0;
}

static bool suspect_fork(failure *why)
{
    return fail(why, "%s; if the program forks, two processes wrote this log, and " FORK_ADVICE,
                why->text);
}

static bool read_line(mtrace_parser *parser, char *line, failure *why)
{
    if (*line == '#') {
        return true;
    }
    if (parser->ended || (parser->started && ends_with_start_mark(line))) {
        return fail(why,
                    "%s: the program forks, and the calls of its processes cannot be told "
                    "apart; " FORK_ADVICE,
                    parser->ended ? "the log goes on after '= End'" : "a second '= Start'");
    }
    parser->started = true;
    if (*line == '=') {
        line++;
        parser->ended = take_word(&line, "End");
        return true;
    }
    /* A program need not call muntrace(), so only a broken line or pair shows a cut. */
    parser->is_cut = !parser->job->lines.terminated;
    return parser->is_cut || read_call(parser, line, why) || suspect_fork(why);
}

bool import_mtrace(import_job *job, failure *why)
{
    g_autoptr(GHashTable) freed = address_table_new(g_free, NULL);
    g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    mtrace_parser parser = {job, freed, .sites = sites};
    import_malloc_start(job, "glibc mtrace log");
    while (job->line) {
        if (!read_line(&parser, job->line, why)) {
            return false;
        }
        if (!import_advance(job, why)) {
            return suspect_fork(why); /* a child that runs mtrace() anew leaves a hole of NULs */
        }
    }
    if (parser.is_cut || parser.is_moving) {
        import_cut_short(job, "the log ends inside a call");
    }
    if (parser.has_wide_addresses) {
        import_warn_of_64_bits(job);
    }
    return true;
}
