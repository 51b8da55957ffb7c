#include "zonereplay/analysis/advice.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/results/firmware.h"
#include "common/support/units.h"
#include "zonereplay/analysis/culprits.h"
#include "zonereplay/analysis/fit_search.h"

enum { KIB = 1024 };
enum {
    ADVICE_KEPT = 6,
    CUTS_KEPT = 2,
    SITES_TRIED = 3,
    INCREMENTS_PER_BUDGET = 16,
    LEAST_INCREMENT = 16
};
static const double least_gain = 0.01;

typedef struct adviser {
    advice_list *list;
    const sim_scope *scope;
    const sim_config *config;
    const results *run;
    const results *floor;
} adviser;

static uint64_t room_to_grow(const adviser *self, size_t pool)
{
    return firmware_room_to_grow(&self->config->board, &self->floor->outside, pool);
}

static effort effort_to_grow(const adviser *self, size_t pool)
{
    return self->config->board.pools[pool].ram.value > 0 ? EFFORT_SETTING : EFFORT_RAM;
}

static bool overflows(const adviser *self)
{
    return !firmware_fits(&self->config->board, &self->floor->outside);
}

static advice *propose(const adviser *self, const char *kind)
{
    advice_list *list = self->list;
    ARRAY_EXTEND(&list->entries, list->entries.count + 1);
    advice *entry = ARRAY_LAST(&list->entries);
    entry->kind = kind;
    entry->config = *self->config;
    entry->config.variant.supposed = suppositions_copy(&self->config->variant.supposed);
    entry->config.observer = NULL;
    entry->config.want_objects = false;
    return entry;
}

static void propose_allocator_changes(const adviser *self)
{
    const sim_config *config = self->config;
    if (config->allocator == SIM_CLASSIC) {
        advice *entry = propose(self, "allocator");
        entry->config.allocator = SIM_ZONE;
        append_text(&entry->action, "Use zonekit's allocator in place of the classic zone");
    } else if (config->upkeep_bytes != ZONE_DEFAULT_UPKEEP_BYTES) {
        advice *entry = propose(self, "upkeep");
        entry->config.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES;
        append_text(&entry->action, "Call zone_upkeep(%s) after each frame",
                    format_size(ZONE_DEFAULT_UPKEEP_BYTES).text);
    }
}

/* Following the advice must not replace a file of the user's. */
static const char *unused_path(const char *stem, const char *extension)
{
    short_text path = short_format("%s%s", stem, extension);
    for (unsigned number = 2; access(path.text, F_OK) == 0; number++) {
        path = short_format("%s-%u%s", stem, number, extension);
    }
    return g_intern_string(path.text);
}

/* Learns from the whole trace, as the `zonereplay tune` that the advice names will. */
static bool propose_hints(const adviser *self, failure *why)
{
    advice_list *list = self->list;
    const sim_config *config = self->config;
    if (!self->run->run.has_accesses || config->board.pool_count == 1 || overflows(self) ||
        pool_bytes(&config->board) < self->floor->peak_pinned_bytes) {
        return true;
    }
    if (!tune(&(sim_scope){.trace = self->scope->trace}, 1, config, &list->learned, why)) {
        return false;
    }
    if (list->learned.table.count > 0) {
        advice *entry = propose(self, "hints");
        entry->needs_tuning = true;
        entry->config.allocator = SIM_ZONE;
        entry->config.hints = list->learned.table.hints;
        entry->config.hint_count = list->learned.table.count;
        entry->config.hints_path = unused_path("tuned", ".hints");
        append_text(&entry->action, "Use %shints learned from this trace",
                    config->allocator == SIM_ZONE ? "" : "zonekit's allocator, with ");
    }
    return true;
}

static const char *add_verb(const adviser *self, sim_allocator allocator)
{
    return allocator == self->config->allocator ? "Add" : "Use zonekit's allocator and add";
}

static bool proposes_size(const adviser *self, sim_allocator allocator, size_t index,
                          uint64_t bytes)
{
    for (size_t i = 0; i < self->list->entries.count; i++) {
        const advice *entry = &self->list->entries.items[i];
        if (entry->config.allocator == allocator && entry->extra_bytes == bytes &&
            entry->config.board.pools[index].size ==
                self->config->board.pools[index].size + bytes) {
            return true;
        }
    }
    return false;
}

