#include "common/support/printable.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

static bool is_harmless(ucs4_t character)
{
    return !uc_is_cntrl(character) && !uc_is_property_bidi_control(character);
}

printable_text printable(const char *text)
{
    printable_text out;
    const size_t room = sizeof out.text - sizeof "\\xNN...";
    size_t length = 0;
    while (*text && length < room) {
        ucs4_t character = 0;
        const int size = u8_strmbtouc(&character, (const uint8_t *)text);
        if (size > 0 && is_harmless(character)) {
            memcpy(out.text + length, text, (size_t)size);
            length += (size_t)size;
            text += size;
        } else {
            length += (size_t)sprintf(out.text + length, "\\x%02X", (unsigned char)*text++);
        }
    }
    snprintf(out.text + length, sizeof out.text - length, "%s", *text ? "..." : "");
    return out;
}

printable_text printable_format(const char *format, ...)
{
    printable_text raw;
    FORMAT_ARGUMENTS(raw.text, sizeof raw.text, format);
    return printable(raw.text);
}

void append_text(printable_text *line, const char *format, ...)
{
    const size_t used = strlen(line->text);
    FORMAT_ARGUMENTS(line->text + used, sizeof line->text - used, format);
}
