/* A kind of block should leave as much of the fastest tier as its rivals need. */
#include "zonereplay/analysis/recipe.h"

#include "zonereplay/analysis/rivals.h"

/* Rivals of up to this many bytes beyond a whole unit do not earn another. */
enum { SPARE_BYTES = ZONE_LEAVE_UNIT / 4 };

/* A cached object below this size frees too little to be worth overruling a policy for. */
enum { SMALL_OBJECT_BYTES = 4096 };

enum { RANGE_SHARE = 8 };

typedef ARRAY_OF(noted_hint) hint_list;

ingredients ingredients_of(const profile *seen, const board *target)
{
    ingredients made = {.seen = seen, .list = kinds_of(seen), .fast_bytes = target->pools[0].size};
    const uint32_t cycles = board_pool_cycles(target, 0);
    for (size_t i = 1; i < target->pool_count && board_pool_cycles(target, i) == cycles; i++) {
        made.fast_bytes += target->pools[i].exclusive ? 0 : target->pools[i].size;
    }
    made.pinned_rivals = pinned_rivals(seen, &made.list, made.fast_bytes);
    return made;
}

void ingredients_free(ingredients *from)
{
    kinds_free(&from->list);
    free(from->pinned_rivals);
}

static uint8_t heat_for(const ingredients *from, double leave)
{
    const double units = (leave + ZONE_LEAVE_UNIT - SPARE_BYTES) / ZONE_LEAVE_UNIT;
    if (units < UINT8_MAX - ZONE_HEAT_HOT) {
        return (uint8_t)(ZONE_HEAT_HOT + (unsigned)units);
    }
    /* In a tier far larger than the grades reach, only cold leaves enough. */
    const double most = HINT_LEAVE_MAX_K * 1024.0;
    const double fast = (double)from->fast_bytes;
    return fast > 2 * most && leave > (fast + most) / 2 ? ZONE_HEAT_COLD : UINT8_MAX;
}

static bool is_brief(const block_kind *kind)
{
    return kind->used.cache_bytes > kind->used.bytes;
}

static zone_hint hint_for(const ingredients *from, const recipe *how, size_t index)
{
    const block_kind *const kind = &from->list.kinds.items[index];
    zone_hint hint = kind->key;
    if (is_brief(kind)) {
        /* Then it starts in the fastest tier where it can, but is not hot. */
        if (how->hinted & HINT_BRIEF) {
            hint.heat = ZONE_HEAT_LEAVE(ZONE_HOT_BYTES / 1024);
            hint.brief = true;
        }
        return hint;
    }
    if (kind->used.bytes == 0 ||
        !(how->hinted & (kind->comes_in_rounds ? HINT_ROUNDS : HINT_LASTING))) {
        return hint;
    }
    const double leave = from->pinned_rivals[index] +
                         how->cache_stretch * cache_rivals(from->seen, usage_density(&kind->used));
    /* That a trace hardly shows a small object says little of other play; the policy knows more. */
    const bool is_doubtful = from->seen->has_policy && kind->is_reloadable && hint.size != 0 &&
                             hint.size < SMALL_OBJECT_BYTES &&
                             2.5 * leave > (double)from->fast_bytes;
    hint.heat = is_doubtful ? ZONE_HEAT_UNKNOWN : heat_for(from, leave);
    return hint;
}

/* The hints for one tag and kind of ownership. */
typedef struct family {
    size_t wildcards;
    zone_hint fallback; /* what a size without a hint gets, unless the wildcards are a series */
    bool says_anything;
    size_t graded;
    size_t by_heat[UINT8_MAX + 1];
} family;

enum { FAMILIES = 2 * (ZONE_TAG_MAX + 1) };

static size_t family_of(const zone_hint *hint)
{
    return 2U * hint->tag + hint->owned;
}

static bool says_anything(const zone_hint *hint)
{
    return hint->heat != ZONE_HEAT_UNKNOWN || hint->brief;
}

static void count_in(family *its, const zone_hint *hint)
{
    its->says_anything |= says_anything(hint);
    if (hint->size == 0) {
        its->wildcards++;
        its->fallback = *hint;
    }
    if (hint->heat >= ZONE_HEAT_HOT && !hint->brief) {
        its->graded++;
        its->by_heat[hint->heat]++;
    }
}

/* Other input brings other sizes. With no policy to judge them, they would take the room that is
 * left for the hot ones, so they get the median heat of their family. */