/* By as much of `bytes` as the pool's RAM allows. */
static void propose_growth(const adviser *self, sim_allocator allocator, size_t index,
                           uint64_t bytes)
{
    const board_pool *pool = &self->config->board.pools[index];
    bytes = MIN(bytes, room_to_grow(self, index));
    if (bytes == 0 || proposes_size(self, allocator, index, bytes)) {
        return;
    }
    const uint64_t size = pool->size + bytes;
    advice *entry = propose(self, "grow");
    entry->config.allocator = allocator;
    entry->config.board.pools[index].size = (uint32_t)size;
    entry->extra_bytes = bytes;
    entry->needs = effort_to_grow(self, index);
    append_text(&entry->action, "%s %s to pool '%s', making it %s%s", add_verb(self, allocator),
                format_memory(bytes).text, pool->name, format_size(size).text,
                pool->ram.value > 0 && bytes == room_to_grow(self, index)
                    ? ", which takes the rest of its RAM"
                    : "");
}

static void propose_split(const adviser *self, size_t from, size_t to, uint64_t bytes)
{
    const board_pool *pools = self->config->board.pools;
    bytes = MIN(bytes, room_to_grow(self, to));
    if (bytes == 0 || pools[from].size < bytes + BOARD_POOL_SIZE_MIN) {
        return;
    }
    advice *entry = propose(self, "split");
    entry->needs = effort_to_grow(self, to);
    entry->config.board.pools[from].size -= (uint32_t)bytes;
    entry->config.board.pools[to].size += (uint32_t)bytes;
    append_text(&entry->action, "Change the split: move %s from pool '%s' to pool '%s'",
                format_size(bytes).text, pools[from].name, pools[to].name);
}

static bool is_leavable(const object_result *object)
{
    return !object->cached && !object->is_outside && *object->site != '\0';
}

static double leavable_bytes(const results *run, const object_result *object)
{
    (void)run;
    return is_leavable(object) ? (double)object->peak_pinned_bytes : 0;
}

static double leavable_seconds(const results *run, const object_result *object)
{
    (void)run;
    return is_leavable(object) ? object->stall.slow_tier : 0;
}

/* For a program that can take those blocks from elsewhere in the first RAM. */
static void propose_leaving_out(const adviser *self, const char *site)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->list->entries.count; i++) {
        const advice *other = &self->list->entries.items[i];
        if (strcmp(other->kind, "leave_out") == 0 &&
            ARRAY_LAST(&other->config.variant.supposed)->name == site) {
            return;
        }
    }
    for (size_t i = 0; i < self->floor->objects.count; i++) {
        const object_result *object = &self->floor->objects.items[i];
        bytes += is_leavable(object) && object->site == site ? object->peak_pinned_bytes : 0;
    }
    if (bytes > room_to_grow(self, 0)) {
        return;
    }
    advice *entry = propose(self, "leave_out");
    ARRAY_PUSH(&entry->config.variant.supposed, (supposition){SUPPOSE_LEFT_OUT, .name = site});
    entry->extra_bytes = bytes;
    entry->needs = MAX(effort_to_grow(self, 0), EFFORT_PROGRAM);
    append_text(&entry->action, "Take the blocks of %s out of the zone, into %s of other fast RAM",
                site, format_memory(bytes).text);
}

/* A site that holds most of the heap would merely move the whole problem elsewhere. */
static void propose_sites(const adviser *self)
{
    const object_ranking largest = rank_objects(self->floor, leavable_bytes);
    const object_ranking slowest = rank_objects(self->run, leavable_seconds);
    for (size_t i = 0; i < largest.count && i < SITES_TRIED; i++) {
        if (largest.items[i]->peak_pinned_bytes <= self->floor->peak_pinned_bytes / 2) {
            propose_leaving_out(self, largest.items[i]->site);
        }
    }
    if (self->run->fits && slowest.count > 0) {
        propose_leaving_out(self, slowest.items[0]->site);
    }
}

