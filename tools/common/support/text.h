/* Users' text on its way to a terminal, and words that users mistype. */
#ifndef ZONEKIT_SUPPORT_TEXT_H
#define ZONEKIT_SUPPORT_TEXT_H

#include <stddef.h>

#include "common/support/error.h"

typedef struct printable_text {
    char text[1024];
} printable_text;

/* Valid UTF-8 in which control characters and stray bytes have become \xNN, cut with "..." if too
 * long. Use as printf("%s", printable(name).text); also before giving text to Jansson.
 * report_failure() does this itself. */
printable_text printable(const char *text);

/* A path as one printable word of a command that the user may paste into a shell. To be freed. */
char *shell_word(const char *path);

/* Cuts white space from both ends, in place. */
char *trim(char *text);

/* Cuts the next word out of `*cursor`, in place, and moves past it. NULL if there is none. */
char *next_word(char **cursor);

/* The closest of `words`, ignoring letter case; NULL if none is close. */
const char *nearest_word(const char *word, const char *const *words, size_t count);

/* Finds `word` in `words`, in any letter case and with '-' for '_'. Otherwise fails with
 * "unknown <what> 'word'; did you mean 'nearest'?", or with the choices if none is close. */
bool choose_word(const char *what, const char *word, const char *const *words, size_t count,
                 size_t *index, failure *why);

#endif
