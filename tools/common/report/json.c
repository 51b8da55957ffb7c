#include "common/report/report.h"
#include "common/results/estimate.h"
#include "common/results/instructions.h"

static json_t *count_if(bool known, uint64_t count)
{
    return known ? json_count(count) : NULL;
}

static json_t *real_if(bool known, double value)
{
    return known ? json_real(value) : NULL;
}

static json_t *failure_json(const failure_result *failed)
{
    json_t *out = json_object();
    json_put(out, "frame", json_count(failed->frame));
    json_put(out, "size", json_count(failed->size));
    json_put(out, "cause", json_text(report_cause_word(failed->cause)));
    json_put(out, "level", json_text(failed->level));
    json_put(out, "site", json_text(failed->site));
    json_put(out, "name", json_text(failed->name));
    json_put(out, "tag", json_integer(failed->tag));
    json_put(out, "pinned_bytes", json_count(failed->pinned_bytes));
    return out;
}

static json_t *pool_json(const results *run, size_t index)
{
    static const char *const class_keys[TAG_CLASSES] = {"static_accesses", "level_accesses",
                                                        "cache_accesses"};
    const pool_result *pool = &run->pools[index];
    const bool known = run->run.has_accesses;
    json_t *out = json_object();
    json_put(out, "name", json_text(run->board.pools[index].name));
    json_put(out, "size", json_count(run->board.pools[index].size));
    json_put(out, "peak_pinned_bytes", json_count(pool->peak_pinned_bytes));
    json_put(out, "peak_used_bytes", json_count(pool->peak_used_bytes));
    json_put(out, "worst_fragmentation", json_real(pool->worst_fragmentation));
    json_put(out, "pinned_bytes", json_count(pool->last.pinned_bytes));
    json_put(out, "cached_bytes", json_count(pool->last.cached_bytes));
    json_put(out, "free_bytes", json_count(pool->last.free_bytes));
    json_put(out, "largest_possible_bytes", json_count(pool->last.largest_possible));
    json_put(out, "accesses", count_if(known, activity_accesses(&run->total, index, index + 1)));
    for (size_t kind = 0; kind < TAG_CLASSES && !run->run.live; kind++) {
        json_put(out, class_keys[kind], count_if(known, pool->class_accesses[kind]));
    }
    return out;
}

static json_t *level_json(const results *run, const level_result *level)
{
    json_t *out = json_object();
    json_put(out, "name", json_text(level->name));
    json_put(out, "first_frame", json_count(level->first_frame));
    json_put(out, "frames", json_count(level->frames));
    json_put(out, "peak_pinned_bytes", json_count(level->peak_pinned_bytes));
    json_put(out, "loads", json_count(level->loads));
    json_put(out, "load_bytes", json_count(level->load_bytes));
    json_put(out, "stall_seconds", real_if(run->run.has_accesses, level->stall_seconds));
    return out;
}

/* Each part of a stall, under a key that ends in the unit. */
static void put_parts(json_t *out, bool known, const stall *cost, const char *unit, double scale)
{
    static const char *const stems[STALL_CAUSES] = {"slow_tier", "storage", "move", "allocator",
                                                    "rebuild"};
    for (stall_cause cause = 0; cause < STALL_CAUSES; cause++) {
        json_put(out, short_format("%s_%s", stems[cause], unit).text,
                 real_if(known || !stall_needs_accesses(cause), scale * cost->of[cause]));
    }
}

json_t *report_frame_json(const results *run, const frame_record *frame)
{
    const stall *cost = &frame->stall.high;
    const bool known = run->run.has_accesses;
    json_t *out = json_object();
    json_put(out, "frame", json_count(frame->number));
    json_put(out, "level", json_text(frame->level));
    json_put(out, "stall_ms", real_if(known, 1e3 * stall_total(cost)));
    put_parts(out, known, cost, "ms", 1e3);
    json_put(out, "loads", json_count(frame->loads));
    json_put(out, "load_bytes", json_count(frame->load_bytes));
    return out;
}

static void put_stall(json_t *out, bool known, const stall *cost, const percentiles *frame)
{
    json_put(out, "stall_seconds", real_if(known, stall_total(cost)));
    put_parts(out, known, cost, "seconds", 1);
    json_put(out, "stall_ms_p50", real_if(known, 1e3 * frame->p50));
    json_put(out, "stall_ms_p99", real_if(known, 1e3 * frame->p99));
    json_put(out, "stall_ms_max", real_if(known, 1e3 * frame->max));
}

