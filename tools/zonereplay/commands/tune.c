/* zonereplay tune: its options, the hints file and the summary. */
#include "zonereplay/analysis/tune.h"
#include "common/board/options.h"
#include "common/report/report.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/printable.h"
#include "common/support/units.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"

static void print_summary(FILE *file, const char *path, const tuning *result)
{
    fprintf(file, "Wrote %zu hints to %s.\n", result->table.count, printable(path).text);
    if (result->table.count == 0) {
        fputs("No hints clearly beat the default policy on these pools.\n", file);
    } else if (!result->fitted_before) {
        fprintf(file, "The traces fit only with them. Modelled stall: %s.\n",
                format_seconds(result->stall_after).text);
    } else {
        fprintf(file, "Modelled stall on the traces learned from: %s without them, %s with.\n",
                format_seconds(result->stall_before).text,
                format_seconds(result->stall_after).text);
    }
}

static bool resolve_traces(word_list *traces, failure *why)
{
    if (traces->count == 0) {
        const char *path = find_default_trace(why);
        if (path == NULL) {
            return false;
        }
        ARRAY_PUSH(traces, path);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < traces->count; i++) {
        ok = check_trace(traces->items[i], why);
    }
    return ok;
}

static int learn(const word_list *traces, const sim_config *base, const char *path, failure *why)
{
    g_autofree sim_scope *scopes = allocate(traces->count, sizeof *scopes);
    g_autoptr(GString) origin = g_string_new("");
    for (size_t i = 0; i < traces->count; ++i) {
        scopes[i].trace = traces->items[i];
        g_string_append_printf(origin, "%s%s", i > 0 ? ", " : "", path_base_name(scopes[i].trace));
    }
    output *const out = output_open(path, why);
    tuning result = {0};
    const bool tuned = out != NULL && tune(scopes, traces->count, base, NULL, &result, why);
    const bool is_misfit = tuned && result.misfit != NULL;
    if (is_misfit) {
        fprintf(stderr,
                "The pools are too small for %s, with or without hints, so none were written: try "
                "zonereplay explain.\n",
                printable(result.misfit).text);
    } else if (tuned) {
        hints_write(output_stream(out), origin->str, result.noted, result.table.count);
    }
    const bool written = output_close(out, tuned && !is_misfit, why);
    if (written) {
        /* On stderr, as the hints themselves may have gone to stdout. */
        print_summary(stderr, path, &result);
        report_board_warnings(stderr, &base->board);
    }
    tuning_free(&result);
    return written ? EXIT_FITS : is_misfit ? EXIT_DOES_NOT_FIT : report_failure(why);
}

int tune_command(int argc, char **argv)
{
    sim_config base = {.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES};
    board_options pools = {0};
    g_auto(variant_options) variant = {0};
    word_list traces = {0};
    const char *path = NULL;
    const option_spec own[] = {
        {"output", "FILE", "Write the hints here", 'o', .text = &path},
        policy_option(&base.policy),
        {"upkeep", "SIZE",
         "Bytes that zone_upkeep() may move after each frame; 0 if it is never called",
         .size = &base.upkeep_bytes},
        {.words = &traces}};
    command_line line = {
        "[TRACE...] POOLS -o FILE",
        .doc = "Learn from traces how much fast RAM each kind of block should leave to others, and "
               "write hints for these pools.\vThe file serves --hints, and #include in firmware."};
    ADD_OPTIONS(&line, own);
    add_board_options(&line, &pools);
    add_variant_options(&line, &variant);
    parse_command_line(&line, argc, argv);
    if (path == NULL) {
        exit_with_usage_error("name the hints file to write with -o FILE");
    }

    failure why;
    const bool resolved = board_from_options(&base.board, &pools, true, &why) &&
                          resolve_traces(&traces, &why) &&
                          variant_resolve(&variant, &pools, &base.board, traces.items, traces.count,
                                          &base.variant, &why) &&
                          variant_fit_board(&base.variant, &base.board, &why);
    const int status = resolved ? learn(&traces, &base, path, &why) : report_failure(&why);
    free(traces.items);
    return status;
}
