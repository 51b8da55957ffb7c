/* Logs of glibc's mtrace(): "[@ CALLER] + ADDRESS SIZE", "- ADDRESS", "< OLD" then "> NEW SIZE",
 * and "! ADDRESS SIZE" for a realloc() that failed. */
#include <string.h>

#include "common/support/text.h"
#include "trace/import/job.h"

typedef struct mtrace_parser {
    import_job *job;
    GTree *freed; /* the first addresses freed, to tell a double free from an older block's */
    uint64_t moving_from;
    bool is_moving;
    bool has_wide_addresses;
} mtrace_parser;

/* Whether the log has told of this block, live or not. */
static bool is_known(const mtrace_parser *parser, uint64_t address)
{
    return converter_has_block(parser->job->calls, address) ||
           g_tree_lookup_node(parser->freed, &address);
}

static void remember_freed(mtrace_parser *parser, uint64_t address)
{
    if (g_tree_nnodes(parser->freed) < TRACE_ID_MAX) {
        g_tree_insert(parser->freed, g_memdup2(&address, sizeof address), NULL);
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

static bool take_address(char **cursor, uint64_t *address, failure *why)
{
    static const char null_text[] = "(nil)";
    *cursor += strspn(*cursor, " \t");
    if (strncasecmp(*cursor, null_text, strlen(null_text)) == 0) {
        *cursor += strlen(null_text);
        return true;
    }
    return take_number(cursor, "the address", UINT64_MAX, address, why);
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

static bool read_line(mtrace_parser *parser, char *cursor, failure *why)
{
    heap_call call = {.site = take_caller(&cursor)};
    const char *operation = next_word(&cursor);
    if (!operation || strlen(operation) != 1 || !strchr("+-<>!", *operation)) {
        return fail(why, "expected one of mtrace's operations: +, -, <, > or !");
    }
    return take_address(&cursor, &call.block, why) &&
           (strchr("-<", *operation) ||
            take_number(&cursor, "the size", UINT64_MAX, &call.size, why)) &&
           take_end(&cursor, why) && apply(parser, *operation, call, why);
}

/* A program need not call muntrace(), so only a broken line or pair shows that a log was cut. */
static bool read_lines(mtrace_parser *parser, failure *why)
{
    import_job *job = parser->job;
    while (job->line) {
        const bool is_call = *job->line != '=' && *job->line != '#';
        if (is_call && !job->lines.terminated) {
            job->header.incomplete = true;
        } else if (is_call && !read_line(parser, job->line, why)) {
            return false;
        }
        if (!import_advance(job, why)) {
            return false;
        }
    }
    job->header.incomplete |= parser->is_moving;
    return true;
}

bool import_mtrace(import_job *job, failure *why)
{
    mtrace_parser parser = {job, .freed = g_tree_new_full(compare_addresses, NULL, g_free, NULL)};
    snprintf(job->header.program, sizeof job->header.program, "glibc mtrace log");
    const bool understood = read_lines(&parser, why);
    g_tree_destroy(parser.freed);
    if (understood && job->header.incomplete) {
        fail(job->warning, "the log ends inside a call, so the trace is marked incomplete");
    } else if (understood && parser.has_wide_addresses) {
        fail(job->warning, "the log is of a 64-bit program, whose structures may be smaller on a "
                           "32-bit board");
    }
    return understood;
}
