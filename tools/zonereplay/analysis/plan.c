/* Objects are ranked by what each byte loses in slow RAM. Each RAM, fastest first, takes the
 * densest that remain, up to a quota, and its pool takes the rest. What a byte is worth to the zone
 * cannot be read off a profile, so replays choose the quotas. */
#include "zonereplay/analysis/plan.h"

#include <string.h>

enum { POOL_GRAIN = 256, FINER_TRIES = 4, TRIES_MAX = 8 };

/* Of the most that a RAM's objects could take. The hottest objects are small. */
static const double first_shares[TRIES_MAX] = {0,      1. / 32, 1. / 16, 1. / 8,
                                               1. / 4, 1. / 2,  3. / 4,  1};

typedef struct planner {
    ram_plan *found;
    const sim_scope *scopes;
    const movable **ranked;
    uint64_t quotas[BOARD_POOLS_MAX]; /* of the best layout so far */
} planner;

static int densest_first(const void *a, const void *b)
{
    const movable *left = *(const movable *const *)a;
    const movable *right = *(const movable *const *)b;
    if (left->is_hot != right->is_hot) {
        return COMPARE(right->is_hot, left->is_hot);
    }
    return left->density != right->density ? COMPARE(right->density, left->density)
                                           : COMPARE(left, right);
}

static layout empty_layout(const stock *parts)
{
    layout made = {.memories = allocate(parts->movables.count + 1, 1)};
    for (size_t i = 0; i < parts->movables.count; i++) {
        made.memories[i] = (uint8_t)parts->movables.items[i].rest;
    }
    return made;
}

static void layout_free(layout *it, size_t scope_count)
{
    free(it->memories);
    free(it->config.variant.supposed.items);
    results_free_all(it->runs, scope_count);
    *it = (layout){0};
}

/* Gives each pool from `first_pool` on what its RAM has left. An exclusive one keeps its size. */
static void size_pools(layout *it, const ram_plan *found, size_t first_pool)
{
    const stock *parts = &found->parts;
    int64_t room[BOARD_MEMORIES_MAX] = {0};
    bool has_room = true;
    memcpy(room, parts->room, sizeof parts->room);
    for (size_t i = 0; i < parts->movables.count; i++) {
        room[it->memories[i]] -= (int64_t)parts->movables.items[i].span;
    }
    it->config = config_with(parts, it->memories, &found->base);
    for (size_t index = 0; index < found->base.board.pool_count; index++) {
        board_pool *pool = &it->config.board.pools[index];
        const int64_t rest = index < first_pool ? 0 : room[index] / POOL_GRAIN * POOL_GRAIN;
        const int64_t bytes = pool->exclusive ? MIN(pool->size, room[index]) : rest;
        it->lacks[index] = (uint64_t)MAX(BOARD_POOL_SIZE_MIN - room[index], 0);
        has_room &= it->lacks[index] == 0;
        pool->size = (uint32_t)MAX(bytes, BOARD_POOL_SIZE_MIN);
        pool->size_from = (provenance){BASIS_DERIVED, "the plan"};
    }
    it->runs = has_room ? allocate(found->scope_count, sizeof *it->runs) : NULL;
}

static void sum_runs(layout *it, size_t scope_count)
{
    it->failures = it->frames = 0;
    it->stall = 0;
    for (size_t scope = 0; it->runs != NULL && scope < scope_count; scope++) {
        it->failures += !all_fits(&it->runs[scope]);
        it->frames += it->runs[scope].frames;
        it->stall += stall_total(&it->runs[scope].stall.low);
    }
}

