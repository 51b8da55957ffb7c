/* What the files that propose advice share: the run, and the list to which they add. */
#ifndef ZONEKIT_ANALYSIS_ADVISER_H
#define ZONEKIT_ANALYSIS_ADVISER_H

#include "common/results/firmware.h"
#include "zonereplay/analysis/advice_list.h"

typedef struct adviser {
    advice_list *list;
    const sim_scope *scope;
    const sim_config *config;
    const results *run;   /* the replay of `config`, with results.objects */
    const results *floor; /* its unbounded one, likewise */
} adviser;

static inline uint64_t room_to_grow(const adviser *self, size_t pool)
{
    return firmware_room_to_grow(&self->config->board, &self->floor->outside, pool);
}

static inline effort effort_to_grow(const adviser *self, size_t pool)
{
    return self->config->board.pools[pool].ram.value > 0 ? EFFORT_SETTING : EFFORT_RAM;
}

static inline bool overflows(const adviser *self)
{
    return !firmware_fits(&self->config->board, &self->floor->outside);
}

/* Adds an entry that changes nothing yet. It is valid until the next is added. */
advice *propose(const adviser *self, advice_kind kind);

/* Replays the proposals that have not been replayed. */
bool check_proposals(const adviser *self, failure *why);

/* Gives `entry`, which must be the next proposal to replay, a replay that was made elsewhere.
 * Empties `run`. */
void adopt_outcome(const adviser *self, advice *entry, results *run);

/* Whether a proposal of this kind has been replayed, and fits. */
bool has_fitting(const adviser *self, advice_kind kind, sim_allocator allocator);

/* A name for the advice's command to write, so that following it replaces no file of the user's. */
const char *unused_path(const char *stem, const char *extension);

#endif