static json_t *worst_case_json(const results *run)
{
    if (!board_has_ranges(&run->board)) {
        return NULL;
    }
    json_t *out = json_object();
    put_stall(out, run->run.has_accesses, &run->stall.high, &run->frame_stall_high);
    return out;
}

static json_t *estimate_json(const results *run)
{
    frame_estimate frame;
    if (!estimate_frame(run, &frame)) {
        return NULL;
    }
    json_t *out = json_object();
    json_put(out, "frames_per_second", json_real(1 / frame.low));
    json_put(out, "frames_per_second_worst_case", json_real(1 / frame.high));
    json_put(out, "frame_ms", json_real(1e3 * frame.low));
    json_put(out, "cpu_ms", json_real(1e3 * frame.cpu));
    put_parts(out, true, &frame.stall.low, "ms", 1e3);
    json_put(out, "display_ms", real_if(frame.has_display, 1e3 * frame.display));
    return out;
}

static void put_if_assumed(void *context, const char *key, const char *value,
                           const provenance *from)
{
    if (from->basis == BASIS_ASSUMED) {
        json_put(context, printable(key).text, json_text(value));
    }
}

static void put_suppositions(json_t *out, const supposition_list *supposed)
{
    json_t *list = json_array();
    const char *first_left_out = NULL;
    for (size_t i = 0; i < supposed->count; i++) {
        const supposition *item = &supposed->items[i];
        json_array_append_new(list, json_pack("{s:o}", supposition_option(item->kind),
                                              json_text(report_supposition(item).text)));
        if (item->kind == SUPPOSE_LEFT_OUT && first_left_out == NULL) {
            first_left_out = item->name;
        }
    }
    json_put(out, "left_out_site", json_text(first_left_out));
    json_put(out, "supposed", list);
}

json_t *report_setup_json(const run_description *run, const board *target)
{
    json_t *out = json_object();
    json_t *assumed = json_object();
    board_visit_figures(target, put_if_assumed, assumed);
    json_put(out, "source", json_text(run->source));
    json_put(out, "description", json_text(run->description));
    json_put(out, "scope", json_text(run->scope));
    json_put(out, "repeats", json_count(run->repeats > 1 ? run->repeats : 1));
    json_put(out, "incomplete", json_boolean(run->incomplete));
    json_put(out, "gaps", report_gaps_json(run->gaps));
    json_put(out, "frame_calls", json_count(run->frame_calls));
    json_put(out, "allocator", json_text(run->allocator));
    json_put(out, "policy", json_text(run->policy));
    json_put(out, "never_move", json_boolean(run->never_move));
    json_put(out, "mapped", json_boolean(run->mapped));
    json_put(out, "hints", json_text(run->hints));
    json_put(out, "upkeep_bytes", json_count(run->upkeep_bytes));
    json_put(out, "malloc_only", json_boolean(run->malloc_only));
    json_put(out, "malloc_in_zone", json_boolean(run->malloc_in_zone));
    put_suppositions(out, &run->supposed);
    json_put(out, "board", json_text(*target->name != '\0' ? target->name : NULL));
    json_put(out, "assumed", assumed);
    report_put_board_warnings(out, target);
    return out;
}

static void put_lists(json_t *out, const results *run)
{
    json_t *pools = json_array();
    json_t *levels = json_array();
    json_t *frames = json_array();
    for (size_t i = 0; i < run->board.pool_count; i++) {
        json_array_append_new(pools, pool_json(run, i));
    }
    for (size_t i = 1; i < run->levels.count; i++) {
        if (run->levels.items[i].frames > 0 || run->levels.items[i].peak_pinned_bytes > 0) {
            json_array_append_new(levels, level_json(run, &run->levels.items[i]));
        }
    }
    for (size_t i = 0; i < run->worst_frame_count; i++) {
        json_array_append_new(frames, report_frame_json(run, &run->worst_frames[i]));
    }
    json_put(out, "pools", pools);
    json_put(out, "levels", levels);
    json_put(out, "worst_frames", frames);
}

