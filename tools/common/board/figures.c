#include "common/board/figures.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/board/cached_memory.h"
#include "common/board/keys.h"
#include "common/support/memory.h"
#include "common/support/text.h"
#include "common/support/units.h"

#define LIST_MARKS ", \t|+"

static bool set_figure(void *owner, const figure_key *key, const char *value,
                       const provenance *from, failure *why)
{
    double number = 0;
    if (strstr(value, "..")) {
        return fail(why, "%s: '%s' is a range, which only the cycles of a memory can be", key->name,
                    value);
    }
    if (!key->parse(value, &number, why)) {
        return fail_within(why, "%s", key->name);
    }
    if (strcmp(key->name, "pointer_size") == 0 && number != 2 && number != 4 && number != 8) {
        return fail(why, "pointer_size: '%s' is not 2, 4 or 8 bytes", value);
    }
    if (number < key->low || number > key->high) {
        return fail(why, "%s: '%s' is outside the limits of %.10g to %.10g%s", key->name, value,
                    key->low / key->scale, key->high / key->scale, key->unit);
    }
    if (strcmp(key->name, "malloc_alignment") == 0 && __builtin_popcount((unsigned)number) != 1) {
        return fail(why, "malloc_alignment: '%s' is not a power of two", value);
    }
    *(figure *)((char *)owner + key->offset) = (figure){number, *from};
    return true;
}

/* Of two keys run together, as in "line_size", the first says what is meant. */
static bool choose_name(const char *key, const char *const *names, size_t count, size_t *index,
                        failure *why)
{
    if (choose_word("key", key, names, count, index, why)) {
        return true;
    }
    const char *nearest = nearest_word(key, names, count);
    const char *start = "";
    for (size_t i = 0; i < count && nearest && strcasestr(key, nearest); i++) {
        const size_t length = strlen(names[i]);
        if (length > strlen(start) && strncasecmp(key, names[i], length) == 0) {
            start = names[i];
        }
    }
    return *start && fail(why, "unknown key '%.80s'; did you mean '%s'?", key, start);
}

static bool choose_key(const figure_key *keys, size_t count, const char *key, size_t *index,
                       failure *why)
{
    const char *names[COUNT_OF(board_keys) + COUNT_OF(cache_keys)];
    for (size_t i = 0; i < count; i++) {
        names[i] = keys[i].name;
    }
    return choose_name(key, names, count, index, why);
}

bool set_board_figure(board *target, const char *key, const char *value, const provenance *from,
                      size_t *identity, failure *why)
{
    return choose_key(board_keys, COUNT_OF(board_keys), key, identity, why) &&
           set_figure(target, &board_keys[*identity], value, from, why);
}

bool set_cache_figure(board_cache *cache, const char *key, const char *value,
                      const provenance *from, size_t *identity, failure *why)
{
    return choose_key(cache_keys, COUNT_OF(cache_keys), key, identity, why) &&
           set_figure(cache, &cache_keys[*identity], value, from, why);
}

bool are_possible_cycles(const cycle_range *cycles)
{
    return cycles->low > 0 && cycles->high <= CYCLES_MAX;
}

bool parse_cycles(const char *text, cycle_range *cycles, failure *why)
{
    const char *dots = strstr(text, "..");
    g_autofree char *low = must_have(strndup(text, dots ? (size_t)(dots - text) : strlen(text)));
    if (!parse_number(low, &cycles->low, why) ||
        !parse_number(dots ? dots + 2 : low, &cycles->high, why)) {
        return fail(why, "'%s' is not a cost such as 8, or a range such as 1.6..31", text);
    }
    if (cycles->low > cycles->high) {
        return fail(why, "the range '%s' runs backwards", text);
    }
    return are_possible_cycles(cycles) ||
           fail(why, "the cost '%s' must be above 0 and at most %d", text, CYCLES_MAX);
}

static bool parse_caps(const char *text, uint32_t *caps, failure *why)
{
    g_autofree char *list = g_strdup(text);
    char *rest = NULL;
    bool parsed = true;
    *caps = 0;
    for (char *word = strtok_r(list, LIST_MARKS, &rest); word && parsed;
         word = strtok_r(NULL, LIST_MARKS, &rest)) {
        uint64_t bits = 0;
        size_t index = 0;
        parsed = *word >= '0' && *word <= '9'
                     ? parse_count(word, UINT32_MAX, &bits, why)
                     : choose_word("capability", word, cap_names, COUNT_OF(cap_names), &index, why);
        *caps |= (uint32_t)bits | (1U << index) >> 1;
    }
    return parsed;
}

void board_move_home(board *target, region part, size_t memory)
{
    for (size_t index = 0; index < board_memory_count(target); index++) {
        board_pool *const other = memory_to_change(target, index);
        other->holds = (other->holds & ~(1U << part)) | (uint32_t)(index == memory) << part;
    }
}

