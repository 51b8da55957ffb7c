#include "trace/import/job.h"

#include <string.h>

#include "common/support/text.h"
#include "common/support/units.h"
#include "zonekit/capture.h"

bool import_advance(import_job *job, failure *why)
{
    line_status status;
    while ((status = line_read(&job->lines, &job->line, why)) == LINE_READ && !*job->line) {
    }
    if (status != LINE_READ) {
        job->line = NULL;
    } else if (job->lines.noisy && strstr(job->line, CAPTURE_MARKER)) {
        job->has_seen_capture = true;
    }
    return status != LINE_FAILED;
}

void import_warn(import_job *job, const char *format, ...)
{
    failure warning;
    FORMAT_ARGUMENTS(warning.text, sizeof warning.text, format);
    g_string_append_printf(job->warnings, "%s\n", warning.text);
}

void import_warn_of_64_bits(import_job *job)
{
    import_warn(job, "the log is of a 64-bit program, whose structures may be smaller on a 32-bit "
                     "board");
}

void import_cut_short(import_job *job, const char *cause)
{
    job->header.incomplete = true;
    import_warn(job, "%s, so the trace is marked incomplete", cause);
}

source_place import_find_caller(import_job *job, const char *module, uint64_t address)
{
    const import_options *options = job->options;
    const source_place place = options->find_caller
                                   ? options->find_caller(options->context, module, address)
                                   : (source_place){0};
    job->callers_found += place.function != NULL;
    return place;
}

GRegex *import_pattern(const char *pattern)
{
    return must_have(
        g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
}

void import_malloc_start(import_job *job, const char *program)
{
    snprintf(job->header.program, sizeof job->header.program, "%s", program);
    job->header.malloc_only = true;
    job->header.frame_calls = job->options->calls_per_frame;
}

bool import_malloc_call(import_job *job, heap_call call, failure *why)
{
    call.tag = ZONE_TAG_STATIC;
    return converter_call(job->calls, &call, why) &&
           (++job->call_count % job->header.frame_calls != 0 ||
            converter_make_up_frame(job->calls, why));
}

bool has_word(const char *cursor)
{
    cursor = skip_space(cursor);
    return *cursor != '\0' && *cursor != '#';
}

bool take_word(char **cursor, const char *word)
{
    char *start = skip_space(*cursor);
    const size_t length = strlen(word);
    if (strncasecmp(start, word, length) != 0 ||
        (start[length] != '\0' && !g_ascii_isspace(start[length]))) {
        return false;
    }
    *cursor = start + length;
    return true;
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
