#include "zonereplay/page/run_facts.h"

#include "zonereplay/page/object_tables.h"
#include "zonereplay/view/reports.h"

static json_t *failure_of(const results *run, const postmortem *heap, const results *floor)
{
    prose out;
    prose_open(&out);
    fprintf(out.text, "%s\n", report_verdict(run).text);
    failure_cause_print(&out, run, heap, floor);
    json_t *gap =
        heap->splitter_count == 0
            ? json_null()
            : json_pack("{so so so so}", "pool", json_count(heap->gap_pool), "offset",
                        json_count(heap->gap_offset), "bytes", json_count(heap->gap_bytes), "title",
                        json_text(splitters_title(run, heap).text));
    return json_pack("{so sb so so}", "frame", json_count(run->failure.frame), "isCounted",
                     !run->failure.is_uncounted, "why", prose_close(&out), "gap", gap);
}

static json_t *worst_frames_of(const results *run)
{
    json_t *list = json_array();
    for (size_t i = 0; i < run->worst_frame_count; i++) {
        const frame_record *frame = &run->worst_frames[i];
        json_array_append_new(list, json_pack("{so so}", "frame", json_count(frame->number),
                                              "cause", json_text(report_frame_cause(frame).text)));
    }
    return list;
}

/* Where a run has no failure, and no stall that is known, its peak matters most. */
static uint64_t opening_frame(const results *run, const notable_frames *notable)
{
    return !run->fits                                            ? run->failure.frame
           : run->run.has_accesses && run->worst_frame_count > 0 ? run->worst_frames[0].number
                                                                 : notable->peak_frame;
}

json_t *run_facts_json(const results *run, const run_log *log, const results *floor)
{
    json_t *levels = json_array();
    for (size_t i = 0; i < run->levels.count; i++) {
        json_array_append_new(levels, json_text(run->levels.items[i].name));
    }
    json_t *out = json_object();
    json_put(out, "name", json_text(run->run.allocator));
    json_put(out, "openingFrame", json_count(opening_frame(run, &log->notable)));
    json_put(out, "peakFrame", fails_before_counting(run) ? NULL : json_count(run->peak_frame));
    json_put(out, "levels", levels);
    json_put(out, "stride", json_count(UINT64_C(1) << log->notable.halvings));
    json_put(out, "failure", run->fits ? NULL : failure_of(run, &log->failure, floor));
    json_put(out, "worstFrames", worst_frames_of(run));
    json_put(out, "slowUnit", json_text(slow_count_title(run)));
    json_put(out, "objects", object_names(run));
    json_put(out, "tables", object_tables(run));
    return out;
}
