#include "common/board/figures.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/support/memory.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonekit/zone.h"

enum {
    POOL_SIZE_MIN = 16,
    CYCLES_MAX = 1000000,
    VALUE_TEXT_SIZE = 96,
    KEY_TEXT_SIZE = BOARD_NAME_MAX + 16
};

static bool parse_time(const char *text, double *seconds, failure *why)
{
    return parse_seconds(text, 0, seconds, why);
}

typedef struct board_key {
    const char *name;
    size_t offset;
    bool (*parse)(const char *text, double *value, failure *why);
    double low, high;
    const char *unit; /* for printing */
    double scale;
} board_key;

static const board_key board_keys[] = {
    {"clock", offsetof(board, clock), parse_hertz, 1e3, 1e11, "MHz", 1e6},
    {"pointer_size", offsetof(board, pointer_size), parse_number, 2, 8, "", 1},
    {"storage.latency", offsetof(board, storage_latency), parse_time, 0, 60, "ms", 1e-3},
    {"storage.rate", offsetof(board, storage_rate), parse_rate, 1, 1e15, "MB/s", 1e6},
    {"frame.budget", offsetof(board, frame_budget), parse_time, 0, 60, "ms", 1e-3},
    {"frame.cycles", offsetof(board, frame_cycles), parse_number, 0, 1e12, "", 1},
    {"display.time", offsetof(board, display_time), parse_time, 0, 60, "ms", 1e-3},
};

enum { KEY_POOL_SIZE, KEY_CAPS, KEY_RESERVE, KEY_EXCLUSIVE, FIRST_CYCLES_KEY };

/* Keys for cycles name a set of access kinds, and go from the widest set to the narrowest. */
static const struct {
    const char *name;
    unsigned kinds;
} pool_keys[] = {
    {"size", 0},       {"caps", 0},       {"reserve", 0},   {"exclusive", 0},
    {"cycles", 077},   {"read", 007},     {"write", 070},   {"cycles8", 011},
    {"cycles16", 022}, {"cycles32", 044}, {"read8", 001},   {"read16", 002},
    {"read32", 004},   {"write8", 010},   {"write16", 020}, {"write32", 040},
};

/* After "none", name n is bit n - 1. */
static const char *const cap_names[] = {"none", "dma", "exec", "byte_write"};
_Static_assert(ZONE_CAP_DMA == 1 && ZONE_CAP_EXEC == 2 && ZONE_CAP_BYTE_WRITE == 4, "cap_names");

const char *figure_basis_text(figure_basis basis)
{
    static const char *const texts[] = {"absent", "sourced", "derived", "assumed", "given"};
    return texts[basis];
}

bool set_board_figure(board *target, const char *key, const char *value, const provenance *from,
                      size_t *identity, failure *why)
{
    const char *names[COUNT_OF(board_keys)];
    for (size_t i = 0; i < COUNT_OF(board_keys); i++) {
        names[i] = board_keys[i].name;
    }
    if (!choose_word("key", key, names, COUNT_OF(names), identity, why)) {
        return false;
    }
    const board_key *found = &board_keys[*identity];
    figure *slot = (figure *)((char *)target + found->offset);
    double number = 0;
    if (!found->parse(value, &number, why)) {
        return fail_within(why, "%s", found->name);
    }
    if (slot == &target->pointer_size && number != 2 && number != 4 && number != 8) {
        return fail(why, "pointer_size: '%s' is not 2, 4 or 8 bytes", value);
    }
    if (number < found->low || number > found->high) {
        return fail(why, "%s: '%s' is outside the limits of %g to %g%s", found->name, value,
                    found->low / found->scale, found->high / found->scale, found->unit);
    }
    *slot = (figure){number, *from};
    return true;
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
    return (cycles->low > 0 && cycles->high <= CYCLES_MAX) ||
           fail(why, "the cost '%s' must be above 0 and at most %d", text, CYCLES_MAX);
}

static bool parse_caps(const char *text, uint32_t *caps, failure *why)
{
    g_autofree char *list = g_strdup(text);
    char *rest = NULL;
    bool parsed = true;
    *caps = 0;
    for (char *word = strtok_r(list, ", \t|+", &rest); word && parsed;
         word = strtok_r(NULL, ", \t|+", &rest)) {
        uint64_t bits = 0;
        size_t index = 0;
        parsed = *word >= '0' && *word <= '9'
                     ? parse_count(word, UINT32_MAX, &bits, why)
                     : choose_word("capability", word, cap_names, COUNT_OF(cap_names), &index, why);
        *caps |= (uint32_t)bits | (1U << index) >> 1;
    }
    return parsed;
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
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++) {
        if (kinds >> kind & 1) {
            pool->cycles[kind] = cycles;
        }
    }
    return true;
}

