#include "zonereplay/commands/limits.h"

#include "common/report/report.h"

typedef enum limit_unit { UNIT_SECONDS, UNIT_COUNT, UNIT_BYTES } limit_unit;

static const limit_unit units[LIMIT_KINDS] = {UNIT_SECONDS, UNIT_SECONDS, UNIT_COUNT,
                                              UNIT_COUNT,   UNIT_BYTES,   UNIT_BYTES};

static const option_spec options[LIMIT_KINDS] = {
    {"max-stall", "TIME", .help = "Stall in all, such as 5s"},
    {"max-frame-stall", "TIME", .help = "Stall per frame of play, at the 99th percentile"},
    {"max-late-frames", "N", .help = "Frames of play that pass the deadline"},
    {"max-loads", "N", .help = "Reads from storage"},
    {"max-load-bytes", "SIZE", .help = "Bytes read from storage"},
    {"min-headroom", "SIZE", .help = "Bytes that must always be free or purgeable"}};

void add_limit_options(command_line *line, limits *stated)
{
    static const option_spec heading = {
        .help = "Limits, which give exit status 1 if passed (a range counts at its worst):",
        .group = 5};
    add_options(line, &heading, 1);
    for (size_t kind = 0; kind < LIMIT_KINDS; kind++) {
        option_spec spec = options[kind];
        spec.given = &stated->given[kind];
        spec.seconds = units[kind] == UNIT_SECONDS ? &stated->seconds[kind] : NULL;
        spec.size = units[kind] == UNIT_BYTES ? &stated->amount[kind] : NULL;
        spec.count = units[kind] == UNIT_COUNT ? &stated->amount[kind] : NULL;
        spec.most = INT64_MAX;
        add_options(line, &spec, 1);
    }
}

bool limits_apply_to(const limits *stated, const results *run, failure *why)
{
    for (size_t kind = LIMIT_STALL; kind <= LIMIT_LATE_FRAMES; kind++) {
        if (stated->given[kind] && !run->run.has_accesses) {
            return fail(why, "--%s: the trace has no access counts, so its stall is unknown",
                        options[kind].name);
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
        const double limit =
            units[kind] == UNIT_SECONDS ? stated->seconds[kind] : (double)stated->amount[kind];
        if (!stated->given[kind] ||
            (kind == LIMIT_HEADROOM ? measured[kind] >= limit : measured[kind] <= limit)) {
            continue;
        }
        status = EXIT_DOES_NOT_FIT;
        json_array_append_new(passed, json_pack("{s:s, s:f, s:f}", "limit", options[kind].name,
                                                "allowed", limit, "actual", measured[kind]));
        if (document == NULL) {
            fprintf(out, "Limit passed: --%s is %s, but the replay has %s%s.\n", options[kind].name,
                    format_in(units[kind], limit).text, format_in(units[kind], measured[kind]).text,
                    units[kind] == UNIT_BYTES ? " bytes" : "");
        }
    }
    if (document != NULL) {
        json_object_set(document, "limits_passed", passed);
        report_print_json(out, document);
    }
    json_decref(passed);
    return status;
}
