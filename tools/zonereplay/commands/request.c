#include "zonereplay/commands/request.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/report/report.h"
#include "common/support/command.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "zonereplay/commands/commands.h"

enum {
    KEY_HINTS = KEYS_OF_REQUEST,
    KEY_UPKEEP,
    KEY_LEAVE_OUT,
    KEY_DEADLINE,
    KEY_JSON,
    KEY_LEVEL,
    KEY_FRAMES,
    KEY_REPEAT
};
enum { REPEATS_MAX = 100000 };
#define FRAME_MAX ((uint64_t)1 << 48)
#define SIZE_ARGUMENT_MAX ((uint64_t)1 << 50)

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Allocator:", 2},
    {"allocator", 'a', "NAME", 0, "zone (the library; the default) or classic (stock DOOM's)", 0},
    {"hints", KEY_HINTS, "FILE", 0, "Placement hints for zone, from 'zonereplay tune'", 0},
    {"upkeep", KEY_UPKEEP, "SIZE", 0,
     "Bytes that zone_upkeep() may move after each frame, by default ZONE_DEFAULT_UPKEEP_BYTES; 0 "
     "for no call",
     0},
    {"leave-out", KEY_LEAVE_OUT, "SITE", 0,
     "Suppose that the blocks from this call site lay outside the zone, in fast RAM", 0},
    {NULL, 0, NULL, 0, "What to count:", 3},
    {"level", KEY_LEVEL, "NAME", 0, "Only this level, even if another does not fit", 0},
    {"frames", KEY_FRAMES, "FIRST-LAST", 0, "Only these frames, counted from 0; LAST is optional",
     0},
    {"repeat", KEY_REPEAT, "N", 0, "Play the trace's levels N times, as a long game would", 0},
    {"deadline", KEY_DEADLINE, "TIME", 0,
     "Stall that a frame can bear, such as 3.7ms, in place of the board's frame budget", 0},
    {"json", KEY_JSON, NULL, 0, "Print one JSON object", -1},
    {0}};

static _Noreturn void refuse_argument(const char *option, failure *why)
{
    fail_within(why, "%s", option);
    exit_with_failure(why);
}

uint64_t size_argument(const char *option, const char *text)
{
    failure why;
    uint64_t bytes;
    if (!parse_size(text, SIZE_ARGUMENT_MAX, &bytes, &why)) {
        refuse_argument(option, &why);
    }
    return bytes;
}

uint64_t count_argument(const char *option, const char *text, uint64_t low, uint64_t high)
{
    failure why;
    uint64_t count;
    if (!parse_count(text, high, &count, &why)) {
        refuse_argument(option, &why);
    }
    if (count < low) {
        exit_with_usage_error("%s must be at least %s", option, format_count(low).text);
    }
    return count;
}

double seconds_argument(const char *option, const char *text)
{
    failure why;
    double seconds;
    if (!parse_seconds(text, 0, &seconds, &why)) {
        refuse_argument(option, &why);
    }
    return seconds;
}

static void add_allocator(request *asked, const char *name)
{
    const char *const names[] = {sim_allocator_name(SIM_ZONE), sim_allocator_name(SIM_CLASSIC)};
    failure why;
    size_t index;
    if (!choose_word("allocator", name, names, COUNT_OF(names), &index, &why)) {
        exit_with_failure(&why);
    }
    for (size_t i = 0; i < asked->allocator_count; i++) {
        if (asked->allocators[i] == (sim_allocator)index) {
            return;
        }
    }
    if (asked->allocator_count > 0 && !asked->takes_many_allocators) {
        exit_with_usage_error("this takes one allocator; 'zonereplay compare' takes several");
    }
    asked->allocators[asked->allocator_count++] = (sim_allocator)index;
}

static void parse_allocators(request *asked, const char *list)
{
    char *copy = copy_text(list);
    for (char *rest = copy; rest != NULL;) {
        add_allocator(asked, trim(strsep(&rest, ",")));
    }
    free(copy);
}

/* "7", "7-9", "7..9", "7:9" or "7-". */
static void parse_frames(sim_scope *scope, const char *text)
{
    const size_t length = strcspn(text, "-:.");
    const char *last = text + length + (strncmp(text + length, "..", 2) == 0 ? 2 : 1);
    char *first = format_text("%.*s", (int)length, text);
    if (text[length] == '.' && last == text + length + 1) {
        exit_with_usage_error("--frames: '%s' is not a range such as 100-200", text);
    }
    scope->first_frame = count_argument("--frames", first, 0, FRAME_MAX);
    free(first);
    if (text[length] == '\0') {
        scope->frame_count = 1;
    } else if (*last == '\0') {
        scope->frame_count = 0;
    } else {
        scope->frame_count =
            count_argument("the end of --frames", last, scope->first_frame, FRAME_MAX) -
            scope->first_frame + 1;
    }
}

