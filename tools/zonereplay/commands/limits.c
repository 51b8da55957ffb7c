#include "zonereplay/commands/limits.h"

#include "common/report/report.h"
#include "zonereplay/commands/request.h"

typedef enum limit_unit { UNIT_SECONDS, UNIT_COUNT, UNIT_BYTES } limit_unit;

static const limit_unit units[LIMIT_KINDS] = {UNIT_SECONDS, UNIT_SECONDS, UNIT_COUNT,
                                              UNIT_COUNT,   UNIT_BYTES,   UNIT_BYTES};

/* After the heading, in the order of limit_kind. */
static const struct argp_option options[] = {
    {NULL, 0, NULL, 0,
     "Limits, which give exit status 1 if passed (a range counts at its worst):", 4},
    {"max-stall", KEYS_OF_LIMITS + LIMIT_STALL, "TIME", 0, "Stall in all, such as 5s", 0},
    {"max-frame-stall", KEYS_OF_LIMITS + LIMIT_FRAME_STALL, "TIME", 0,
     "Stall per frame of play, at the 99th percentile", 0},
    {"max-late-frames", KEYS_OF_LIMITS + LIMIT_LATE_FRAMES, "N", 0,
     "Frames of play that pass the deadline", 0},
    {"max-loads", KEYS_OF_LIMITS + LIMIT_LOADS, "N", 0, "Reads from storage", 0},
    {"max-load-bytes", KEYS_OF_LIMITS + LIMIT_LOAD_BYTES, "SIZE", 0, "Bytes read from storage", 0},
    {"min-headroom", KEYS_OF_LIMITS + LIMIT_HEADROOM, "SIZE", 0,
     "Bytes that must always be free or purgeable", 0},
    {0}};

static short_text option_name(size_t kind)
{
    short_text name;
    snprintf(name.text, sizeof name.text, "--%s", options[kind + 1].name);
    return name;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    if (key < KEYS_OF_LIMITS || key >= KEYS_OF_LIMITS + LIMIT_KINDS) {
        return ARGP_ERR_UNKNOWN;
    }
    limits *stated = state->input;
    const size_t kind = (size_t)(key - KEYS_OF_LIMITS);
    const short_text name = option_name(kind);
    stated->given[kind] = true;
    if (units[kind] == UNIT_SECONDS) {
        stated->value[kind] = seconds_argument(name.text, text);
    } else if (units[kind] == UNIT_BYTES) {
        stated->value[kind] = (double)size_argument(name.text, text);
    } else {
        stated->value[kind] = (double)count_argument(name.text, text, 0, INT64_MAX);
    }
    return 0;
}

const struct argp limits_argp = {.options = options, .parser = parse_option};

bool limits_apply_to(const limits *stated, const results *run, failure *why)
{
    for (size_t kind = LIMIT_STALL; kind <= LIMIT_LATE_FRAMES; kind++) {
        if (stated->given[kind] && !run->run.has_accesses) {
            return fail(why, "%s: the trace has no access counts, so its stall is unknown",
                        option_name(kind).text);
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
        const double limit = stated->value[kind];
        if (!stated->given[kind] ||
            (kind == LIMIT_HEADROOM ? measured[kind] >= limit : measured[kind] <= limit)) {
            continue;
        }
        status = EXIT_DOES_NOT_FIT;
        json_array_append_new(passed, json_pack("{s:s, s:f, s:f}", "limit", options[kind + 1].name,
                                                "allowed", limit, "actual", measured[kind]));
        if (document == NULL) {
            fprintf(out, "Limit passed: %s is %s, but the replay has %s%s.\n",
                    option_name(kind).text, format_in(units[kind], limit).text,
                    format_in(units[kind], measured[kind]).text,
                    units[kind] == UNIT_BYTES ? " bytes" : "");
        }
    }
    if (document != NULL) {
        json_object_set(document, "limits_passed", passed);
    }
    json_decref(passed);
    return status;
}
