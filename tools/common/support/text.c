#include "common/support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "common/support/memory.h"

enum { WORD_LENGTH_MAX = 64 };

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

char *shell_word(const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    const printable_text safe = printable(path);
    const char *quote = safe.text[strspn(safe.text, plain)] != '\0' ? "'" : "";
    char *word = NULL;
    size_t length = 0;
    FILE *stream = must_have(open_memstream(&word, &length));
    fprintf(stream, "%s%s", quote, *path == '-' && path[1] ? "./" : "");
    for (const char *at = safe.text; *at; at++) {
        fputs(*at == '\'' ? "'\\''" : (char[]){*at, '\0'}, stream);
    }
    fputs(quote, stream);
    fclose(stream);
    return word;
}

char *trim(char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    text[length] = '\0';
    return text;
}

char *next_word(char **cursor)
{
    char *word = *cursor;
    while (isspace((unsigned char)*word)) {
        word++;
    }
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

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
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
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            }
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1])) {
                best = least(best, cost[i - 2][j - 2] + 1);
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
            distance = least(distance, 2);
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