static void add_trace(request *asked, const char *path)
{
    if (asked->trace_count > 0 && !asked->takes_many_traces) {
        exit_with_usage_error("'%s' and '%s': this takes one trace, and a command must come first",
                              asked->traces[0], path);
    }
    if (asked->trace_count == REQUEST_TRACES_MAX) {
        exit_with_usage_error("more than %d traces", REQUEST_TRACES_MAX);
    }
    asked->traces[asked->trace_count++] = path;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *asked = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        asked->config.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES;
        break;
    case ARGP_KEY_ARG:
        add_trace(asked, text);
        break;
    case 'a':
        parse_allocators(asked, text);
        break;
    case KEY_HINTS:
        asked->config.hints_path = text;
        break;
    case KEY_UPKEEP:
        asked->config.upkeep_bytes = size_argument("--upkeep", text);
        break;
    case KEY_LEAVE_OUT:
        if (asked->config.left_out_site != NULL) {
            exit_with_usage_error("--leave-out takes one call site");
        }
        asked->config.left_out_site = text;
        break;
    case KEY_LEVEL:
        asked->scope.level = trim(text);
        break;
    case KEY_FRAMES:
        parse_frames(&asked->scope, text);
        break;
    case KEY_REPEAT:
        asked->scope.repeats = (uint32_t)count_argument("--repeat", text, 1, REPEATS_MAX);
        break;
    case KEY_DEADLINE:
        asked->deadline = seconds_argument("--deadline", text);
        if (asked->deadline == 0) {
            exit_with_usage_error("--deadline must be more than 0");
        }
        break;
    case KEY_JSON:
        asked->json = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static error_t parse_with_pools(int key, char *text, struct argp_state *state)
{
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &((request *)state->input)->board;
    }
    return parse_option(key, text, state);
}

static const struct argp_child pool_children[] = {{&board_argp, 0, NULL, 0}, {0}};
const struct argp request_argp = {
    .options = options, .parser = parse_with_pools, .children = pool_children};
const struct argp request_argp_without_pools = {.options = options, .parser = parse_option};

static char *shipped_trace(failure *why)
{
    char *path = data_path("traces/doom1.ztrace");
    if (access(path, F_OK) == 0) {
        return path;
    }
    fail(why, "no trace named, no .ztrace in this folder, and %s is missing", path);
    free(path);
    return NULL;
}

static char *find_default_trace(failure *why)
{
    glob_t found = {0};
    char *path = NULL;
    if (glob("*.[zZ][tT][rR][aA][cC][eE]", 0, NULL, &found) != 0) {
        path = shipped_trace(why);
    } else if (found.gl_pathc == 1) {
        path = copy_text(found.gl_pathv[0]);
    } else {
        printable_text list = {""};
        for (size_t i = 0; i < found.gl_pathc; i++) {
            append_text(&list, "%s%s", i > 0 ? ", " : "", found.gl_pathv[i]);
        }
        fail(why, "name one of the traces in this folder: %s", list.text);
    }
    globfree(&found);
    return path;
}

bool request_board(const request *asked, const board_options *given, board *target, failure *why)
{
    if (!board_from_options(target, given, !asked->pools_optional, why)) {
        return false;
    }
    if (asked->deadline > 0) {
        target->frame_budget = (figure){asked->deadline, {.basis = BASIS_GIVEN}};
    }
    return true;
}

static bool resolve_hints(request *asked, failure *why)
{
    sim_config *config = &asked->config;
    if (config->hints_path == NULL) {
        return true;
    }
    if (asked->allocator_count == 1 && config->allocator != SIM_ZONE) {
        return fail(why, "--hints needs the allocator zone; classic takes none");
    }
    if (!hints_load(&asked->hints, config->hints_path, why)) {
        return false;
    }
    config->hints = asked->hints.hints;
    config->hint_count = asked->hints.count;
    return true;
}

/* A word that names no file may be a command, mistyped or out of place. */
static bool check_trace(const char *path, failure *why)
{
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    if (strcmp(path, "-") == 0 || (exists && S_ISFIFO(file.st_mode))) {
        return fail(why, "%s: a trace is read several times, so it must be a file, not a pipe",
                    path);
    }
    const char *meant = exists ? NULL : nearest_command(path);
    if (meant != NULL) {
        return fail(why, "there is no file '%s'; did you mean 'zonereplay %s ...'?", path, meant);
    }
    output_protect_input(path);
    return true;
}

bool request_resolve(request *asked, failure *why)
{
    for (size_t i = 0; i < asked->trace_count; i++) {
        if (!check_trace(asked->traces[i], why)) {
            return false;
        }
    }
    if (asked->allocator_count == 0) {
        asked->allocators[asked->allocator_count++] = SIM_ZONE;
    }
    asked->config.allocator = asked->allocators[0];
    if (!request_board(asked, &asked->board, &asked->config.board, why) ||
        !resolve_hints(asked, why)) {
        return false;
    }
    if (asked->trace_count == 0) {
        asked->default_trace = find_default_trace(why);
        if (asked->default_trace == NULL || !check_trace(asked->default_trace, why)) {
            return false;
        }
        asked->traces[asked->trace_count++] = asked->default_trace;
    }
    asked->scope.trace = asked->traces[0];
    return true;
}

void request_free(request *asked)
{
    hints_free(&asked->hints);
    free(asked->default_trace);
}
