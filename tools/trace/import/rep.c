/* The malloc lab's .rep files, as its drivers read them: a header of numbers, then "a ID SIZE",
 * "r ID SIZE" and "f ID". */
#include <inttypes.h>

#include "common/support/text.h"
#include "trace/import/job.h"

/* The counts of ids and operations. A long header has another number on each side of them, whose
 * meaning differs between drivers. */
enum { SHORT_HEADER = 2, LONG_HEADER = 4 };
enum { ALLOCATE, REALLOCATE, FREE };

typedef struct rep_parser {
    import_job *job;
    uint64_t id_count, promised, operations;
    GHashTable *emptied; /* the blocks that realloc() to no bytes has made NULL */
    uint64_t size;       /* of the latest request */
    bool has_size;
    uint64_t sizes_left_out;
} rep_parser;

static bool read_header(rep_parser *parser, failure *why)
{
    import_job *job = parser->job;
    uint64_t numbers[LONG_HEADER];
    size_t count = 0;
    while (job->line && !g_ascii_isalpha(*job->line)) {
        for (char *cursor = job->line; has_word(cursor); count++) {
            if (count == LONG_HEADER) {
                return fail(why, "a .rep header has two or four numbers, but this has more");
            }
            if (!take_number(&cursor, "the .rep header", INT64_MAX, &numbers[count], why)) {
                return false;
            }
        }
        if (!import_advance(job, why)) {
            return false;
        }
    }
    if (count != SHORT_HEADER && count != LONG_HEADER) {
        return fail(why, "a .rep header has two or four numbers, but this has %zu", count);
    }
    const uint64_t *counts = count == LONG_HEADER ? numbers + 1 : numbers;
    parser->id_count = counts[0];
    parser->promised = counts[1];
    return true;
}

/* Where there is none, a driver's fscanf() leaves the size before, and the lab's alaska.rep has
 * thousands of such lines. */
static bool take_size(rep_parser *parser, char **cursor, failure *why)
{
    if (parser->has_size && !has_word(*cursor)) {
        parser->sizes_left_out++;
        return true;
    }
    parser->has_size = true;
    return take_number(cursor, "the size", TRACE_SIZE_MAX, &parser->size, why);
}

static bool apply(rep_parser *parser, size_t operation, uint64_t id, failure *why)
{
    const uint64_t block = id + 1; /* 0 would stand for a failure */
    const bool live = converter_has_block(parser->job->calls, block);
    const bool was_emptied = g_hash_table_remove(parser->emptied, &block);
    const bool empties = operation == REALLOCATE && parser->size == 0;
    if (operation == ALLOCATE && live) {
        return fail(why, "id %" PRIu64 " is allocated while still in use", id);
    }
    if (operation == FREE && !live && !was_emptied) {
        return fail(why, "id %" PRIu64 " was never allocated, or has already been freed", id);
    }
    if (empties || (operation == FREE && was_emptied)) {
        g_hash_table_add(parser->emptied, g_memdup2(&block, sizeof block));
    }
    const bool frees = operation == FREE || empties;
    const heap_call call = {frees  ? ZONE_CALL_FREE
                            : live ? ZONE_CALL_REALLOC
                                   : ZONE_CALL_ALLOC,
                            block, block, .size = parser->size};
    return (frees && !live) || import_malloc_call(parser->job, call, why);
}

static bool read_operation(rep_parser *parser, char *cursor, failure *why)
{
    static const char *const letters[] = {"a", "r", "f"};
    size_t operation = 0;
    uint64_t id = 0;
    parser->operations++;
    if (!choose_word("operation", next_word(&cursor), letters, COUNT_OF(letters), &operation,
                     why)) {
        return false;
    }
    if (operation == FREE && take_word(&cursor, "-1")) { /* free(NULL) */
        return take_end(&cursor, why);
    }
    return take_number(&cursor, "the id", INT64_MAX, &id, why) &&
           (operation == FREE || take_size(parser, &cursor, why)) && take_end(&cursor, why) &&
           (id < parser->id_count ||
            fail(why, "id %" PRIu64 " is not below the header's count of %" PRIu64, id,
                 parser->id_count)) &&
           apply(parser, operation, id, why);
}

static bool read_operations(rep_parser *parser, failure *why)
{
    import_job *job = parser->job;
    while (job->line && (parser->operations < parser->promised || *job->line == '#')) {
        if ((*job->line != '#' && !read_operation(parser, job->line, why)) ||
            !import_advance(job, why)) {
            return false;
        }
    }
    if (job->line) {
        import_warn(job,
                    "line %" PRIu64 ": the header promises %" PRIu64
                    " operations, so the rest is left out, as the lab's drivers do",
                    job->lines.number, parser->promised);
    }
    if (parser->sizes_left_out > 0) {
        import_warn(job,
                    "requests without a size: %" PRIu64
                    "; each takes that of the one before, as in the lab's drivers",
                    parser->sizes_left_out);
    }
    return parser->operations == parser->promised ||
           fail(why, "the header promises %" PRIu64 " operations, but the file has %" PRIu64,
                parser->promised, parser->operations);
}

bool import_rep(import_job *job, failure *why)
{
    g_autoptr(GHashTable) emptied = address_table_new(g_free, NULL);
    rep_parser parser = {job, .emptied = emptied};
    import_malloc_start(job, "malloc-lab workload");
    return read_header(&parser, why) && read_operations(&parser, why);
}