/* A run that fits need give nothing up, but may stall less with its lumps in the board's flash. */
static void propose_cuts(const adviser *self, const cut_list *cuts)
{
    const board *target = &self->config->board;
    const bool fits = self->run->fits && !overflows(self);
    for (const cut *it = cuts->entries.items; it < cuts->entries.items + cuts->entries.count;
         it++) {
        const bool may_help = fits ? strcmp(it->kind, "mapped") == 0 && board_has_flash(target)
                                   : it->floor_bytes <= pool_bytes(target);
        if (!may_help || (it->needs_flash && !board_allows_flash(target))) {
            continue;
        }
        advice *entry = propose(self, "cut");
        free(entry->config.variant.supposed.items);
        entry->config.variant = it->variant;
        entry->config.variant.supposed = suppositions_copy(&it->variant.supposed);
        entry->needs = it->needs_flash && !board_has_flash(target) ? EFFORT_RAM : EFFORT_PROGRAM;
        entry->action =
            strcmp(it->kind, "all") == 0 ? printable("Make all of those cuts") : it->action;
    }
}

/* Each pool gives up what its RAM lacks. */
static void propose_shrinking(const adviser *self)
{
    board shrunk = self->config->board;
    printable_text sizes = {""};
    for (size_t index = 0; index < shrunk.pool_count; index++) {
        board_pool *pool = &shrunk.pools[index];
        if (firmware_overflows(&shrunk, &self->floor->outside, index)) {
            const int64_t size =
                (pool->size + firmware_left(&shrunk, &self->floor->outside, index)) / KIB * KIB;
            if (size <= 0) {
                return;
            }
            pool->size = (uint32_t)size;
            append_text(&sizes, "%s'%s' to %s", *sizes.text ? " and " : "", pool->name,
                        format_size(pool->size).text);
        }
    }
    advice *entry = propose(self, "shrink");
    entry->config.board = shrunk;
    append_text(&entry->action, "Shrink pool %s, to leave room for the rest", sizes.text);
}

/* The plan has been replayed, so it joins the entries that have. */
static bool propose_plan(const adviser *self, failure *why)
{
    ram_plan *plan = &self->list->plan;
    if (!self->floor->outside.recorded || !self->run->run.has_accesses) {
        return true;
    }
    if (!find_plan(plan, self->scope, 1, self->config, false, why)) {
        return false;
    }
    layout *best = &plan->layouts[LAYOUT_PLANNED];
    if (layout_fits(best)) {
        advice *entry = propose(self, "plan");
        entry->plan_folder = unused_path("plan", "");
        entry->outcome = best->runs[0];
        best->runs[0] = (results){0};
        append_text(&entry->action,
                    "Plan the RAM: divide it between static data, the C heap and %s of pools",
                    format_memory(pool_bytes(&entry->outcome.board)).text);
        self->list->tried++;
    }
    return true;
}

static void propose_budgets(const adviser *self)
{
    const sim_config *config = self->config;
    const size_t last = config->board.pool_count - 1;
    const uint64_t increment =
        power_of_two_below(pool_bytes(&config->board) / INCREMENTS_PER_BUDGET, LEAST_INCREMENT);
    if (self->run->fits) {
        propose_growth(self, config->allocator, last, increment);
    }
    if (last > 0) {
        const uint64_t needed = self->run->fits ? 0 : self->run->failure.size;
        propose_growth(self, config->allocator, 0, (needed / increment + 1) * increment);
        propose_split(self, last, 0, increment);
    }
    if (last > 0 && !self->run->fits) {
        propose_split(self, 0, last, increment);
    }
}

/* Replays the proposals that have not been replayed. */
static bool check(const adviser *self, failure *why)
{
    advice_list *list = self->list;
    const size_t count = list->entries.count - list->tried;
    if (count == 0) {
        return true;
    }
    g_autofree sim_config *configs = allocate(count, sizeof *configs);
    g_autofree results *outcomes = allocate(count, sizeof *outcomes);
    for (size_t i = 0; i < count; i++) {
        configs[i] = list->entries.items[list->tried + i].config;
    }
    const bool ok = sim_run(self->scope, configs, count, outcomes, why);
    for (size_t i = 0; ok && i < count; i++) {
        list->entries.items[list->tried++].outcome = outcomes[i];
    }
    return ok;
}

