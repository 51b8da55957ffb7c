/* Words: cut from a line, quoted for a shell, and matched when users mistype them. */
#ifndef ZONEKIT_SUPPORT_TEXT_H
#define ZONEKIT_SUPPORT_TEXT_H

#include <ctype.h>
#include <stddef.h>

#include "common/support/error.h"
#include "common/support/printable.h"

/* Quotes `word` for a shell, unless it has only letters, digits and `plain_marks`. To be freed. */
char *shell_quote(const char *word, const char *plain_marks);

/* A path as one printable word of a command that the user may paste into a shell. To be freed. */
char *shell_word(const char *path);

static inline char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return (char *)text;
}

/* Cuts white space from both ends, in place. */
char *trim(char *text);

/* Cuts the next word out of `*cursor`, in place, and moves past it. NULL if there is none. */
char *next_word(char **cursor);

/* A symbol's name in the source, interned: GCC numbers a function's statics, and all under LTO. */
const char *symbol_stem(const char *symbol);

/* The closest of `words`, ignoring letter case; NULL if none is close. */
const char *nearest_word(const char *word, const char *const *words, size_t count);

/* Finds `word` in `words`, in any letter case and with '-' for '_'. Otherwise fails with
 * "unknown <what> 'word'; did you mean 'nearest'?", or with the choices if none is close. */
bool choose_word(const char *what, const char *word, const char *const *words, size_t count,
                 size_t *index, failure *why);

#endif
