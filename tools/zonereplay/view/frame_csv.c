#include "zonereplay/view/streams.h"

#include <inttypes.h>
#include <string.h>

#include "common/support/text.h"

void frame_csv_begin(FILE *target, size_t pool_count)
{
    static const char *const per_pool[] = {"pinned_bytes", "cached_bytes", "free_bytes",
                                           "largest_possible_bytes", "fragmentation"};
    fputs("frame,level,state,loads,load_bytes,rebuilds,purges,moved_bytes,storage_ms,moves_ms,"
          "accesses,slow_accesses,slow_tier_ms,stall_ms,stall_ms_high",
          target);
    for (size_t pool = 0; pool < pool_count; pool++) {
        for (size_t i = 0; i < COUNT_OF(per_pool); i++) {
            fprintf(target, ",pool%zu_%s", pool + 1, per_pool[i]);
        }
    }
    fputs(",allocator_ms,rebuilds_ms,mapped_accesses,line_fills,write_backs\n", target);
}

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
static void write_text(FILE *target, const char *text)
{
    const printable_text shown = printable(text);
    const char first = shown.text[strspn(shown.text, " ")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", target);
    for (const char *letter = shown.text; *letter; letter++) {
        if (*letter == '"') {
            fputc('"', target);
        }
        fputc(*letter, target);
    }
    fputc('"', target);
}

void frame_csv_add(FILE *target, simulation *sim, const frame_record *frame, frame_state state)
{
    static const char *const states[STATE_IDLE] = {"play", "other", "failed", "unfinished"};
    const results *run = sim_results(sim);
    const stall *low = &frame->stall.low;
    fprintf(target, "%" PRIu64 ",", frame->number);
    write_text(target, frame->level);
    fprintf(target, ",%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%.6f,%.6f",
            states[state], frame->loads, frame->load_bytes, frame->rebuilds, frame->purges,
            frame->moved_bytes, 1e3 * low->storage, 1e3 * low->moves);
    if (run->run.has_accesses) {
        fprintf(target, ",%" PRIu64 ",%" PRIu64 ",%.6f,%.6f,%.6f", frame->accesses,
                frame->slow_accesses, 1e3 * low->slow_tier, 1e3 * stall_total(low),
                1e3 * stall_total(&frame->stall.high));
    } else {
        fputs(",,,,,", target);
    }
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        const zone_stats stats = sim_pool_stats(sim, pool);
        fprintf(target, ",%zu,%zu,%zu,%zu,%.4f", stats.pinned_bytes, stats.cached_bytes,
                stats.free_bytes, stats.largest_possible, fragmentation_of(&stats));
    }
    fprintf(target, ",%.6f,", 1e3 * low->allocator);
    if (run->run.has_accesses) {
        fprintf(target, "%.6f,%" PRIu64, 1e3 * low->rebuilds, frame->mapped_accesses);
    } else {
        fputc(',', target);
    }
    if (board_has_caches(&run->board)) {
        fprintf(target, ",%" PRIu64 ",%" PRIu64 "\n", frame->missed.fills,
                frame->missed.write_backs);
    } else {
        fputs(",,\n", target);
    }
}
