#include "zonereplay/analysis/program_advice.h"

#include "common/support/units.h"
#include "zonereplay/analysis/culprits.h"
#include "zonereplay/analysis/plan.h"

enum { SITES_TRIED = 3 };

static bool is_leavable(const object_result *object)
{
    return !object->cached && object->part == REGION_ZONE && *object->site != '\0';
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
        if (other->kind == ADVICE_LEAVE_OUT &&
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
    advice *entry = propose(self, ADVICE_LEAVE_OUT);
    ARRAY_PUSH(&entry->config.variant.supposed, (supposition){SUPPOSE_LEFT_OUT, .name = site});
    entry->extra_bytes = bytes;
    entry->needs = MAX(effort_to_grow(self, 0), EFFORT_PROGRAM);
    append_text(&entry->action, "Take the blocks of %s out of the zone, into %s of other fast RAM",
                site, format_memory(bytes).text);
}

/* A site that holds most of the heap would merely move the whole problem elsewhere. */
void propose_sites(const adviser *self)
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

static advice *propose_cut(const adviser *self, const cut *it)
{
    advice *entry = propose(self, ADVICE_CUT);
    free(entry->config.variant.supposed.items);
    entry->config.variant = it->variant;
    entry->config.variant.supposed = suppositions_copy(&it->variant.supposed);
    entry->needs =
        it->needs_flash && !board_has_flash(&self->config->board) ? EFFORT_RAM : EFFORT_PROGRAM;
    entry->action =
        it->kind == CUT_ALL ? printable("Make all the cuts of 'What to cut'") : it->action;
    return entry;
}

/* A run that fits need give nothing up, but may stall less with its lumps in the board's flash. */
void propose_cuts(const adviser *self, const cut_list *cuts)
{
    const board *target = &self->config->board;
    const bool is_whole = self->scope->level == NULL && self->scope->frame_count == 0;
    for (const cut *it = cuts->entries.items; it < cuts->entries.items + cuts->entries.count;
         it++) {
        const bool may_help = all_fits(self->run)
                                  ? it->kind == CUT_MAPPED && board_has_flash(target)
                                  : !is_whole || it->floor_bytes <= pool_bytes(target);
        if (may_help && cut_is_allowed(it, &self->config->board)) {
            propose_cut(self, it);
        }
    }
}

/* All of them together, or the only one; NULL if there is none. */
static const cut *deepest_cut(const adviser *self, const cut_list *cuts)
{
    const cut *deepest = NULL;
    for (const cut *it = cuts->entries.items; it < cuts->entries.items + cuts->entries.count;
         it++) {
        deepest =
            cut_is_allowed(it, &self->config->board) && (deepest == NULL || it->kind == CUT_ALL)
                ? it
                : deepest;
    }
    return deepest;
}

static bool can_plan(const adviser *self)
{
    bool knows_a_ram = false;
    for (size_t pool = 0; pool < self->config->board.pool_count; pool++) {
        knows_a_ram |= self->config->board.pools[pool].ram.value > 0;
    }
    failure unnamed;
    return knows_a_ram && self->floor->outside.recorded && self->run->run.has_accesses &&
           plan_can_name_pools(&self->config->board, &unnamed);
}

bool propose_plan(const adviser *self, const cut_list *cuts, failure *why)
{
    const cut *deepest = cuts != NULL ? deepest_cut(self, cuts) : NULL;
    if (!can_plan(self) || (cuts != NULL && deepest == NULL)) {
        return true;
    }
    advice *entry = deepest != NULL ? propose_cut(self, deepest) : propose(self, ADVICE_PLAN);
    entry->config.allocator = SIM_ZONE;
    g_auto(ram_plan) plan = {0};
    const bool ok = find_plan(&plan, self->scope, 1, &entry->config, false, why);
    layout *best = &plan.layouts[LAYOUT_PLANNED];
    if (ok && layout_fits(best)) {
        entry->plan_folder = unused_path("plan", "");
        adopt_outcome(self, entry, best->runs);
        append_text(&entry->action,
                    "%s the RAM: divide it between static data, the C heap and %s of pools",
                    deepest != NULL ? ". Then plan" : "Plan",
                    format_memory(pool_bytes(&entry->outcome.board)).text);
    } else {
        adopt_outcome(self, entry, &(results){0});
    }
    return ok;
}