static bool take_regions(board *target, board_pool *pool, const char *text, failure *why)
{
    g_autofree char *list = g_strdup(text);
    char *rest = NULL;
    for (char *word = strtok_r(list, LIST_MARKS, &rest); word;
         word = strtok_r(NULL, LIST_MARKS, &rest)) {
        size_t part = 0;
        if (!choose_word("part of the firmware", word, region_names, REGIONS, &part, why)) {
            return false;
        }
        board_move_home(target, (region)part, (size_t)(pool - target->pools));
    }
    return true;
}

static bool parse_pool_bytes(const char *text, uint32_t least, uint32_t *bytes, failure *why)
{
    uint64_t value = 0;
    if (!parse_size(text, BOARD_POOL_SIZE_MAX, &value, why)) {
        return false;
    }
    *bytes = (uint32_t)value;
    return value >= least ||
           fail(why, "'%s' is too small: a pool has at least %u bytes", text, least);
}

static bool set_cycles(board_pool *pool, size_t key, const char *value, const provenance *from,
                       uint32_t earlier, failure *why)
{
    cycle_range cycles = {.from = *from};
    if (!parse_cycles(value, &cycles, why)) {
        return false;
    }
    unsigned kinds = pool_keys[key].kinds;
    for (size_t narrower = key + 1; narrower < COUNT_OF(pool_keys); narrower++) {
        kinds &= earlier >> narrower & 1 ? ~pool_keys[narrower].kinds : ~0U;
    }
    leave_cache(pool, kinds);
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++) {
        if (kinds >> kind & 1) {
            pool->cycles[kind] = cycles;
        }
    }
    return true;
}

bool set_pool_figure(board *target, board_pool *pool, const char *key, const char *value,
                     const provenance *from, uint32_t *earlier, failure *why)
{
    const size_t first = first_key_of(target, pool);
    const char *names[COUNT_OF(pool_keys)];
    for (size_t i = 0; i < COUNT_OF(pool_keys); i++) {
        names[i] = pool_keys[i].name;
    }
    size_t index = 0;
    if (!choose_name(key, names + first, COUNT_OF(names) - first, &index, why)) {
        return false;
    }
    index += first;
    if (*earlier >> index & 1) {
        return fail(why, "'%s' is given twice", key);
    }
    *earlier |= 1U << index;
    if (index == KEY_CACHE) {
        g_autofree char *name = g_strdup(value);
        if (!set_memory_cache(target, pool, trim(name), from, why)) {
            return false;
        }
    }
    if ((*earlier >> KEY_CACHE & 1) && pool->cache != 0 && *earlier >> FIRST_CYCLES_KEY != 0) {
        return fail(why, "'%s' has both a cache and cycles; the cache's 'hit' is the cost of a hit",
                    pool->name);
    }
    switch (index) {
    case KEY_POOL_SIZE:
        pool->size_from = *from;
        return parse_pool_bytes(value, BOARD_POOL_SIZE_MIN, &pool->size, why);
    case KEY_CAPS:
        pool->caps_from = *from;
        return parse_caps(value, &pool->caps, why);
    case KEY_RESERVE:
        pool->reserve_from = *from;
        return parse_pool_bytes(value, 0, &pool->reserve, why);
    case KEY_EXCLUSIVE:
        pool->exclusive_from = *from;
        return parse_flag(value, &pool->exclusive, why);
    case KEY_HOLDS:
        pool->holds_from = *from;
        return take_regions(target, pool, value, why);
    case KEY_SECTIONS:
        return g_strlcpy(pool->sections, value, sizeof pool->sections) <= BOARD_SOURCE_MAX ||
               fail(why, "sections: the list has at most %d bytes", BOARD_SOURCE_MAX);
    case KEY_RAM:
    case KEY_SYSTEM:
    case KEY_ADDRESS:
    case KEY_WRITE_BACK:
    case KEY_FILL:
        return set_figure(pool, &pool_figure_keys[index - KEY_RAM], value, from, why);
    case KEY_CACHE:
        return true;
    default:
        return set_cycles(pool, index, value, from, *earlier, why);
    }
}

bool set_pool_name(board_pool *pool, const char *name, failure *why)
{
    if (!*name || strlen(name) > BOARD_NAME_MAX) {
        return fail(why, "a pool's name has 1 to %d bytes", BOARD_NAME_MAX);
    }
    snprintf(pool->name, sizeof pool->name, "%s", name);
    return true;
}

size_t find_pool(const board *target, const char *name)
{
    size_t index = 0;
    while (index < target->pool_count && strcasecmp(target->pools[index].name, name) != 0) {
        index++;
    }
    return index;
}
