/* Joins a feed's batches into large ones. Simulations that take turns then switch seldom, and each
 * finds its heap still in the processor's cache. */
#ifndef ZONEKIT_SIM_BATCH_JOINER_H
#define ZONEKIT_SIM_BATCH_JOINER_H

#include "zonereplay/sim/feed.h"

typedef struct batch_joiner batch_joiner;

batch_joiner *joiner_create(void);

/* As feed_read(). */
bool joiner_read(batch_joiner *joiner, feed *source, trace_batch *batch, bool *more, failure *why);

void joiner_free(batch_joiner *joiner);

#endif
