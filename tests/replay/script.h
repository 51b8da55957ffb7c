/* Writes small traces for tests, in a scratch folder that is also the working folder. */
#ifndef ZONEKIT_TESTS_REPLAY_SCRIPT_H
#define ZONEKIT_TESTS_REPLAY_SCRIPT_H

#include "testing.h"
#include "trace/trace.h"
#include "zonekit/zone.h"

enum { STATIC = ZONE_TAG_STATIC, LEVEL = ZONE_TAG_LEVEL, CACHE = ZONE_TAG_CACHE };

/* A cmocka set-up and tear-down. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* One script is open at a time. A NULL header stands for 32 bits, with access counts. */
void script_begin(const char *path, const trace_header *header);
void script_end(void);

void script_event(trace_event event);
uint32_t script_name(const char *text);
void script_alloc(uint32_t id, uint32_t size, uint8_t tag, const char *site);
void script_free(uint32_t id);
void script_lump(uint32_t id, uint32_t size, const char *name);
void script_use(uint32_t id, uint8_t tag);
void script_reads(uint32_t id, uint32_t bytes_each_frame);
/* Enters the level and frees the one before. */
void script_level(const char *name);
void script_frames(uint32_t count);

#endif
