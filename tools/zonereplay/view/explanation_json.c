#include "zonereplay/view/reports.h"

static json_t *origin_json(const char *site, const char *name)
{
    json_t *out = json_object();
    json_put(out, "site", json_text(site));
    json_put(out, "name", json_text(name));
    return out;
}

static json_t *holders_json(const named_holders *list, bool with_offsets)
{
    json_t *out = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const holder *item = &list->items[i];
        json_t *entry = origin_json(list->sites[i], list->names[i]);
        json_put(entry, "bytes", json_count(item->bytes));
        json_put(entry, with_offsets ? "offset" : "blocks",
                 json_count(with_offsets ? item->offset : item->blocks));
        json_array_append_new(out, entry);
    }
    return out;
}

static json_t *gap_json(const postmortem *heap)
{
    if (heap->splitter_count == 0) {
        return NULL;
    }
    json_t *out = json_object();
    json_put(out, "pool", json_count(heap->gap_pool));
    json_put(out, "offset", json_count(heap->gap_offset));
    json_put(out, "bytes", json_count(heap->gap_bytes));
    json_put(out, "splitter_count", json_count(heap->splitter_count));
    json_put(out, "splitters", holders_json(&heap->splitters, true));
    return out;
}

static json_t *postmortem_json(const explanation *found)
{
    const postmortem *heap = &found->heap;
    json_t *out = json_object();
    json_put(out, "no_allocator_could_fit", json_boolean(is_below_floor(found)));
    json_put(out, "unpinned_bytes", json_count(heap->unpinned_bytes));
    json_put(out, "largest_possible_bytes", json_count(heap->largest_possible));
    json_put(out, "shortfall_bytes", json_count(heap->shortfall));
    json_put(out, "best_gap", gap_json(heap));
    json_put(out, "holders_by_site", holders_json(&heap->sites, false));
    json_put(out, "holders_by_lump", holders_json(&heap->lumps, false));
    return out;
}

static json_t *ranking_json(const results *run, const object_ranking *ranking, bool rereads)
{
    json_t *out = json_array();
    for (size_t i = 0; i < ranking->count; i++) {
        const object_result *object = ranking->items[i];
        json_t *entry = origin_json(object->site, object->name);
        json_put(entry, "size", json_count(object->size));
        json_put(entry, rereads ? "rereads" : "slow_accesses",
                 json_count(rereads ? object->reloads : object->slow_accesses));
        if (!rereads) {
            json_put(entry, "line_fills",
                     board_has_caches(&run->board) ? json_count((uint64_t)object->line_fills)
                                                   : NULL);
            json_put(entry, "mapped", json_boolean(object->mapped));
        }
        json_put(entry, "seconds", json_real(ranking->scores[i]));
        json_array_append_new(out, entry);
    }
    return out;
}

static json_t *culprits_json(const explanation *found)
{
    const culprits *cost = &found->cost;
    const bool stalls = cost->seconds[cost->main_cost] > 0;
    json_t *out = json_object();
    json_put(out, "main_cost", stalls ? json_text(cost_kind_text(cost->main_cost)) : NULL);
    json_put(out, "rereads", json_count(cost->rereads));
    json_put(out, "reread_bytes", json_count(cost->reread_bytes));
    json_put(out, "reread_seconds", json_real(cost->seconds[COST_REREADS]));
    json_put(out, "most_reloaded", ranking_json(&found->run, &cost->reread, true));
    json_put(out, "hottest_in_slow_ram", ranking_json(&found->run, &cost->slow, false));
    return out;
}

static json_t *foresight_json(const results *limit)
{
    json_t *out = json_object();
    json_put(out, "stall_seconds", json_real(stall_total(&limit->stall.low)));
    json_put(out, "slow_tier_seconds", json_real(limit->stall.low.slow_tier));
    json_put(out, "slow_accesses", json_count(limit->slow_accesses));
    return out;
}

static json_t *advice_json(const explanation *found, const board_options *typed,
                           const advice *entry)
{
    static const char *const kinds[ADVICE_KINDS] = {"allocator", "hints",   "upkeep", "grow",
                                                    "shrink",    "split",   "plan",   "cut",
                                                    "leave_out", "more_ram"};
    const results *outcome = &entry->outcome;
    const double seconds = stall_total(&outcome->stall.low);
    json_t *out = json_object();
    json_put(out, "kind", json_text(kinds[entry->kind]));
    json_put(out, "action", json_text(entry->action.text));
    json_put(out, "needs_hardware", json_boolean(entry->needs >= EFFORT_RAM));
    json_put(out, "extra_bytes", json_count(entry->extra_bytes));
    json_put(out, "fits", json_boolean(results_exit_status(outcome) == EXIT_FITS));
    json_put(out, "loads", json_count(outcome->total.loads));
    json_put(out, "stall_seconds", outcome->run.has_accesses ? json_real(seconds) : NULL);
    json_put(out, "gain_seconds", found->run.fits ? json_real(entry->gain_seconds) : NULL);
    json_put(out, "commands", advice_commands(found, typed, entry));
    return out;
}

json_t *explanation_json(const explanation *found, const board_options *typed)
{
    json_t *out = report_json(&found->run);
    json_t *list = json_array();
    json_put(out, "floor_bytes", json_count(found->floor.peak_pinned_bytes));
    json_put(out, "peak", peak_json(&found->floor));
    json_put(out, "cuts", cuts_json(found));
    json_put(out, "postmortem", found->run.fits ? NULL : postmortem_json(found));
    json_put(out, "culprits", found->run.fits ? culprits_json(found) : NULL);
    json_put(out, "foresight",
             foresight_applies(&found->run) ? foresight_json(&found->foreseen) : NULL);
    for (size_t i = 0; i < found->advice.entries.count; i++) {
        json_array_append_new(list, advice_json(found, typed, &found->advice.entries.items[i]));
    }
    json_put(out, "advice", list);
    return out;
}
