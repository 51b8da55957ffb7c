#include "zonereplay/analysis/advice.h"

#include "common/support/units.h"
#include "zonereplay/analysis/program_advice.h"
#include "zonereplay/analysis/size_advice.h"

enum { ADVICE_KEPT = 6, CUTS_KEPT = 2 };
static const double least_gain = 0.01;

static void propose_allocator_changes(const adviser *self)
{
    const sim_config *config = self->config;
    if (config->allocator == SIM_CLASSIC) {
        advice *entry = propose(self, ADVICE_ALLOCATOR);
        entry->config.allocator = SIM_ZONE;
        append_text(&entry->action, "Use zonekit's allocator in place of the classic zone");
    } else if (config->upkeep_bytes != ZONE_DEFAULT_UPKEEP_BYTES) {
        advice *entry = propose(self, ADVICE_UPKEEP);
        entry->config.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES;
        append_text(&entry->action, "Call zone_upkeep(%s) after each frame",
                    format_size(ZONE_DEFAULT_UPKEEP_BYTES).text);
    }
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
    const bool is_whole = sim_scope_is_whole(self->scope);
    const bool is_unhinted = is_whole && config->allocator == SIM_ZONE && config->hint_count == 0;
    if (!tune(&(sim_scope){.trace = self->scope->trace}, 1, config, is_unhinted ? self->run : NULL,
              &list->learned, why)) {
        return false;
    }
    if (list->learned.table.count > 0) {
        advice *entry = propose(self, ADVICE_HINTS);
        entry->needs_tuning = true;
        entry->config.allocator = SIM_ZONE;
        entry->config.hints = list->learned.table.hints;
        entry->config.hint_count = list->learned.table.count;
        entry->config.hints_path = unused_path("tuned", ".hints");
        append_text(&entry->action, "Use %shints learned from this trace",
                    config->allocator == SIM_ZONE ? "" : "zonekit's allocator, with ");
        if (is_whole) {
            list->learned.runs->run.hints = entry->config.hints_path;
            adopt_outcome(self, entry, list->learned.runs);
        }
    }
    return check_proposals(self, why);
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
        const bool is_cut = entry->kind == ADVICE_CUT;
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

static bool fits_this_board(const advice_list *list)
{
    bool found = false;
    for (size_t i = 0; i < list->entries.count; i++) {
        found |=
            all_fits(&list->entries.items[i].outcome) && list->entries.items[i].needs < EFFORT_RAM;
    }
    return found;
}

bool begin_advice(const adviser *self, failure *why)
{
    propose_allocator_changes(self);
    propose_sizes(self);
    if (!overflows(self)) {
        propose_sites(self);
    }
    return check_proposals(self, why) && propose_hints(self, why) && propose_plan(self, NULL, why);
}

bool finish_advice(const adviser *self, const cut_list *cuts, failure *why)
{
    propose_cuts(self, cuts);
    bool ok = check_proposals(self, why);
    if (ok && !all_fits(self->run)) {
        ok = find_room(self, why) && (fits_this_board(self->list) || propose_plan(self, cuts, why));
    }
    keep_the_best(self->list, self->run);
    return ok;
}

void advice_free(advice_list *list)
{
    for (size_t i = 0; i < list->entries.count; i++) {
        entry_free(&list->entries.items[i]);
    }
    free(list->entries.items);
    tuning_free(&list->learned);
}
