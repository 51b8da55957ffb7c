/* zonereplay deadlines: which frames stall for longer than a deadline, and why. */
#include <stdlib.h>

#include "common/report/report.h"
#include "common/report/table.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/limits.h"
#include "zonereplay/commands/request.h"

enum { KEY_TOP = KEYS_OF_COMMAND, DEFAULT_TOP = 20, TOP_MAX = 1000000 };

/* Late frames that follow one another, in one level and with one main cause. */
typedef struct late_spell {
    uint64_t first, last;
    stall_cause cause;
    frame_record worst;
    short_text largest_fill; /* the largest object loaded or rebuilt in the worst frame */
} late_spell;

typedef struct deadline_watch {
    request asked;
    limits stated;
    size_t top;

    bool saw_play;
    sim_block largest_fill;
    ARRAY_OF(late_spell) spells;
    uint64_t spell_count; /* those dropped too */
    uint64_t frames_by_cause[STALL_CAUSES];
} deadline_watch;

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    deadline_watch *watch = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &watch->asked;
        state->child_inputs[1] = &watch->stated;
    } else if (key == KEY_TOP) {
        watch->top = (size_t)count_argument("--top", text, 1, TOP_MAX);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static int worst_first(const void *a, const void *b)
{
    const double left = stall_total(&((const late_spell *)a)->worst.stall.high);
    const double right = stall_total(&((const late_spell *)b)->worst.stall.high);
    return (left < right) - (left > right);
}

static int earliest_first(const void *a, const void *b)
{
    const uint64_t left = ((const late_spell *)a)->first;
    const uint64_t right = ((const late_spell *)b)->first;
    return (left > right) - (left < right);
}

static void keep_the_worst(deadline_watch *watch)
{
    if (watch->spells.count > watch->top) {
        qsort(watch->spells.items, watch->spells.count, sizeof(late_spell), worst_first);
        watch->spells.count = watch->top;
        qsort(watch->spells.items, watch->spells.count, sizeof(late_spell), earliest_first);
    }
}

static late_spell *spell_for(deadline_watch *watch, const frame_record *frame, stall_cause cause)
{
    if (watch->spells.count > 0) {
        late_spell *latest = &watch->spells.items[watch->spells.count - 1];
        if (latest->last + 1 == frame->number && latest->cause == cause &&
            latest->worst.level == frame->level) {
            return latest;
        }
    }
    if (watch->spells.count >= 2 * watch->top) {
        keep_the_worst(watch);
    }
    watch->spell_count++;
    ARRAY_PUSH(&watch->spells, (late_spell){.first = frame->number, .cause = cause});
    return &watch->spells.items[watch->spells.count - 1];
}

static void note_late_frame(deadline_watch *watch, simulation *sim, const frame_record *frame)
{
    const stall_cause cause = stall_main_cause(&frame->stall.high);
    late_spell *spell = spell_for(watch, frame, cause);
    watch->frames_by_cause[cause]++;
    spell->last = frame->number;
    if (stall_total(&frame->stall.high) > stall_total(&spell->worst.stall.high)) {
        spell->worst = *frame;
        snprintf(spell->largest_fill.text, sizeof spell->largest_fill.text, "%s",
                 sim_name(sim, watch->largest_fill.name));
    }
}

/* Counts the same frames as results.late_frames. */
static void on_frame(void *context, simulation *sim, const frame_record *frame)
{
    deadline_watch *watch = context;
    if (frame->playing && !watch->saw_play) {
        watch->saw_play = true;
        watch->spells.count = 0;
        watch->spell_count = 0;
        for (size_t cause = 0; cause < STALL_CAUSES; cause++) {
            watch->frames_by_cause[cause] = 0;
        }
    }
    if (frame->playing == watch->saw_play && frame_is_late(&sim_results(sim)->board, frame)) {
        note_late_frame(watch, sim, frame);
    }
    watch->largest_fill = (sim_block){0};
}

static void on_place(void *context, simulation *sim, const sim_block *block)
{
    (void)sim;
    deadline_watch *watch = context;
    if (block->cached && block->size > watch->largest_fill.size) {
        watch->largest_fill = *block;
    }
}

static void print_spells(const deadline_watch *watch, const results *run)
{
    table grid = {.layout = "rlrl"};
    table_titles(&grid, "Frames|level|worst|main cause");
    for (size_t i = 0; i < watch->spells.count; i++) {
        const late_spell *spell = &watch->spells.items[i];
        const bool names_fill = spell->cause == STALL_STORAGE && *spell->largest_fill.text != '\0';
        if (spell->first == spell->last) {
            table_cell(&grid, "%s", format_count(spell->first).text);
        } else {
            table_cell(&grid, "%s-%s", format_count(spell->first).text,
                       format_count(spell->last).text);
        }
        table_cell(&grid, "%s", spell->worst.level);
        table_cell(&grid, "%s", format_stall(&spell->worst.stall).text);
        table_cell(&grid, "%s%s%s", report_frame_cause(&spell->worst).text,
                   names_fill ? "; largest object " : "",
                   names_fill ? spell->largest_fill.text : "");
    }
    table_print(&grid, stdout, "");
    if (watch->spell_count > watch->spells.count) {
        printf("These are the %zu worst of %s spells; --top N lists more.\n", watch->spells.count,
               format_count(watch->spell_count).text);
    }
    if (!run->run.has_accesses) {
        puts("The trace has no access counts: the slow-tier cost is unknown, and left out.");
    }
    putchar('\n');
}

static void print_text(const deadline_watch *watch, const results *run)
{
    report_heading(stdout, run);
    printf("\n%s\n%s", report_verdict(run).text, report_late_frames(run).text);
    const char *joint = "; main causes:";
    for (size_t cause = 0; cause < STALL_CAUSES; cause++) {
        if (watch->frames_by_cause[cause] > 0) {
            printf("%s %s in %s", joint, stall_cause_text((stall_cause)cause),
                   format_count(watch->frames_by_cause[cause]).text);
            joint = ",";
        }
    }
    puts(".\n");
    if (watch->spells.count > 0) {
        print_spells(watch, run);
    }
    report_assumptions(stdout, run);
}

static json_t *spells_json(const deadline_watch *watch, const results *run)
{
    json_t *list = json_array();
    for (size_t i = 0; i < watch->spells.count; i++) {
        const late_spell *spell = &watch->spells.items[i];
        json_t *entry = json_object();
        json_put(entry, "first_frame", json_count(spell->first));
        json_put(entry, "last_frame", json_count(spell->last));
        json_put(entry, "cause", json_text(stall_cause_text(spell->cause)));
        json_put(entry, "largest_object", json_text(spell->largest_fill.text));
        json_put(entry, "worst", report_frame_json(run, &spell->worst));
        json_array_append_new(list, entry);
    }
    return list;
}

static int report(deadline_watch *watch, const results *run)
{
    keep_the_worst(watch);
    if (!watch->asked.json) {
        print_text(watch, run);
        return limits_judge(&watch->stated, run, NULL, stdout);
    }
    json_t *document = report_json(run);
    json_put(document, "late_spell_count", json_count(watch->spell_count));
    json_put(document, "late_spells", spells_json(watch, run));
    const int status = limits_judge(&watch->stated, run, document, stdout);
    report_print_json(stdout, document);
    return status;
}

int deadlines_command(int argc, char **argv)
{
    static const struct argp_option own[] = {
        {"top", KEY_TOP, "N", 0, "List the N worst spells of late frames (default 20)", -1}, {0}};
    static const struct argp_child children[] = {
        {&request_argp, 0, NULL, 0}, {&limits_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = own,
        .parser = parse_option,
        .args_doc = "[TRACE] POOLS",
        .doc = "List the frames of play whose stall passes a deadline, and why.\v"
               "The deadline is --deadline, or else the board's frame budget. Late frames change "
               "the exit status only with --max-late-frames.",
        .children = children};
    deadline_watch watch = {.top = DEFAULT_TOP};
    argp_parse(&parser, argc, argv, 0, NULL, &watch);

    request *asked = &watch.asked;
    const sim_observer observer = {.context = &watch, .on_frame = on_frame, .on_place = on_place};
    asked->config.observer = &observer;
    failure why;
    results run = {0};
    const bool ok = request_resolve(asked, &why) &&
                    (asked->config.board.frame_budget.value > 0 ||
                     fail(&why, "the board has no frame budget; give --deadline, such as 3.7ms")) &&
                    sim_run(&asked->scope, &asked->config, 1, &run, &why) &&
                    limits_apply_to(&watch.stated, &run, &why);
    const int status = ok ? report(&watch, &run) : report_failure(&why);
    results_free(&run);
    free(watch.spells.items);
    request_free(asked);
    return status;
}
