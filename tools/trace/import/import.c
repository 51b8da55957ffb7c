#include "trace/import/import.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "common/support/units.h"
#include "trace/import/job.h"
#include "trace/import/text_form.h"
#include "trace/import/unpack.h"
#include "trace/section.h"

const char *const import_format_names[IMPORT_DETECT] = {"text",   "capture", "rep",
                                                        "mtrace", "esp-idf", "heaptrack"};
static bool (*const readers[])(import_job *job, failure *why) = {
    import_text, import_capture, import_rep, import_mtrace, import_esp_idf, import_heaptrack};

/* IMPORT_DETECT for what can only be a console log, which may start with anything. */
static import_format format_of_first_line(const char *line)
{
    static const char *const patterns[IMPORT_DETECT] = {[IMPORT_TEXT] = ("^" TEXT_FORM_SIGNATURE),
                                                        [IMPORT_REP] = "^[0-9\\s]+$",
                                                        [IMPORT_MTRACE] = "^=\\s+Start$",
                                                        [IMPORT_HEAPTRACK] =
                                                            "^v(\\s+[0-9a-f]+){1,2}$"};
    import_format format = 0;
    while (format < IMPORT_DETECT &&
           !(patterns[format] &&
             g_regex_match_simple(patterns[format], line, G_REGEX_CASELESS | G_REGEX_RAW, 0))) {
        format++;
    }
    return format;
}

/* Moves to the first line of a capture or a dump. IMPORT_DETECT on failure. */
static import_format search_console_log(import_job *job, failure *why)
{
    g_autoptr(GRegex) dump_start = import_pattern(ESP_IDF_START_PATTERN);
    while (job->line) {
        if (job->has_seen_capture) {
            return IMPORT_CAPTURE;
        }
        if (g_regex_match(dump_start, job->line, 0, NULL)) {
            return IMPORT_ESP_IDF;
        }
        if (!import_advance(job, why)) {
            return IMPORT_DETECT;
        }
    }
    fail(why, "not the text form of a trace, a .rep file, an mtrace log or heaptrack's data, and "
              "no capture or ESP-IDF heap trace dump starts in it");
    return IMPORT_DETECT;
}

/* A console's log may hold both, and the capture is the better record. */
static bool lacks_capture(import_job *job, failure *why)
{
    while (job->line) {
        if (!import_advance(job, why)) {
            return false;
        }
    }
    return !job->has_seen_capture ||
           fail(why, "the log has both an ESP-IDF heap trace dump and a capture: choose one with "
                     "--format capture or --format esp-idf");
}

static bool read_input(import_job *job, failure *why)
{
    job->lines.noisy = true;
    do {
        if (!import_advance(job, why)) {
            return false;
        }
    } while (job->line && *job->line == '#');
    if (!job->line) {
        return fail(why, "there is nothing to import");
    }
    if (strcmp(job->line, TRACE_SIGNATURE_LINE) == 0) {
        return fail(why, "this is already a trace");
    }
    import_format format = job->options->format;
    format = format == IMPORT_DETECT ? format_of_first_line(job->line) : format;
    format = format == IMPORT_DETECT ? search_console_log(job, why) : format;
    if (format == IMPORT_DETECT) {
        return false;
    }
    job->lines.noisy = format == IMPORT_CAPTURE || format == IMPORT_ESP_IDF;
    if (!readers[format](job, why)) {
        return job->line ? fail_at_line(&job->lines, why) : false;
    }
    if (format == IMPORT_ESP_IDF && job->options->format == IMPORT_DETECT &&
        !lacks_capture(job, why)) {
        return false;
    }
    return converter_finish(job->calls, why) && trace_writer_finish(job->writer, why);
}

static void warn_of_history(import_job *job)
{
    for (history_gap gap = 0; gap < GAPS; gap++) {
        if (has_gap(job->header.gaps, gap)) {
            import_warn(job, "the log lacks %s: %s", gap_wordings[gap].missing,
                        gap_wordings[gap].effect);
        }
    }
    const uint64_t refusals = converter_refusals(job->calls);
    if (refusals > 0) {
        import_warn(job,
                    "requests that were refused, after which the program went on: %s; a "
                    "replay need not grant them",
                    format_count(refusals).text);
    }
    const uint64_t demanded = converter_fatal_refusal(job->calls);
    if (demanded > 0) {
        import_warn(job,
                    "the log ends soon after a request of %s bytes failed, so every budget must "
                    "grant that request",
                    format_count(demanded).text);
    }
    if (job->options->find_caller && job->callers_found == 0) {
        import_warn(job, "--elf names no caller: the log has none in that file, or it is stripped");
    }
}

/* Only the header differs, so the sections after `events_start` are copied as they are. */
static bool write_with_header(FILE *draft, long events_start, const trace_header *header,
                              FILE *trace, failure *why)
{
    if (fseek(draft, events_start, SEEK_SET) != 0) {
        return fail(why, "cannot write a temporary file: %s", strerror(errno));
    }
    trace_writer *writer = trace_writer_open(trace, header, why);
    if (!writer) {
        return false;
    }
    trace_writer_free(writer);
    char bytes[BUFSIZ];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, draft)) > 0;) {
        if (fwrite(bytes, 1, count, trace) != count) {
            return fail(why, "cannot write the trace: %s", strerror(errno));
        }
    }
    return !ferror(draft) || fail(why, "cannot read a temporary file: %s", strerror(errno));
}

/* The header depends on how the input ends, so the events go to a draft first. */
bool import_trace(FILE *input, FILE *trace, const import_options *options, GString *warnings,
                  failure *why)
{
    static const trace_header permissive = {.has_accesses = true, .has_lines = true};
    g_autoptr(FILE) draft = tmpfile();
    if (!draft) {
        return fail(why, "cannot make a temporary file: %s", strerror(errno));
    }
    packing packed;
    FILE *content = unpack_open(input, &packed);
    import_job job = {options, .lines = {.file = content}, .warnings = warnings};
    snprintf(job.header.description, sizeof job.header.description, "%s", options->label);
    job.writer = trace_writer_open(draft, &permissive, why);
    job.calls = converter_open(job.writer);
    const long events_start = ftell(draft);
    bool understood = job.writer && read_input(&job, why);
    fclose(content);
    if (packed.state == PACKING_DAMAGED) {
        understood = fail(why, "%s", packed.damage.text);
    } else if (packed.state == PACKING_CUT_SHORT && understood) {
        import_cut_short(&job, packed.damage.text);
    } else if (packed.state == PACKING_CUT_SHORT) {
        fail_within(why, "%s", packed.damage.text);
    }
    warn_of_history(&job);
    converter_free(job.calls);
    trace_writer_free(job.writer);
    return understood && write_with_header(draft, events_start, &job.header, trace, why);
}