bool set_pool_figure(board_pool *pool, const char *key, const char *value, const provenance *from,
                     uint32_t *earlier, failure *why)
{
    const char *names[COUNT_OF(pool_keys)];
    for (size_t i = 0; i < COUNT_OF(pool_keys); i++) {
        names[i] = pool_keys[i].name;
    }
    size_t index = 0;
    if (!choose_word("key", key, names, COUNT_OF(names), &index, why)) {
        return false;
    }
    if (*earlier >> index & 1) {
        return fail(why, "'%s' is given twice", key);
    }
    *earlier |= 1U << index;
    switch (index) {
    case KEY_POOL_SIZE:
        pool->size_from = *from;
        return parse_pool_bytes(value, POOL_SIZE_MIN, &pool->size, why);
    case KEY_CAPS:
        pool->caps_from = *from;
        return parse_caps(value, &pool->caps, why);
    case KEY_RESERVE:
        pool->reserve_from = *from;
        return parse_pool_bytes(value, 0, &pool->reserve, why);
    case KEY_EXCLUSIVE:
        pool->exclusive_from = *from;
        return parse_flag(value, &pool->exclusive, why);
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

/* Every key of the board, so that a mistake in either half of POOL.KEY gets a suggestion. */
static bool choose_any_key(const board *target, const char *key, size_t *index, failure *why)
{
    enum { MOST = COUNT_OF(board_keys) + BOARD_POOLS_MAX * COUNT_OF(pool_keys) };
    char texts[MOST][KEY_TEXT_SIZE];
    const char *names[MOST];
    size_t count = 0;
    for (; count < COUNT_OF(board_keys); count++) {
        names[count] = board_keys[count].name;
    }
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        for (size_t i = 0; i < COUNT_OF(pool_keys); i++, count++) {
            snprintf(texts[count], KEY_TEXT_SIZE, "%s.%s", target->pools[pool].name,
                     pool_keys[i].name);
            names[count] = texts[count];
        }
    }
    return choose_word("key", key, names, count, index, why);
}

bool board_set(board *target, const char *assignment, failure *why)
{
    static const provenance given = {BASIS_GIVEN, "--set"};
    const char *equals = strrchr(assignment, '=');
    if (!equals) {
        return fail(why, "'%s' is not KEY=VALUE, such as storage.rate=2MB/s", assignment);
    }
    g_autofree char *key = must_have(strndup(assignment, (size_t)(equals - assignment)));
    size_t index = 0;
    if (!choose_any_key(target, trim(key), &index, why)) {
        return false;
    }
    if (index < COUNT_OF(board_keys)) {
        return set_board_figure(target, board_keys[index].name, equals + 1, &given, &index, why);
    }
    uint32_t earlier = 0;
    index -= COUNT_OF(board_keys);
    return set_pool_figure(&target->pools[index / COUNT_OF(pool_keys)],
                           pool_keys[index % COUNT_OF(pool_keys)].name, equals + 1, &given,
                           &earlier, why);
}

typedef struct visit_target {
    board_visitor *visit;
    void *context;
} visit_target;

static void visit_pool_figure(const visit_target *to, const board_pool *pool, size_t index,
                              const char *value, const provenance *from)
{
    if (from->basis != BASIS_ABSENT) {
        char key[KEY_TEXT_SIZE];
        snprintf(key, sizeof key, "%s.%s", pool->name, pool_keys[index].name);
        to->visit(to->context, key, value, from);
    }
}

static bool share_cycles(const board_pool *pool, unsigned kinds)
{
    const cycle_range *first = &pool->cycles[__builtin_ctz(kinds)];
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++) {
        const cycle_range *other = &pool->cycles[kind];
        if ((kinds >> kind & 1) && (other->low != first->low || other->high != first->high ||
                                    other->from.basis != first->from.basis)) {
            return false;
        }
    }
    return true;
}

static void visit_cycles(const visit_target *to, const board_pool *pool)
{
    unsigned visited = 0;
    for (size_t key = FIRST_CYCLES_KEY; key < COUNT_OF(pool_keys); key++) {
        const unsigned kinds = pool_keys[key].kinds;
        if ((visited & kinds) == 0 && share_cycles(pool, kinds)) {
            const cycle_range *cycles = &pool->cycles[__builtin_ctz(kinds)];
            char value[VALUE_TEXT_SIZE];
            const int length = snprintf(value, sizeof value, "%.10g", cycles->low);
            if (cycles->high != cycles->low) {
                snprintf(value + length, sizeof value - (size_t)length, "..%.10g", cycles->high);
            }
            visit_pool_figure(to, pool, key, value, &cycles->from);
            visited |= kinds;
        }
    }
}

static void visit_caps(const visit_target *to, const board_pool *pool)
{
    char value[VALUE_TEXT_SIZE] = " none";
    size_t length = 0;
    uint32_t unnamed = pool->caps;
    for (size_t bit = 0; bit + 1 < COUNT_OF(cap_names); bit++) {
        if (unnamed >> bit & 1) {
            length +=
                (size_t)snprintf(value + length, sizeof value - length, "+%s", cap_names[bit + 1]);
            unnamed ^= 1U << bit;
        }
    }
    if (unnamed != 0) {
        snprintf(value + length, sizeof value - length, "+%#x", unnamed);
    }
    visit_pool_figure(to, pool, KEY_CAPS, value + 1, &pool->caps_from);
}

void board_visit_figures(const board *target, board_visitor *visit, void *context)
{
    const visit_target to = {visit, context};
    for (size_t i = 0; i < target->pool_count; i++) {
        const board_pool *pool = &target->pools[i];
        visit_pool_figure(&to, pool, KEY_POOL_SIZE, format_size(pool->size).text, &pool->size_from);
        visit_cycles(&to, pool);
        visit_caps(&to, pool);
        visit_pool_figure(&to, pool, KEY_RESERVE, format_size(pool->reserve).text,
                          &pool->reserve_from);
        visit_pool_figure(&to, pool, KEY_EXCLUSIVE, pool->exclusive ? "yes" : "no",
                          &pool->exclusive_from);
    }
    for (size_t i = 0; i < COUNT_OF(board_keys); i++) {
        const board_key *key = &board_keys[i];
        const figure *slot = (const figure *)((const char *)target + key->offset);
        if (slot->from.basis != BASIS_ABSENT) {
            char value[VALUE_TEXT_SIZE];
            snprintf(value, sizeof value, "%.10g%s", slot->value / key->scale, key->unit);
            visit(context, key->name, value, &slot->from);
        }
    }
}
