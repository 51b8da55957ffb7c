#include "harness.h"

#include <stdlib.h>

#include "common/support/memory.h"
#include "trace/import/text_form.h"

FILE *open_bytes(const void *data, size_t size)
{
    return must_have(fmemopen((void *)data, size, "r"));
}

void require(bool holds, const failure *why)
{
    if (!holds) {
        report_failure(why);
        abort();
    }
}

/* `*trace` is the caller's to free, also on failure. */
static bool import_bytes(import_format format, const void *data, size_t size, char **trace,
                         size_t *trace_size, failure *why)
{
    const import_options options = {format, "input", .calls_per_frame = 3};
    g_autoptr(GString) warnings = g_string_new("");
    FILE *input = open_bytes(data, size);
    FILE *output = must_have(open_memstream(trace, trace_size));
    const bool imported = import_trace(input, output, &options, warnings, why);
    fclose(output);
    fclose(input);
    return imported;
}

bool exercise_trace(const void *data, size_t size, failure *why)
{
    char *text = NULL;
    size_t text_size = 0;
    FILE *output = must_have(open_memstream(&text, &text_size));
    trace_reader *reader = trace_reader_adopt(open_bytes(data, size), "input", why);
    const bool sound = reader && export_text(reader, output, why);
    trace_reader_free(reader);
    fclose(output);
    if (sound) {
        char *copy = NULL;
        size_t copy_size = 0;
        require(import_bytes(IMPORT_TEXT, text, text_size, &copy, &copy_size, why), why);
        free(copy);
    }
    free(text);
    return sound;
}

void exercise_import(import_format format, const void *data, size_t size)
{
    failure why;
    char *trace = NULL;
    size_t trace_size = 0;
    if (import_bytes(format, data, size, &trace, &trace_size, &why)) {
        require(exercise_trace(trace, trace_size, &why), &why);
    }
    free(trace);
}

static void set_again(void *copy, const char *key, const char *value, const provenance *from)
{
    (void)from;
    failure why;
    char *assignment = format_text("%s=%s", key, value);
    require(board_set(copy, assignment, &why), &why);
    free(assignment);
}

void exercise_board(const board *accepted)
{
    static board copy;
    copy = *accepted;
    board_visit_figures(accepted, set_again, &copy);
}