/* The bytes that pool `index` lacks, whatever its RAM; 0 if no size fits. */
static bool find_shortfall(const adviser *self, sim_allocator allocator, size_t index,
                           uint64_t *bytes, failure *why)
{
    sim_config config = *self->config;
    config.allocator = allocator;
    config.board.pool_count = index + 1;
    const fit_query query = {.scope = self->scope,
                             .config = &config,
                             .floor = self->floor,
                             .above = config.board.pools[index].size};
    fit_answer answer;
    const bool ok = fit_search(&query, &answer, why);
    *bytes = ok && answer.min_bytes != FIT_NEVER && answer.min_bytes > query.above
                 ? answer.min_bytes - query.above
                 : 0;
    free(answer.level_min_bytes);
    return ok;
}

static bool all_fits(const results *run)
{
    return run->fits && firmware_fits(&run->board, &run->outside);
}

static bool some_size_fits(const adviser *self, sim_allocator allocator)
{
    for (size_t i = 0; i < self->list->tried; i++) {
        const advice *entry = &self->list->entries.items[i];
        const bool resizes = strcmp(entry->kind, "grow") == 0 ||
                             strcmp(entry->kind, "split") == 0 ||
                             strcmp(entry->kind, "shrink") == 0;
        if (resizes && entry->config.allocator == allocator && all_fits(&entry->outcome)) {
            return true;
        }
    }
    return false;
}

/* Every pool up to `last` whose RAM is known takes all of it. */
static void propose_all_ram(const adviser *self, sim_allocator allocator, size_t last)
{
    board grown = self->config->board;
    printable_text sizes = {""};
    for (board_pool *pool = grown.pools; pool <= &grown.pools[last]; pool++) {
        const uint64_t room = room_to_grow(self, (size_t)(pool - grown.pools));
        if (pool->ram.value > 0 && room > 0) {
            pool->size += (uint32_t)room;
            append_text(&sizes, "%s'%s' %s", *sizes.text ? ", " : "", pool->name,
                        format_size(pool->size).text);
        }
    }
    if (*sizes.text != '\0') {
        advice *entry = propose(self, "grow");
        entry->config.allocator = allocator;
        entry->config.board = grown;
        entry->extra_bytes = pool_bytes(&grown) - pool_bytes(&self->config->board);
        append_text(&entry->action, "%s all the RAM that is left, making pool %s",
                    add_verb(self, allocator), sizes.text);
    }
}

/* Pool `index` gains `bytes`, and every RAM what it then lacks. */
static void propose_more_ram(const adviser *self, sim_allocator allocator, size_t index,
                             uint64_t bytes)
{
    board larger = self->config->board;
    printable_text needs = {""};
    if (larger.pools[index].size + bytes > BOARD_POOL_SIZE_MAX) {
        return;
    }
    larger.pools[index].size += (uint32_t)bytes;
    for (size_t other = 0; other < larger.pool_count; other++) {
        board_pool *pool = &larger.pools[other];
        const uint64_t needed =
            pool->size + firmware_beside_pool(&larger, &self->floor->outside, other);
        if (pool->ram.value > 0 && (double)needed > pool->ram.value &&
            needed <= BOARD_POOL_SIZE_MAX) {
            append_text(&needs, "%s'%s' would need %s, and has %s", *needs.text ? "; " : "",
                        pool->name, format_memory(needed).text,
                        format_memory((uint64_t)pool->ram.value).text);
            pool->ram.value = (double)needed;
        }
    }
    if (*needs.text != '\0') {
        advice *entry = propose(self, "more_ram");
        entry->config.allocator = allocator;
        entry->config.board = larger;
        entry->extra_bytes = bytes;
        entry->needs = EFFORT_HARDWARE;
        append_text(&entry->action, "The RAM is too small%s: %s. Use a board that has that much",
                    allocator == SIM_CLASSIC               ? " for the classic zone"
                    : allocator == self->config->allocator ? ""
                                                           : " even for zonekit's allocator",
                    needs.text);
    }
}

static bool has_plan(const adviser *self)
{
    return layout_fits(&self->list->plan.layouts[LAYOUT_PLANNED]);
}

