/* Joins a feed's batches into large ones. Simulations that take turns then switch seldom, and each
 * finds its heap still in the processor's cache. */
#ifndef ZONEKIT_SIM_GATHER_H
#define ZONEKIT_SIM_GATHER_H

#include "sim/feed.h"

typedef struct gathering gathering;

gathering *gathering_create(void);

/* As feed_read(). */
bool gather(gathering *store, feed *source, trace_batch *batch, bool *more, failure *why);

void gathering_free(gathering *store);

#endif