static void add_wildcards(hint_list *hints, family *families)
{
    for (family *its = families; its != families + FAMILIES; its++) {
        if (its->wildcards != 0 || its->graded < 2) {
            continue;
        }
        size_t heat = 0;
        for (size_t below = 0; (below += its->by_heat[heat]) <= its->graded / 2;) {
            heat++;
        }
        const size_t index = (size_t)(its - families);
        its->fallback = (zone_hint){0, (uint8_t)(index / 2), index % 2 != 0, (uint8_t)heat, 0};
        its->wildcards = 1;
        ARRAY_PUSH(hints, (noted_hint){its->fallback, "sizes that the traces lack"});
    }
}

/* Whether the requests would fare otherwise without this hint. */
static bool is_needed(const family *its, const zone_hint *hint, bool in_series)
{
    if (!its->says_anything) {
        return false;
    }
    return in_series || hint->size == 0 || its->wildcards > 1 || hint->heat != its->fallback.heat ||
           hint->brief != its->fallback.brief;
}

static bool is_in_series(const kind_list *list, size_t index)
{
    const block_kind *const kind = &list->kinds.items[index];
    return (index > 0 && compare_hints(kind, kind - 1) == 0) ||
           (index + 1 < list->kinds.count && compare_hints(kind, kind + 1) == 0);
}

static bool is_plain(const zone_hint *hint)
{
    return hint->tag == ZONE_TAG_STATIC && !hint->owned;
}

/* Of the plain kinds with sizes from `low` to twice that: the heat of the median byte, or
 * ZONE_HEAT_UNKNOWN if there are none, and the kind that has the most bytes. */
static noted_hint hint_for_range(const kind_list *list, const zone_hint *all, uint32_t low,
                                 double *total)
{
    double by_heat[UINT8_MAX + 1] = {0};
    double most = 0;
    noted_hint made = {{ZONE_SIZE_FROM(low), .tag = ZONE_TAG_STATIC}, ""};
    *total = 0;
    for (size_t i = 0; i < list->kinds.count; i++) {
        const double bytes = list->kinds.items[i].used.bytes;
        if (is_plain(&all[i]) && all[i].size / low == 1 && all[i].heat >= ZONE_HEAT_HOT) {
            by_heat[all[i].heat] += bytes;
            *total += bytes;
            made.note = bytes > most ? list->kinds.items[i].example : made.note;
            most = MAX(most, bytes);
        }
    }
    for (double below = 0; (below += by_heat[made.hint.heat]) < *total / 2;) {
        made.hint.heat++;
    }
    return made;
}

/* A kind keeps a hint of its own only if it has a fair share of its range, and differs. */
static void add_ranges(hint_list *hints, const kind_list *list, const zone_hint *all,
                       uint32_t least)
{
    uint8_t heat = ZONE_HEAT_UNKNOWN;
    for (uint32_t low = least; low < ZONE_SIZE_FROM(0); low *= 2) {
        double total = 0;
        const noted_hint range = hint_for_range(list, all, low, &total);
        if (total > 0 && range.hint.heat != heat) {
            heat = range.hint.heat;
            ARRAY_PUSH(hints, range);
        }
        for (size_t i = 0; i < list->kinds.count; i++) {
            const bool stands_out =
                all[i].heat != heat && list->kinds.items[i].used.bytes > total / RANGE_SHARE;
            if (is_plain(&all[i]) && all[i].size / low == 1 &&
                (stands_out || is_in_series(list, i))) {
                ARRAY_PUSH(hints, (noted_hint){all[i], list->kinds.items[i].example});
            }
        }
    }
}

noted_hint *recipe_hints(const ingredients *from, const recipe *how, size_t *count)
{
    const kind_list *const list = &from->list;
    g_autofree zone_hint *all = allocate(list->kinds.count, sizeof *all);
    g_autofree family *families = allocate(FAMILIES, sizeof *families);
    for (size_t i = 0; i < list->kinds.count; i++) {
        all[i] = hint_for(from, how, i);
        count_in(&families[family_of(&all[i])], &all[i]);
    }
    hint_list hints = {0};
    if (how->least_size > 0) {
        add_ranges(&hints, list, all, how->least_size);
        families[family_of(&(zone_hint){.tag = ZONE_TAG_STATIC})] = (family){0};
    }
    if (!from->seen->has_policy) {
        add_wildcards(&hints, families);
    }
    for (size_t i = 0; i < list->kinds.count && hints.count < HINTS_MAX; i++) {
        if (is_needed(&families[family_of(&all[i])], &all[i], is_in_series(list, i))) {
            ARRAY_PUSH(&hints, (noted_hint){all[i], list->kinds.items[i].example});
        }
    }
    sort_hints(hints.items, hints.count, sizeof *hints.items);
    *count = hints.count;
    return hints.items;
}
