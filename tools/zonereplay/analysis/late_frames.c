#include "zonereplay/analysis/late_frames.h"

#include <string.h>

static int worst_first(const void *a, const void *b)
{
    const double left = stall_total(&((const late_spell *)a)->worst.stall.high);
    const double right = stall_total(&((const late_spell *)b)->worst.stall.high);
    return COMPARE(right, left);
}

static int earliest_first(const void *a, const void *b)
{
    return COMPARE(((const late_spell *)a)->first, ((const late_spell *)b)->first);
}

static void keep_the_worst(late_frames *late)
{
    if (late->spells.count > late->top) {
        ARRAY_SORT(&late->spells, worst_first);
        late->spells.count = late->top;
        ARRAY_SORT(&late->spells, earliest_first);
    }
}

static late_spell *spell_for(late_frames *late, const frame_record *frame, stall_cause cause)
{
    if (late->spells.count > 0) {
        late_spell *latest = ARRAY_LAST(&late->spells);
        if (latest->last + 1 == frame->number && latest->cause == cause &&
            latest->worst.level == frame->level) {
            return latest;
        }
    }
    if (late->spells.count >= 2 * late->top) {
        keep_the_worst(late);
    }
    late->spell_count++;
    ARRAY_PUSH(&late->spells, (late_spell){.first = frame->number, .cause = cause});
    return ARRAY_LAST(&late->spells);
}

static void note_late_frame(late_frames *late, simulation *sim, const frame_record *frame)
{
    const stall_cause cause = stall_main_cause(&frame->stall.high);
    late_spell *spell = spell_for(late, frame, cause);
    late->frames_by_cause[cause]++;
    spell->last = frame->number;
    if (stall_total(&frame->stall.high) > stall_total(&spell->worst.stall.high)) {
        spell->worst = *frame;
        spell->largest_fill = short_format("%s", sim_name(sim, late->largest_fill.name));
    }
}

/* Counts the same frames as results.late_frames. */
static void on_frame(void *context, simulation *sim, const frame_record *frame)
{
    late_frames *late = context;
    if (frame->playing && !late->saw_play) {
        late->saw_play = true;
        late->spells.count = 0;
        late->spell_count = 0;
        memset(late->frames_by_cause, 0, sizeof late->frames_by_cause);
    }
    if (frame->playing == late->saw_play && frame_is_late(&sim_results(sim)->board, frame)) {
        note_late_frame(late, sim, frame);
    }
    late->largest_fill = (sim_block){0};
}

static void on_place(void *context, simulation *sim, const sim_block *block)
{
    (void)sim;
    late_frames *late = context;
    if (block->cached && block->size > late->largest_fill.size) {
        late->largest_fill = *block;
    }
}

bool find_late_frames(late_frames *late, const sim_scope *scope, const sim_config *config,
                      results *run, failure *why)
{
    const sim_observer observer = {.context = late, .on_frame = on_frame, .on_place = on_place};
    sim_config observed = *config;
    observed.observer = &observer;
    const bool replayed = sim_run(scope, &observed, 1, run, why);
    keep_the_worst(late);
    return replayed;
}
