#include "common/support/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/support/output.h"
#include "common/support/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

FILE *input_open(const char *path, failure *why)
{
    const bool standard = strcmp(path, "-") == 0;
    FILE *file = standard ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
    struct stat status;
    if (file && fstat(fileno(file), &status) == 0 && S_ISDIR(status.st_mode)) {
        fclose(file);
        file = NULL;
        errno = EISDIR;
    }
    if (!file) {
        fail(why, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    output_protect_input(standard ? "/dev/stdin" : path);
    return file;
}

bool input_close(FILE *file, bool succeeded, const char *path, failure *why)
{
    fclose(file);
    return succeeded || fail_within(why, "%s", path);
}

bool fail_at_line(const line_reader *reader, failure *why)
{
    return fail_within(why, "line %" PRIu64, reader->number);
}

static bool starts_as_utf16(const line_reader *reader, size_t length)
{
    return reader->number == 1 && length >= 2 &&
           (memcmp(reader->text, "\xFF\xFE", 2) == 0 || memcmp(reader->text, "\xFE\xFF", 2) == 0);
}

static bool read_rest_of_line(line_reader *reader, int next, failure *why)
{
    size_t length = 0;
    size_t consumed = 0;
    for (; next != EOF && next != '\n' && next != '\r'; next = getc_unlocked(reader->file)) {
        if (++consumed > NOISY_LINE_LENGTH_MAX) {
            return fail(why, "not text: no line break in %d bytes", NOISY_LINE_LENGTH_MAX);
        }
        if (next == '\0') {
            if (starts_as_utf16(reader, length)) {
                return fail(why, "the file is UTF-16: save it as UTF-8");
            }
            if (!reader->noisy) {
                return fail(why, "binary data where text should be");
            }
            continue;
        }
        if (length == LINE_LENGTH_MAX) {
            if (reader->cuts_long_lines) {
                continue;
            }
            if (!reader->noisy) {
                return fail(why, "longer than the limit of %d bytes", LINE_LENGTH_MAX);
            }
            length /= 2;
            memmove(reader->text, reader->text + length, length);
        }
        reader->text[length++] = (char)next;
    }
    reader->text[length] = '\0';
    reader->terminated = next != EOF;
    reader->after_return = next == '\r';
    return !ferror(reader->file) || fail(why, "%s", strerror(errno));
}

/* Terminals add colours, and web pages spaces that do not break. */
static void remove_decoration(char *text)
{
    char *kept = text += strcspn(text, "\033\xC2");
    while (*text) {
        const size_t parameters =
            text[0] == '\033' && text[1] == '[' ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (parameters > 0 && g_ascii_isalpha(text[parameters])) {
            text += parameters + 1;
        } else if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
            *kept++ = ' ';
            text += strlen(NO_BREAK_SPACE);
        } else {
            *kept++ = *text++;
        }
    }
    *kept = '\0';
}

line_status line_read(line_reader *reader, char **line, failure *why)
{
    int first = getc_unlocked(reader->file);
    if (first == '\n' && reader->after_return) {
        first = getc_unlocked(reader->file);
    }
    if (first == EOF && !ferror(reader->file)) {
        return LINE_END;
    }
    reader->number++;
    if (!read_rest_of_line(reader, first, why)) {
        fail_at_line(reader, why);
        return LINE_FAILED;
    }
    if (reader->noisy) {
        remove_decoration(reader->text);
    }
    const size_t mark = strlen(BYTE_ORDER_MARK);
    *line = trim(reader->text + (strncmp(reader->text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0));
    return LINE_READ;
}