static bool replay_layouts(const planner *self, layout *layouts, size_t count, failure *why)
{
    g_autofree sim_config *configs = allocate(count + 1, sizeof *configs);
    g_autofree results *runs = allocate(count + 1, sizeof *runs);
    size_t playable = 0;
    for (size_t i = 0; i < count; i++) {
        configs[playable] = layouts[i].config;
        playable += layouts[i].runs != NULL;
    }
    for (size_t scope = 0; playable > 0 && scope < self->found->scope_count; scope++) {
        if (!sim_run(&self->scopes[scope], configs, playable, runs, why)) {
            return false;
        }
        const results *run = runs;
        for (layout *it = layouts; it < layouts + count; it++) {
            if (it->runs != NULL) {
                it->runs[scope] = *run++;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        sum_runs(&layouts[i], self->found->scope_count);
    }
    return true;
}

/* Data that rests in the last RAM needs no quota there; constants in flash do. */
static bool could_gain(const movable *item, size_t memory, size_t pool, const board *target)
{
    return !item->is_fixed && memory > pool && pool <= item->slowest &&
           takes_objects(&target->pools[pool]) &&
           (item->is_hot || item->density > 0 || memory < target->pool_count);
}

/* Returns the bytes that the RAM has taken. What cannot be counted comes before the quota. */
static uint64_t fill_ram(const planner *self, layout *it, size_t pool, uint64_t quota)
{
    const stock *parts = &self->found->parts;
    int64_t room = parts->room[pool] - BOARD_POOL_SIZE_MIN;
    uint64_t taken = 0;
    for (size_t i = 0; i < parts->movables.count; i++) {
        room -= it->memories[i] == pool ? (int64_t)parts->movables.items[i].span : 0;
    }
    for (size_t rank = 0; rank < parts->movables.count; rank++) {
        const movable *item = self->ranked[rank];
        uint8_t *memory = &it->memories[item - parts->movables.items];
        if (!could_gain(item, *memory, pool, &self->found->base.board) ||
            (int64_t)item->span > room) {
            continue;
        }
        const uint64_t charged = item->is_hot ? 0 : item->span;
        if (taken + charged > quota) {
            break;
        }
        *memory = (uint8_t)pool;
        room -= (int64_t)item->span;
        taken += charged;
    }
    return taken;
}

/* With the best quotas so far, but `quota` for `pool`, of which `*taken` are used. */
static layout layout_with(const planner *self, size_t pool, uint64_t quota, uint64_t *taken)
{
    layout made = empty_layout(&self->found->parts);
    for (size_t index = 0; index < self->found->base.board.pool_count; index++) {
        const uint64_t bytes =
            fill_ram(self, &made, index, index == pool ? quota : self->quotas[index]);
        *taken = index == pool ? bytes : *taken;
    }
    return made;
}

static uint64_t total_lack(const layout *it)
{
    uint64_t bytes = 0;
    for (size_t pool = 0; pool < BOARD_POOLS_MAX; pool++) {
        bytes += it->lacks[pool];
    }
    return bytes;
}

/* Of two that fail, the one that plays longer is nearer to fitting. */
static bool beats(const layout *a, const layout *b)
{
    if (a->runs == NULL || b->runs == NULL) {
        return b->memories == NULL || total_lack(a) < total_lack(b);
    }
    if (a->failures != b->failures) {
        return a->failures < b->failures;
    }
    return a->failures == 0 ? a->stall < b->stall : a->frames > b->frames;
}

/* `seen` has what the RAM has taken in each layout so far. */
static bool try_quotas(planner *self, size_t pool, const uint64_t *quotas, size_t count,
                       GHashTable *seen, failure *why)
{
    ram_plan *found = self->found;
    g_autofree layout *layouts = allocate(TRIES_MAX, sizeof *layouts);
    uint64_t taken[TRIES_MAX] = {0};
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        layouts[made] = layout_with(self, pool, quotas[i], &taken[made]);
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(taken[made]))) {
            size_pools(&layouts[made++], found, 0);
        } else {
            layout_free(&layouts[made], 0);
        }
    }
    const bool ok = replay_layouts(self, layouts, made, why);
    layout *best = &found->layouts[LAYOUT_PLANNED];
    for (size_t i = 0; i < made; i++) {
        if (ok && beats(&layouts[i], best)) {
            layout_free(best, found->scope_count);
            *best = layouts[i];
            self->quotas[pool] = taken[i];
        } else {
            layout_free(&layouts[i], found->scope_count);
        }
    }
    return ok;
}

static bool choose_quota(planner *self, size_t pool, failure *why)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t most = 0;
    uint64_t quotas[TRIES_MAX];
    layout fullest = layout_with(self, pool, UINT64_MAX / 2, &most);
    layout_free(&fullest, 0);
    if (pool > 0) {
        g_hash_table_add(seen, GSIZE_TO_POINTER(self->quotas[pool]));
    }
    /* A RAM that has room to spare takes its constants all or none. */
    if (pool == last_ram(&self->found->base.board) &&
        most * TRIES_MAX < (uint64_t)MAX(self->found->parts.room[pool], 0)) {
        return try_quotas(self, pool, (const uint64_t[]){0, most}, 2, seen, why);
    }
    for (size_t i = 0; i < TRIES_MAX; i++) {
        quotas[i] = (uint64_t)(first_shares[i] * (double)most);
    }
    if (!try_quotas(self, pool, quotas, TRIES_MAX, seen, why)) {
        return false;
    }
    size_t next = 1;
    while (next + 1 < TRIES_MAX && quotas[next - 1] < self->quotas[pool]) {
        next++;
    }
    const uint64_t low = quotas[next - MIN(next, 2)];
    const uint64_t high = quotas[next];
    for (size_t i = 0; i < FINER_TRIES; i++) {
        quotas[i] = low + (high - low) * (i + 1) / (FINER_TRIES + 1);
    }
    return try_quotas(self, pool, quotas, FINER_TRIES, seen, why);
}

