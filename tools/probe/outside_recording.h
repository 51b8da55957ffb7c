/* Records the accesses of what lies outside the zone, and how far each static object is used. */
#ifndef ZONEKIT_PROBE_OUTSIDE_RECORDING_H
#define ZONEKIT_PROBE_OUTSIDE_RECORDING_H

#include "probe/sampler.h"
#include "trace/event.h"

/* In place of outside_start(), and after sampler_start(). */
void outside_record(void);

/* For the watcher and the sampler's finder, of an address that is not the zone's. */
void outside_count(uintptr_t address, size_t size, access_kind kind, const void *site);
sampled_block outside_find(uintptr_t address);

/* Call it whenever sampler_is_on() may have changed. */
void outside_follow_sampler(void);

/* Sends the frame's accesses, and returns how many lines they touched. */
uint32_t outside_end_frame(void);

/* Call it once, at the end. It sends that of lasting blocks too. */
void outside_send_usage(void);

#endif