static json_t *flash_json(const results *run)
{
    return run->mapped_accesses == 0
               ? NULL
               : json_pack("{s:f, s:o}", "seconds", stall_total(&run->flash_stall.low), "writes",
                           json_count(run->mapped_writes));
}

static json_t *work_json(const activity *counts)
{
    static const char *const keys[WORK_KINDS] = {
        [WORK_ZONE_CALL] = "zone_calls",       [WORK_ZONE_READ] = "zone_reads",
        [WORK_ZONE_WRITE] = "zone_writes",     [WORK_CLASSIC_CALL] = "classic_calls",
        [WORK_CLASSIC_READ] = "classic_reads", [WORK_CLASSIC_WRITE] = "classic_writes",
        [WORK_ZONE_STEP] = "zone_steps",       [WORK_REBUILD_NARROW] = "rebuild_narrow",
        [WORK_REBUILD_WORD] = "rebuild_words"};
    json_t *out = json_object();
    for (work_kind kind = 0; kind < WORK_KINDS; kind++) {
        json_put(out, keys[kind], json_count(counts->work[kind]));
    }
    return out;
}

static void put_accesses(json_t *out, const results *run)
{
    const bool known = run->run.has_accesses;
    const bool knows_misses = known && board_has_caches(&run->board);
    json_put(out, "accesses", count_if(known, run->accesses));
    json_put(out, "slow_accesses", count_if(known, run->slow_accesses));
    json_put(out, "mapped_accesses", count_if(known, run->mapped_accesses));
    json_put(out, "flash", flash_json(run));
    json_put(out, "line_fills", count_if(knows_misses, run->missed.fills));
    json_put(out, "write_backs", count_if(knows_misses, run->missed.write_backs));
    json_put(out, "allocator_instructions",
             json_count((uint64_t)allocator_instructions(&run->total)));
    json_put(out, "rebuild_instructions",
             count_if(known, (uint64_t)rebuild_instructions(&run->total)));
    json_put(out, "work", work_json(&run->total));
}

static json_t *slow_card_json(const results *run)
{
    stall_range cost;
    return estimate_slow_card(run, &cost)
               ? json_pack("{s:f, s:f, s:f}", "latency_ms", 1e3 * SLOW_CARD_LATENCY,
                           "bytes_per_second", SLOW_CARD_RATE, "stall_seconds",
                           stall_total(&cost.low))
               : NULL;
}

json_t *report_json(const results *run)
{
    const bool known = run->run.has_accesses;
    const bool has_budget = run->board.frame_budget.value > 0;
    json_t *out = report_setup_json(&run->run, &run->board);
    json_put(out, "fits", json_boolean(zone_fits(run)));
    report_put_firmware(out, run);
    json_put(out, "failure", run->fits ? NULL : failure_json(&run->failure));
    json_put(out, "failures_elsewhere", json_count(run->failures_elsewhere));
    json_put(out, "refusals", json_count(run->refusals));
    json_put(out, "frames", json_count(run->frames));
    json_put(out, "peak_pinned_bytes", json_count(run->peak_pinned_bytes));
    json_put(out, "headroom_bytes", count_if(!run->run.live, run->headroom_bytes));
    json_put(out, "loads", json_count(run->total.loads));
    json_put(out, "load_bytes", json_count(run->total.load_bytes));
    json_put(out, "rebuilds", json_count(run->total.rebuilds));
    json_put(out, "purges", json_count(run->total.purges));
    json_put(out, "moves", json_count(run->total.moves));
    json_put(out, "moved_bytes", json_count(run->total.moved_bytes));
    put_accesses(out, run);
    put_stall(out, known, &run->stall.low, &run->frame_stall_low);
    json_put(out, "worst_case", worst_case_json(run));
    json_put(out, "slow_card", slow_card_json(run));
    json_put(out, "played_frames", json_count(run->played_frames));
    json_put(out, "deadline_ms", real_if(has_budget, 1e3 * run->board.frame_budget.value));
    json_put(out, "late_frames", count_if(has_budget, run->late_frames));
    json_put(out, "estimate", estimate_json(run));
    put_lists(out, run);
    return out;
}

json_t *report_json_list(const results *runs, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, report_json(&runs[i]));
    }
    return list;
}

void report_print_json(FILE *out, json_t *document)
{
    json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    fputc('\n', out);
    json_decref(document);
}
