#include "common/support/text.h"

#include <ctype.h>
#include <string.h>

#include "common/support/memory.h"

enum { WORD_LENGTH_MAX = 64 };

char *shell_quote(const char *word, const char *plain_marks)
{
    const char *end = word;
    while (g_ascii_isalnum(*end) || (*end && strchr(plain_marks, *end))) {
        end++;
    }
    return *end || !*word || *word == '=' ? g_shell_quote(word) : g_strdup(word);
}

char *shell_word(const char *path)
{
    g_autofree char *safe =
        format_text("%s%s", *path == '-' && path[1] ? "./" : "", printable(path).text);
    return shell_quote(safe, "_-./");
}

char *trim(char *text)
{
    char *start = skip_space(text);
    char *end = start + strlen(start);
    while (end > start && isspace((unsigned char)end[-1])) {
        end--;
    }
    *end = '\0';
    return start;
}

char *next_word(char **cursor)
{
    char *word = skip_space(*cursor);
    char *end = word;
    while (*end && !isspace((unsigned char)*end)) {
        end++;
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

static int fold(char letter)
{
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

static bool same_word(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++, b++) {
    }
    return *a == *b;
}

/* Insertions, deletions, replacements and swaps of neighbours, over the words' first letters. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, WORD_LENGTH_MAX);
    const size_t columns = strnlen(b, WORD_LENGTH_MAX);
    size_t cost[WORD_LENGTH_MAX + 1][WORD_LENGTH_MAX + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                const size_t replaced = cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, replaced);
            }
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1])) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *words, size_t count)
{
    const char *nearest = NULL;
    size_t to_beat = strnlen(word, WORD_LENGTH_MAX) / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, words[i]);
        if (strlen(word) >= 3 && (strcasestr(words[i], word) || strcasestr(word, words[i]))) {
            distance = MIN(distance, 2);
        }
        if (distance < to_beat) {
            to_beat = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

bool choose_word(const char *what, const char *word, const char *const *words, size_t count,
                 size_t *index, failure *why)
{
    for (size_t i = 0; i < count; i++) {
        if (same_word(word, words[i])) {
            *index = i;
            return true;
        }
    }
    const char *nearest = nearest_word(word, words, count);
    if (nearest) {
        return fail(why, "unknown %s '%.80s'; did you mean '%s'?", what, word, nearest);
    }
    fail(why, "unknown %s '%.80s'", what, word);
    for (size_t i = 0; i < count; i++) {
        fail(why, "%s%s%s", why->text, i == 0 ? "; choose from " : ", ", words[i]);
    }
    return false;
}

const char *symbol_stem(const char *symbol)
{
    static const char private_mark[] = ".lto_priv";
    g_autofree char *stem = g_strdup(symbol);
    for (char *dot; (dot = strrchr(stem, '.')) != NULL && dot != stem && dot[1] != '\0';
         *dot = '\0') {
        if (dot[1 + strspn(dot + 1, "0123456789")] != '\0' && strcmp(dot, private_mark) != 0) {
            break;
        }
    }
    return g_intern_string(stem);
}