/* Grows the last pool until the run fits. If its RAM is too small for that, tries the others'. */
static bool check_enough(const adviser *self, sim_allocator allocator, failure *why)
{
    const size_t last = last_open_pool(&self->config->board);
    uint64_t bytes = 0;
    if (!find_shortfall(self, allocator, last, &bytes, why)) {
        return false;
    }
    propose_growth(self, allocator, last, bytes);
    if (bytes <= room_to_grow(self, last) && !overflows(self)) {
        return check(self, why);
    }
    for (size_t index = 0; index < last; index++) {
        propose_growth(self, allocator, index, bytes);
    }
    bool ok = check(self, why);
    for (size_t index = 0; ok && index < last && !some_size_fits(self, allocator); index++) {
        propose_growth(self, allocator, index, 2 * bytes);
        ok = check(self, why);
    }
    if (ok && !some_size_fits(self, allocator)) {
        propose_all_ram(self, allocator, last);
        ok = check(self, why);
    }
    if (ok && !some_size_fits(self, allocator) && !has_plan(self)) {
        propose_more_ram(self, allocator, last, bytes);
        ok = check(self, why);
    }
    return ok;
}

static double stall_of(const results *run)
{
    return stall_total(&run->stall.low);
}

static int least_stall_first(const void *a, const void *b)
{
    const advice *left = a;
    const advice *right = b;
    return left->needs != right->needs
               ? COMPARE(left->needs, right->needs)
               : COMPARE(stall_of(&left->outcome), stall_of(&right->outcome));
}

static int least_ram_first(const void *a, const void *b)
{
    const advice *left = a;
    const advice *right = b;
    return left->needs == right->needs && left->extra_bytes != right->extra_bytes
               ? COMPARE(left->extra_bytes, right->extra_bytes)
               : least_stall_first(a, b);
}

static void entry_free(advice *entry)
{
    results_free(&entry->outcome);
    free(entry->config.variant.supposed.items);
}

/* Cuts are listed elsewhere too, and must not crowd out the rest. */
static void keep_the_best(advice_list *list, const results *run)
{
    size_t kept = 0;
    size_t cuts = 0;
    ARRAY_SORT(&list->entries, all_fits(run) ? least_stall_first : least_ram_first);
    for (size_t i = 0; i < list->entries.count; i++) {
        advice *entry = &list->entries.items[i];
        const bool is_cut = strcmp(entry->kind, "cut") == 0;
        const bool gains =
            !all_fits(run) || stall_of(&entry->outcome) < (1 - least_gain) * stall_of(run);
        const bool has_place = (kept < ADVICE_KEPT + cuts && (!is_cut || cuts < CUTS_KEPT)) ||
                               entry->needs == EFFORT_HARDWARE;
        if (all_fits(&entry->outcome) && gains && has_place) {
            entry->action = printable(entry->action.text);
            entry->gain_seconds = stall_of(run) - stall_of(&entry->outcome);
            list->entries.items[kept++] = *entry;
            cuts += is_cut;
        } else {
            entry_free(entry);
        }
    }
    list->entries.count = kept;
}

static bool find_room(const adviser *self, failure *why)
{
    const sim_allocator allocator = self->config->allocator;
    if (self->run->fits) {
        if (!has_plan(self) && !some_size_fits(self, allocator)) {
            propose_more_ram(self, allocator, 0, 0);
        }
        return check(self, why);
    }
    /* For classic, the first proposal is zone on the same pools. */
    const bool try_zone = allocator == SIM_CLASSIC && !self->list->entries.items[0].outcome.fits;
    return check_enough(self, allocator, why) && (!try_zone || check_enough(self, SIM_ZONE, why));
}

bool advise(advice_list *list, const sim_scope *scope, const sim_config *config, const results *run,
            const results *floor, const cut_list *cuts, failure *why)
{
    const adviser self = {list, scope, config, run, floor};
    *list = (advice_list){0};
    propose_allocator_changes(&self);
    if (overflows(&self)) {
        propose_shrinking(&self);
    } else {
        propose_budgets(&self);
        propose_sites(&self);
    }
    propose_cuts(&self, cuts);
    const bool ok = propose_hints(&self, why) && check(&self, why) &&
                    (!overflows(&self) || propose_plan(&self, why)) &&
                    (all_fits(run) || find_room(&self, why));
    keep_the_best(list, run);
    return ok;
}

void advice_free(advice_list *list)
{
    for (size_t i = 0; i < list->entries.count; i++) {
        entry_free(&list->entries.items[i]);
    }
    free(list->entries.items);
    tuning_free(&list->learned);
    plan_free(&list->plan);
}
