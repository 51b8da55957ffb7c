#include "zonereplay/page/run_log.h"

#include "common/report/report.h"
#include "zonereplay/view/streams.h"

static void survey_frame(void *context, simulation *sim, const frame_record *frame)
{
    notable_add(&((run_log *)context)->notable, sim, frame);
}

static void survey_end(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    (void)tail;
    if (failed) {
        postmortem_examine(&((run_log *)context)->failure, sim);
    }
}

sim_observer run_log_surveyor(run_log *log)
{
    return (sim_observer){.context = log, .on_frame = survey_frame, .on_end = survey_end};
}

static void add_pools(run_log *log, simulation *sim)
{
    for (size_t pool = 0; pool < sim_results(sim)->board.pool_count; pool++) {
        const zone_stats stats = sim_pool_stats(sim, pool);
        COLUMNS_ADD(&log->pools[pool], {"pinned", (int64_t)stats.pinned_bytes},
                    {"cached", (int64_t)stats.cached_bytes}, {"free", (int64_t)stats.free_bytes},
                    {"largest", (int64_t)stats.largest_possible},
                    {"fragmentationPermille", llround(1e3 * fragmentation_of(&stats))});
    }
}

static bool add_causes(run_log *log, const cause_list *found)
{
    if (found->count > 0 && !allowance_covers(&log->now, log->causes.rows)) {
        return false;
    }
    for (const frame_cause *cause = found->items; cause < found->items + found->count; cause++) {
        COLUMNS_ADD(&log->causes, {"at", log->now.row}, {"kind", cause->kind},
                    {"object", cause->row}, {"count", (int64_t)cause->count},
                    {"bytes", (int64_t)cause->bytes}, {"stall", in_microseconds(cause->seconds)});
    }
    return true;
}

static void add_frame(run_log *log, simulation *sim, const frame_record *frame, frame_state state)
{
    const results *run = sim_results(sim);
    const stall *low = &frame->stall.low;
    const bool with_slow =
        log->now.rank >= RANK_SPIKE && run->run.has_accesses && state < STATE_FAILED;
    const cause_list *found = causes_of_frame(&log->finder, sim, frame, with_slow);
    if (log->now.rank == RANK_NONE) {
        return;
    }
    const frame_detail causes = !add_causes(log, found) ? DETAIL_NONE
                                : with_slow             ? DETAIL_ACCESSES
                                                        : DETAIL_BLOCKS;
    const frame_detail heap = heap_log_add(&log->heap, sim, &log->now);
    const int64_t total = in_microseconds(stall_total(low));
    COLUMNS_ADD(
        &log->frames, {"number", (int64_t)frame->number}, {"level", (int64_t)run->level},
        {"state", state}, {"late", frame->playing && frame_is_late(&run->board, frame)},
        {"stall", total}, {"stallRange", in_microseconds(stall_total(&frame->stall.high)) - total},
        {"slowTier", in_microseconds(low->slow_tier)}, {"storage", in_microseconds(low->storage)},
        {"moves", in_microseconds(low->moves)}, {"allocator", in_microseconds(low->allocator)},
        {"rebuilds", in_microseconds(low->rebuilds)}, {"loadCount", (int64_t)frame->loads},
        {"loadBytes", (int64_t)frame->load_bytes}, {"rebuildCount", (int64_t)frame->rebuilds},
        {"purgeCount", (int64_t)frame->purges}, {"movedBytes", (int64_t)frame->moved_bytes},
        {"causeDetail", causes}, {"heapDetail", heap});
    add_pools(log, sim);
    log->now.row++;
}

static void record_frame(void *context, simulation *sim, const frame_record *frame)
{
    run_log *log = context;
    log->now.rank = notable_rank(&log->notable, frame->number);
    add_frame(log, sim, frame, state_of_frame(frame));
    log->now.frames_done++;
    if (notable_rank(&log->notable, frame->number + 1) >= RANK_SPIKE) {
        causes_start_afresh(&log->finder, sim);
    }
}

static void record_leaving(void *context, simulation *sim)
{
    causes_start_afresh(&((run_log *)context)->finder, sim);
}

static void record_end(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    run_log *log = context;
    const frame_state state = state_of_tail(tail, failed);
    if (state != STATE_IDLE || log->now.row == 0) {
        log->now.rank = RANK_WORST;
        add_frame(log, sim, tail, state == STATE_IDLE ? STATE_UNFINISHED : state);
    }
}

static void record_change(void *context, uint32_t id, uint32_t row)
{
    run_log *log = context;
    heap_log_note_change(&log->heap, id);
    causes_note_change(&log->finder, row);
}

sim_observer run_log_recorder(run_log *log, const results *surveyed)
{
    notable_finish(&log->notable, surveyed);
    log->now.frames = surveyed->frames;
    log->finder.by_misses = report_uses_cache(surveyed);
    return (sim_observer){.context = log,
                          .on_frame = record_frame,
                          .on_leave = record_leaving,
                          .on_end = record_end,
                          .on_change = record_change};
}

static void write_member(FILE *target, const char *name, const columns *grid)
{
    fprintf(target, ",\"%s\":", name);
    columns_write(grid, target);
}

void run_log_write(const run_log *log, const json_t *about, size_t pool_count, FILE *target)
{
    fputs("{\"about\":", target);
    json_dumpf(about, target, JSON_COMPACT);
    write_member(target, "frames", &log->frames);
    write_member(target, "causes", &log->causes);
    write_member(target, "placements", &log->heap.placements);
    write_member(target, "ends", &log->heap.ends);
    write_member(target, "heats", &log->heap.heats);
    for (size_t pool = 0; pool < pool_count; pool++) {
        fputs(pool == 0 ? ",\"pools\":[" : ",", target);
        columns_write(&log->pools[pool], target);
    }
    fputs("]}", target);
}

void run_log_free(run_log *log)
{
    notable_free(&log->notable);
    causes_free(&log->finder);
    columns_free(&log->frames);
    for (size_t pool = 0; pool < BOARD_POOLS_MAX; pool++) {
        columns_free(&log->pools[pool]);
    }
    columns_free(&log->causes);
    heap_log_free(&log->heap);
}
