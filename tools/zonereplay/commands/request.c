#include "zonereplay/commands/request.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/text.h"

enum { REPEATS_MAX = 100000 };
#define FRAME_MAX ((uint64_t)1 << 48)

static bool add_allocator(request *asked, const char *name, failure *why)
{
    const char *const names[] = {sim_allocator_name(SIM_ZONE), sim_allocator_name(SIM_CLASSIC)};
    size_t index;
    if (!choose_word("allocator", name, names, COUNT_OF(names), &index, why)) {
        return false;
    }
    for (size_t i = 0; i < asked->allocator_count; i++) {
        if (asked->allocators[i] == (sim_allocator)index) {
            return true;
        }
    }
    asked->allocators[asked->allocator_count++] = (sim_allocator)index;
    return asked->allocator_count == 1 || asked->takes_many_allocators ||
           fail(why, "this takes one allocator; 'zonereplay compare' takes several");
}

static bool read_allocators(void *asked, const char *list, failure *why)
{
    g_autofree char *copy = g_strdup(list);
    bool valid = true;
    for (char *rest = copy; valid && rest != NULL;) {
        valid = add_allocator(asked, trim(strsep(&rest, ",")), why);
    }
    return valid;
}

static bool read_policy(void *policy, const char *name, failure *why)
{
    const char *const names[] = {sim_policy_name(SIM_POLICY_DOOM),
                                 sim_policy_name(SIM_POLICY_NONE)};
    size_t index = 0;
    const bool known = choose_word("policy", name, names, COUNT_OF(names), &index, why);
    *(sim_policy *)policy = index == 0 ? SIM_POLICY_DOOM : SIM_POLICY_NONE;
    return known;
}

option_spec policy_option(sim_policy *policy)
{
    return (option_spec){
        "policy", "NAME",
        "What zone knows of the program's habits: doom (the default for DOOM's traces) or none",
        .read = read_policy, .context = policy};
}

/* "7", "7-9", "7..9", "7:9" or "7-". */
static bool read_frames(void *context, const char *text, failure *why)
{
    sim_scope *scope = context;
    const size_t length = strcspn(text, "-:.");
    const char *last = text + length + (strncmp(text + length, "..", 2) == 0 ? 2 : 1);
    g_autofree char *first = g_strndup(text, length);
    if (text[length] == '.' && last == text + length + 1) {
        return fail(why, "--frames: '%s' is not a range such as 100-200", text);
    }
    if (!parse_count_of("--frames", first, 0, FRAME_MAX, &scope->first_frame, why)) {
        return false;
    }
    if (text[length] == '\0' || *last == '\0') {
        scope->frame_count = text[length] == '\0' ? 1 : 0;
        return true;
    }
    uint64_t end = 0;
    const bool valid =
        parse_count_of("the end of --frames", last, scope->first_frame, FRAME_MAX, &end, why);
    scope->frame_count = end - scope->first_frame + 1;
    return valid;
}

static bool read_trace(void *context, const char *path, failure *why)
{
    request *asked = context;
    if (asked->trace_count > 0 && !asked->takes_many_traces) {
        return fail(why, "'%s' and '%s': this takes one trace, and a command must come first",
                    asked->traces[0], path);
    }
    if (asked->trace_count == REQUEST_TRACES_MAX) {
        return fail(why, "more than %d traces", REQUEST_TRACES_MAX);
    }
    asked->traces[asked->trace_count++] = path;
    return true;
}

void add_request_options(command_line *line, request *asked)
{
    sim_config *config = &asked->config;
    const option_spec table[] = {
        {.help = "Allocator:", .group = 2},
        {"allocator", "NAME", "zone (the library; the default) or classic (stock DOOM's)", 'a',
         .read = read_allocators, .context = asked},
        policy_option(&config->policy),
        {"hints", "FILE", "Placement hints for zone, from 'zonereplay tune'",
         .text = &config->hints_path},
        {"upkeep", "SIZE",
         "Bytes that zone_upkeep() may move after each frame, by default "
         "ZONE_DEFAULT_UPKEEP_BYTES; 0 for no call",
         .size = &config->upkeep_bytes},
        {.help = "What to count:", .group = 4},
        {"level", "NAME", "Only this level, even if another does not fit",
         .word = &asked->scope.level},
        {"frames", "FIRST-LAST", "Only these frames, counted from 0; LAST is optional",
         .read = read_frames, .context = &asked->scope},
        {"repeat", "N", "Play the trace's levels N times, as a long game would",
         .count = &asked->repeats, .least = 1, .most = REPEATS_MAX},
        {"deadline", "TIME",
         "Stall that a frame can bear, such as 3.7ms, in place of the board's frame budget",
         .seconds = &asked->deadline, .positive = true},
        {"json", NULL, JSON_HELP, .group = -1, .given = &asked->json},
        {.read = read_trace, .context = asked}};
    config->upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES;
    if (!asked->takes_many_budgets) {
        add_board_options(line, &asked->board);
    }
    ADD_OPTIONS(line, table);
    add_variant_options(line, &asked->variant);
}

static const char *shipped_trace(failure *why)
{
    g_autofree char *path = data_path("traces/doom1.ztrace");
    if (access(path, F_OK) == 0) {
        return g_intern_string(path);
    }
    fail(why, "no trace named, no .ztrace in this folder, and %s is missing", path);
    return NULL;
}

const char *find_default_trace(failure *why)
{
    glob_t found = {0};
    const char *path = NULL;
    if (glob("*.[zZ][tT][rR][aA][cC][eE]", 0, NULL, &found) != 0) {
        path = shipped_trace(why);
    } else if (found.gl_pathc == 1) {
        path = g_intern_string(found.gl_pathv[0]);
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

static bool load_board(const request *asked, const board_options *given, board *target,
                       failure *why)
{
    if (!board_from_options(target, given, !asked->pools_optional, why)) {
        return false;
    }
    if (asked->deadline > 0) {
        target->frame_budget = (figure){asked->deadline, {.basis = BASIS_GIVEN}};
    }
    return true;
}

bool request_board(const request *asked, const board_options *options, board *target, failure *why)
{
    return load_board(asked, options, target, why) &&
           variant_fit_board(&asked->config.variant, target, why);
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
bool check_trace(const char *path, failure *why)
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

static bool check_required(const request *asked, failure *why)
{
    for (size_t i = 0; i < asked->allocator_count; i++) {
        if (asked->allocators[i] == SIM_CLASSIC && asked->variant.required != NULL) {
            return fail(why, "--place: classic cannot be told in which pool '%s' lies",
                        asked->variant.required);
        }
    }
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
    if (!load_board(asked, &asked->board, &asked->config.board, why) ||
        !resolve_hints(asked, why)) {
        return false;
    }
    if (asked->trace_count == 0) {
        const char *path = find_default_trace(why);
        if (path == NULL || !check_trace(path, why)) {
            return false;
        }
        asked->traces[asked->trace_count++] = path;
    }
    asked->scope.trace = asked->traces[0];
    asked->scope.repeats = (uint32_t)asked->repeats;
    sim_config *config = &asked->config;
    return variant_resolve(&asked->variant, &asked->board, &config->board, asked->traces,
                           asked->trace_count, &config->variant, why) &&
           variant_fit_board(&config->variant, &config->board, why) && check_required(asked, why);
}

void request_free(request *asked)
{
    hints_free(&asked->hints);
    variant_options_free(&asked->variant);
}
