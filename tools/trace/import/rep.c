/* The malloc lab's .rep files: four numbers, then "a ID SIZE", "r ID SIZE" and "f ID". */
#include <inttypes.h>

#include "common/support/memory.h"
#include "common/support/text.h"
#include "trace/import/job.h"

enum { HEAP_SIZE, ID_COUNT, OPERATION_COUNT, WEIGHT, HEADER_LINES };
enum { ALLOCATE, REALLOCATE, FREE };

static bool read_header(import_job *job, uint64_t header[HEADER_LINES], failure *why)
{
    static const char *const meanings[] = {
        "the .rep header's heap size", "the .rep header's count of ids",
        "the .rep header's count of operations", "the .rep header's weight"};
    for (size_t i = 0; i < HEADER_LINES; i++) {
        char *cursor = job->line;
        if (!cursor) {
            return fail(why, "the file ends before %s", meanings[i]);
        }
        if (!take_number(&cursor, meanings[i], INT64_MAX, &header[i], why) ||
            !take_end(&cursor, why) || !import_advance(job, why)) {
            return false;
        }
    }
    return true;
}

static bool read_operation(import_job *job, uint64_t id_count, failure *why)
{
    static const char *const letters[] = {"a", "r", "f"};
    char *cursor = job->line;
    size_t operation = 0;
    uint64_t id = 0;
    heap_call call = {0};
    if (!choose_word("operation", next_word(&cursor), letters, COUNT_OF(letters), &operation,
                     why) ||
        !take_number(&cursor, "the id", INT64_MAX, &id, why) ||
        (operation != FREE && !take_number(&cursor, "the size", TRACE_SIZE_MAX, &call.size, why)) ||
        !take_end(&cursor, why)) {
        return false;
    }
    if (id >= id_count) {
        return fail(why, "id %" PRIu64 " is not below the header's count of %" PRIu64, id,
                    id_count);
    }
    call.block = call.previous = id + 1; /* 0 would stand for a failure */
    const bool live = converter_has_block(job->calls, call.block);
    if (operation == ALLOCATE && live) {
        return fail(why, "id %" PRIu64 " is allocated while still in use", id);
    }
    if (operation == FREE && !live) {
        return fail(why, "id %" PRIu64 " was never allocated, or has already been freed", id);
    }
    call.kind = operation == FREE ? ZONE_CALL_FREE : live ? ZONE_CALL_REALLOC : ZONE_CALL_ALLOC;
    return import_malloc_call(job, call, why);
}

bool import_rep(import_job *job, failure *why)
{
    uint64_t header[HEADER_LINES] = {0};
    if (!read_header(job, header, why)) {
        return false;
    }
    snprintf(job->header.program, sizeof job->header.program, "malloc-lab workload");
    while (job->line) {
        if ((*job->line != '#' && !read_operation(job, header[ID_COUNT], why)) ||
            !import_advance(job, why)) {
            return false;
        }
    }
    return job->call_count == header[OPERATION_COUNT] ||
           fail(why, "the header promises %" PRIu64 " operations, but the file has %" PRIu64,
                header[OPERATION_COUNT], job->call_count);
}
