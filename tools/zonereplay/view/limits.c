#include "zonereplay/view/limits.h"

#include "common/report/report.h"

const limit_spec limit_specs[LIMIT_KINDS] = {
    {"max-stall", UNIT_SECONDS, "Stall in all, such as 5s"},
    {"max-frame-stall", UNIT_SECONDS, "Stall per frame of play, at the 99th percentile"},
    {"max-late-frames", UNIT_COUNT, "Frames of play that pass the deadline"},
    {"max-loads", UNIT_COUNT, "Reads from storage"},
    {"max-load-bytes", UNIT_BYTES, "Bytes read from storage"},
    {"min-headroom", UNIT_BYTES, "Bytes that must always be free or purgeable"}};

bool limits_apply_to(const limits *stated, const results *run, failure *why)
{
    for (size_t kind = LIMIT_STALL; kind <= LIMIT_LATE_FRAMES; kind++) {
        if (stated->given[kind] && !run->run.has_accesses) {
            return fail(why, "--%s: the trace has no access counts, so its stall is unknown",
                        limit_specs[kind].option);
        }
    }
    if (stated->given[LIMIT_LATE_FRAMES] && run->board.frame_budget.value == 0) {
        return fail(why, "--max-late-frames needs --deadline, or a board with a frame budget");
    }
    return true;
}

static short_text format_in(limit_unit unit, double value)
{
    return unit == UNIT_SECONDS ? format_seconds(value) : format_count((uint64_t)value);
}

int limits_judge(const limits *stated, const results *run, json_t *document, FILE *out)
{
    const double measured[LIMIT_KINDS] = {
        stall_total(&run->stall.high), run->frame_stall_high.p99,     (double)run->late_frames,
        (double)run->total.loads,      (double)run->total.load_bytes, (double)run->headroom_bytes};
    json_t *passed = json_array();
    int status = results_exit_status(run);
    for (size_t kind = 0; kind < LIMIT_KINDS; kind++) {
        const limit_unit unit = limit_specs[kind].unit;
        const double limit =
            unit == UNIT_SECONDS ? stated->seconds[kind] : (double)stated->amount[kind];
        if (!stated->given[kind] ||
            (kind == LIMIT_HEADROOM ? measured[kind] >= limit : measured[kind] <= limit)) {
            continue;
        }
        status = EXIT_DOES_NOT_FIT;
        json_array_append_new(passed,
                              json_pack("{s:s, s:f, s:f}", "limit", limit_specs[kind].option,
                                        "allowed", limit, "actual", measured[kind]));
        if (document == NULL) {
            fprintf(out, "Limit passed: --%s is %s, but the replay has %s%s.\n",
                    limit_specs[kind].option, format_in(unit, limit).text,
                    format_in(unit, measured[kind]).text, unit == UNIT_BYTES ? " bytes" : "");
        }
    }
    if (document != NULL) {
        json_object_set(document, "limits_passed", passed);
        report_print_json(out, document);
    }
    json_decref(passed);
    return status;
}
