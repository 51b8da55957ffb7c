/* zonereplay tune: its options, the hints file and the summary. */
#include <argp.h>
#include <stdlib.h>
#include <string.h>

#include "common/board/options.h"
#include "common/support/command.h"
#include "common/support/output.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonereplay/analysis/tune.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"

enum { OPTION_UPKEEP = KEYS_OF_COMMAND };

typedef struct tune_options {
    ARRAY_OF(sim_scope) scopes;
    board_options board;
    const char *output;
    uint64_t upkeep_bytes;
} tune_options;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    tune_options *const options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->board;
        return 0;
    case 'o':
        options->output = argument;
        return 0;
    case OPTION_UPKEEP:
        options->upkeep_bytes = size_argument("--upkeep", argument);
        return 0;
    case ARGP_KEY_ARG:
        output_protect_input(argument);
        ARRAY_PUSH(&options->scopes, (sim_scope){.trace = argument});
        return 0;
    case ARGP_KEY_END:
        if (options->scopes.count == 0) {
            exit_with_usage_error("name at least one trace to learn from");
        }
        if (options->output == NULL) {
            exit_with_usage_error("name the hints file to write with -o FILE");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void write_hints(FILE *file, const tune_options *options, const tuning *result)
{
    noted_hint *const hints = allocate(result->table.count + 1, sizeof *hints);
    for (size_t i = 0; i < result->table.count; ++i) {
        hints[i] = (noted_hint){result->table.hints[i], result->notes[i]};
    }
    char *origin = copy_text(basename(options->scopes.items[0].trace));
    for (size_t i = 1; i < options->scopes.count; ++i) {
        char *const longer =
            format_text("%s, %s", origin, basename(options->scopes.items[i].trace));
        free(origin);
        origin = longer;
    }
    hints_write(file, origin, hints, result->table.count);
    free(origin);
    free(hints);
}

static void print_summary(FILE *file, const char *path, const tuning *result)
{
    fprintf(file, "Wrote %zu hints to %s.\n", result->table.count, printable(path).text);
    if (!result->fits) {
        fputs("The pools are too small, with or without hints: try zonereplay explain.\n", file);
    } else if (result->table.count == 0) {
        fputs("No hints beat the default policy on these pools.\n", file);
    } else if (!result->fitted_before) {
        fprintf(file, "The traces fit only with them. Modelled stall: %s.\n",
                format_seconds(result->stall_after).text);
    } else {
        fprintf(file, "Modelled stall on the traces learned from: %s without them, %s with.\n",
                format_seconds(result->stall_before).text,
                format_seconds(result->stall_after).text);
    }
}

static int learn(const tune_options *options, failure *why)
{
    sim_config base = {.upkeep_bytes = options->upkeep_bytes};
    if (!board_from_options(&base.board, &options->board, true, why)) {
        return EXIT_BAD_INPUT;
    }
    output *const out = output_open(options->output, why);
    if (out == NULL) {
        return EXIT_BAD_INPUT;
    }
    tuning result = {.fits = false};
    const bool tuned = tune(options->scopes.items, options->scopes.count, &base, &result, why);
    if (tuned) {
        write_hints(output_stream(out), options, &result);
    }
    int status = EXIT_BAD_INPUT;
    if (output_close(out, tuned, why)) {
        /* On stderr, as the hints themselves may have gone to stdout. */
        print_summary(stderr, options->output, &result);
        status = result.fits ? EXIT_FITS : EXIT_DOES_NOT_FIT;
    }
    tuning_free(&result);
    return status;
}

int tune_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"output", 'o', "FILE", 0, "Write the hints here", 0},
        {"upkeep", OPTION_UPKEEP, "SIZE", 0,
         "Bytes that zone_upkeep() may move after each frame; 0 if it is never called", 0},
        {0}};
    static const struct argp_child children[] = {{&board_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "TRACE... -o FILE",
        .doc = "Learn from traces which blocks are hot and how long they stay pinned, and write "
               "hints for these pools.\vThe file serves --hints, and #include in firmware.",
        .children = children};

    tune_options options = {.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES};
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    failure why;
    const int status = learn(&options, &why);
    free(options.scopes.items);
    return status == EXIT_BAD_INPUT ? report_failure(&why) : status;
}
