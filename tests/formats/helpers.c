#include "helpers.h"

#include <stdlib.h>
#include <string.h>

#include "trace/import/text_form.h"

FILE *open_text(const char *text)
{
    return must_have(fmemopen((void *)text, strlen(text), "r"));
}

FILE *collect_into(bytes *target)
{
    return must_have(open_memstream(&target->data, &target->size));
}

bytes read_file(const char *path)
{
    bytes content = {0};
    FILE *copy = collect_into(&content);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    for (int byte; (byte = getc(file)) != EOF;) {
        putc(byte, copy);
    }
    fclose(file);
    fclose(copy);
    return content;
}

void assert_exported_as(const char *exported, const char *path)
{
    const bytes text = read_file(path);
    char *expected = format_text("zonekit-trace 2%s", strchr(text.data, '\n'));
    assert_non_null(exported);
    assert_string_equal(exported, expected);
    free(expected);
    free(text.data);
}

void assert_mentions(const char *text, const char *part)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text ? text : "(nothing)", part);
        assert_true(false);
    }
}

char *export_bytes(bytes trace, failure *why)
{
    bytes text = {0};
    FILE *file = collect_into(&text);
    trace_reader *reader = trace_reader_adopt(fmemopen(trace.data, trace.size, "r"), "trace", why);
    const bool exported = reader && export_text(reader, file, why);
    trace_reader_free(reader);
    fclose(file);
    if (!exported) {
        free(text.data);
        return NULL;
    }
    return text.data;
}

char *convert_bytes(bytes input, failure *why)
{
    const import_options options = {IMPORT_DETECT, "input",
                                    .calls_per_frame = IMPORT_DEFAULT_CALLS_PER_FRAME};
    bytes trace = {0};
    FILE *source = must_have(fmemopen(input.data, input.size, "r"));
    FILE *target = collect_into(&trace);
    g_autoptr(GString) warnings = g_string_new("");
    const bool imported = import_trace(source, target, &options, warnings, why);
    if (imported) {
        fail(why, "%s", warnings->str);
    }
    fclose(target);
    fclose(source);
    assert_true(imported || trace.size == 0);
    char *text = imported ? export_bytes(trace, why) : NULL;
    assert_true(!imported || text);
    free(trace.data);
    return text;
}

char *convert(const char *input, failure *why)
{
    return convert_bytes((bytes){(char *)input, strlen(input)}, why);
}

char *convert_file(const char *path, failure *why)
{
    const bytes input = read_file(path);
    char *text = convert_bytes(input, why);
    free(input.data);
    return text;
}

void assert_import_refused(const char *input, const char *cause)
{
    failure why;
    char *text = convert(input, &why);
    assert_mentions(why.text, cause);
    assert_null(text);
    free(text);
}
