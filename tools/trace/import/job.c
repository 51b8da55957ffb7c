#include "trace/import/job.h"

#include "common/support/text.h"
#include "common/support/units.h"

bool import_advance(import_job *job, failure *why)
{
    line_status status;
    while ((status = line_read(&job->lines, &job->line, why)) == LINE_READ && !*job->line) {
    }
    if (status != LINE_READ) {
        job->line = NULL;
    }
    return status != LINE_FAILED;
}

bool import_malloc_call(import_job *job, heap_call call, failure *why)
{
    static const heap_call end_of_frame = {.kind = ZONE_CALL_UPKEEP};
    call.tag = ZONE_TAG_STATIC;
    return converter_call(job->calls, &call, why) &&
           (++job->call_count % job->calls_per_frame != 0 ||
            converter_call(job->calls, &end_of_frame, why));
}

bool take_number(char **cursor, const char *what, uint64_t limit, uint64_t *number, failure *why)
{
    const char *word = next_word(cursor);
    if (!word) {
        return fail(why, "%s is missing", what);
    }
    return parse_count(word, limit, number, why) || fail_within(why, "%s", what);
}

bool take_end(char **cursor, failure *why)
{
    const char *word = next_word(cursor);
    return !word || *word == '#' || fail(why, "unexpected '%s'", word);
}
