/* How a caller becomes a call site, in recordings and imports alike. */
#ifndef ZONEKIT_IMPORT_CALLERS_H
#define ZONEKIT_IMPORT_CALLERS_H

#include "common/support/options.h"

/* `file` may be NULL. */
typedef struct source_place {
    const char *function, *file;
    int line;
} source_place;

/* "function (file.c:line)", or only the function. To be freed. */
char *site_text(source_place place);

/* Whether a symbol's name is that of the function, or of a copy that the compiler has made of it.
 */
bool symbol_matches(const char *symbol, const char *pattern);

/* Whether the function allocates for its caller, whose line is then the call site. `given` are
 * patterns, as a shell has them, besides the usual ones, or after a '!' to take from them. */
bool is_wrapper(const char *function, const word_list *given);

#endif
