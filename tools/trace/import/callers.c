#include "trace/import/callers.h"

#include <fnmatch.h>
#include <string.h>

#include "common/support/paths.h"

char *site_text(source_place place)
{
    return place.file == NULL
               ? g_strdup(place.function)
               : format_text("%s (%s:%d)", place.function, path_base_name(place.file), place.line);
}

bool symbol_matches(const char *symbol, const char *pattern)
{
    g_autofree char *name = g_strndup(symbol, strcspn(symbol, "."));
    return fnmatch(pattern, name, 0) == 0;
}

/* "malloc" stands for that, "xmalloc", "my_malloc", "my_xmalloc" and "myMalloc". */
static bool is_named_after(const char *function, const char *word)
{
    static const char *const starts[] = {"", "?", "*_", "*_?"};
    g_autofree char *capital = format_text("*%c%s", g_ascii_toupper(*word), word + 1);
    bool matches = symbol_matches(function, capital);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        g_autofree char *pattern = format_text("%s%s", starts[i], word);
        matches = matches || symbol_matches(function, pattern);
    }
    return matches;
}

/* "void std::vector<int>::push_back(int)" becomes "std::vector::push_back". To be freed. */
static char *qualified_name(const char *function)
{
    GString *name = g_string_new("");
    size_t depth = 0;
    for (const char *at = function; *at != '\0' && (*at != '(' || depth > 0); at++) {
        if (*at == '<') {
            depth++;
        } else if (depth > 0) {
            depth -= *at == '>';
        } else if (*at == ' ' && !g_str_has_suffix(name->str, "operator")) {
            g_string_truncate(name, 0);
        } else {
            g_string_append_c(name, *at);
        }
    }
    return g_string_free(name, false);
}

bool is_wrapper(const char *function, const word_list *given)
{
    static const char *const words[] = {"malloc", "calloc",   "realloc",
                                        "strdup", "memalign", "aligned_alloc"};
    static const char *const usual[] = {/* C++'s `new` and its library, and our adapters'. */
                                        "_Zn[wa][jm]*", "operator new*", "__gnu_cxx::*", "std::*",
                                        "dropin_*", "libc_allocate*", "libc_resize",
                                        /* ESP-IDF's and newlib's. */
                                        "*heap_caps_*alloc*", "_*alloc_r", "_strdup_r",
                                        /* DOOM's. */
                                        "M_StringDuplicate", "M_StringJoin", "W_CacheLumpN*",
                                        "W_LockLumpNum",
                                        /* Lua's. */
                                        "l_alloc", "luaM_*", "luaC_newobj*"};
    g_autofree char *name = qualified_name(function);
    bool wraps = false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        wraps = wraps || is_named_after(name, words[i]);
    }
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        wraps = wraps || symbol_matches(name, usual[i]);
    }
    for (size_t i = 0; i < given->count; i++) {
        const char *pattern = given->items[i];
        const bool excludes = *pattern == '!';
        if (symbol_matches(function, pattern + excludes) ||
            symbol_matches(name, pattern + excludes)) {
            wraps = !excludes;
        }
    }
    return wraps;
}
