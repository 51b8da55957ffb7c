/* What to change, with the commands that show each gain. */
#include "zonereplay/view/reports.h"

static void print_gain(prose *out, const results *run, const advice *entry)
{
    const results *outcome = &entry->outcome;
    const bool known = run->run.has_accesses;
    if (all_fits(run)) {
        fprintf(out->text, "     The %s falls by %s, from %s to %s.\n",
                known ? "stall" : "known stall",
                format_share(entry->gain_seconds, stall_total(&run->stall.low)).text,
                format_stall(&run->stall).text, format_stall(&outcome->stall).text);
    } else {
        fprintf(out->text, "     %s fits, with %s of headroom and %s%s.\n",
                zone_fits(outcome) ? "It" : "What the trace has",
                format_memory(outcome->headroom_bytes).text,
                known ? format_stall(&outcome->stall).text : "an unknown stall",
                known ? " of stall" : "");
    }
}

static void print_command(prose *out, const json_t *arguments)
{
    prose_mark(out, PROSE_COMMAND);
    fputs("     $ zonereplay", out->text);
    print_arguments(out->text, arguments);
    fputc('\n', out->text);
}

void advice_print(prose *out, const explanation *found, const board_options *typed)
{
    const advice_list *list = &found->advice;
    if (list->entries.count == 0) {
        fprintf(out->text, "\nNo advice: no change that was replayed %s.\n",
                results_exit_status(&found->run) == EXIT_FITS ? "cuts the stall by 1%"
                                                              : "makes it fit");
        return;
    }
    prose_heading(out, "Advice, least effort first; each was checked by replaying:");
    for (size_t i = 0; i < list->entries.count; i++) {
        const advice *entry = &list->entries.items[i];
        json_t *commands = advice_commands(found, typed, entry);
        prose_mark(out, PROSE_ITEM);
        fprintf(out->text, "  %zu. %s.\n", i + 1, entry->action.text);
        prose_mark(out, PROSE_TEXT);
        print_gain(out, &found->run, entry);
        for (size_t line = 0; line < json_array_size(commands); line++) {
            print_command(out, json_array_get(commands, line));
        }
        json_decref(commands);
    }
}
