/* Which frames stall for longer than the frame budget, and why. */
#ifndef ZONEKIT_ANALYSIS_LATE_FRAMES_H
#define ZONEKIT_ANALYSIS_LATE_FRAMES_H

#include "common/support/units.h"
#include "zonereplay/sim/sim.h"

/* Late frames that follow one another, in one level and with one main cause. */
typedef struct late_spell {
    uint64_t first, last;
    stall_cause cause;
    frame_record worst;
    short_text largest_fill; /* the largest object loaded or rebuilt in the worst frame */
} late_spell;

/* Start with `top`, and all else zero. Free spells.items. */
typedef struct late_frames {
    uint64_t top;
    ARRAY_OF(late_spell) spells; /* in the end the `top` worst, earliest first */
    uint64_t spell_count;        /* those dropped too */
    uint64_t frames_by_cause[STALL_CAUSES];

    bool saw_play;
    sim_block largest_fill;
} late_frames;

/* sim_run() on one configuration without an observer. */
bool find_late_frames(late_frames *late, const sim_scope *scope, const sim_config *config,
                      results *run, failure *why);

#endif