static bool add_hints(const planner *self, failure *why)
{
    ram_plan *found = self->found;
    layout *best = &found->layouts[LAYOUT_PLANNED];
    if (best->runs == NULL || found->base.board.pool_count == 1) {
        return true;
    }
    if (!tune(self->scopes, found->scope_count, &best->config, best->runs, &found->hints, why)) {
        return false;
    }
    best->config.hints = found->hints.table.hints;
    best->config.hint_count = found->hints.table.count;
    if (found->hints.runs != NULL) {
        results_free_all(best->runs, found->scope_count);
        best->runs = g_steal_pointer(&found->hints.runs);
        sum_runs(best, found->scope_count);
    }
    return true;
}

/* Both leave constants where they are. In the second, each RAM is filled in the order of the link.
 */
static bool replay_plain(const planner *self, failure *why)
{
    ram_plan *found = self->found;
    const stock *parts = &found->parts;
    const board *target = &found->base.board;
    layout *slow = &found->layouts[LAYOUT_ALL_SLOW];
    layout *first = &found->layouts[LAYOUT_STATICS_FIRST];
    int64_t room[BOARD_POOLS_MAX];
    memcpy(room, parts->room, sizeof room);
    *slow = empty_layout(parts);
    *first = empty_layout(parts);
    for (size_t i = 0; i < parts->movables.count; i++) {
        const movable *item = &parts->movables.items[i];
        const bool stays = item->is_fixed || item->part == REGION_CONSTANTS;
        size_t pool = item->is_fixed ? item->rest : stays ? item->home : 0;
        while (!item->is_fixed && pool < item->slowest &&
               (!takes_objects(&target->pools[pool]) ||
                room[pool] < (int64_t)item->span + BOARD_POOL_SIZE_MIN)) {
            pool++;
        }
        slow->memories[i] = (uint8_t)(item->is_fixed ? item->rest
                                      : stays        ? item->home
                                                     : item->slowest);
        first->memories[i] = (uint8_t)pool;
        if (pool < target->pool_count) {
            room[pool] -= (int64_t)item->span;
        }
    }
    size_pools(slow, found, last_open_pool(target));
    size_pools(first, found, 0);
    return replay_layouts(self, slow, 2, why);
}

bool plan_can_name_pools(const board *target, failure *why)
{
    if (target->sdk.value == SDK_ESP_IDF &&
        (target->pool_count > 2 || board_home(target, REGION_DATA) != 0)) {
        return fail(why, "ESP-IDF has SRAM and then PSRAM; for other pools, give --set sdk=none");
    }
    for (const board_pool *pool = target->pools; pool < target->pools + target->pool_count;
         pool++) {
        bool is_taken = strcmp(pool_identifier(pool).text, LOAD_REGION) == 0;
        for (const board_pool *other = target->pools; other < pool; other++) {
            is_taken |= strcmp(pool_identifier(pool).text, pool_identifier(other).text) == 0;
        }
        if (is_taken) {
            return fail(why,
                        "pool '%s' would be zonekit_%s to the linker, which is taken; rename it",
                        pool->name, pool_identifier(pool).text);
        }
    }
    return true;
}

bool find_plan(ram_plan *found, const sim_scope *scopes, size_t scope_count, const sim_config *base,
               bool with_plain, failure *why)
{
    found->scope_count = scope_count;
    found->base = (sim_config){base->board, SIM_ZONE, base->policy,
                               .upkeep_bytes = base->upkeep_bytes, .variant = base->variant};
    found->base.variant.heap_limit = 0;
    board *target = &found->base.board;
    for (board_pool *pool = target->pools; pool < target->pools + target->pool_count; pool++) {
        pool->ram.value = pool->ram.value > 0 ? pool->ram.value : pool->size;
    }
    if (!take_stock(&found->parts, scopes, scope_count, &found->base, why)) {
        return false;
    }
    const size_t count = found->parts.movables.count;
    g_autofree const movable **ranked = (const movable **)allocate(count + 1, sizeof(movable *));
    for (size_t i = 0; i < count; i++) {
        ranked[i] = &found->parts.movables.items[i];
    }
    qsort((void *)ranked, count, sizeof(movable *), densest_first);
    planner self = {found, scopes, ranked, {0}};
    bool ok = choose_quota(&self, 0, why);
    const bool chose_blindly = !layout_fits(&found->layouts[LAYOUT_PLANNED]);
    for (size_t pool = 1; ok && pool <= last_ram(target); pool++) {
        ok = choose_quota(&self, pool, why);
    }
    /* Once a middle RAM has taken its share, the first may do better than to take all it can. */
    if (ok && chose_blindly && last_ram(target) > 1) {
        ok = choose_quota(&self, 0, why);
    }
    return ok && add_hints(&self, why) && (!with_plain || replay_plain(&self, why));
}

void plan_free(ram_plan *found)
{
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++) {
        layout_free(&found->layouts[kind], found->scope_count);
    }
    tuning_free(&found->hints);
    free(found->parts.movables.items);
}
