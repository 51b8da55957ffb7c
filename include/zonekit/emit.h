/* Records a program's use of its heap on the device, as lines of text for `zonetrace import`.
 * SPDX-License-Identifier: MIT
 *
 * The library must be built with ZONE_TRACE. The emitter allocates nothing, and is not linked
 * unless it is called. It takes no lock: with several threads, hold the heap's around each of the
 * calls that you make yourself. */
#ifndef ZONEKIT_EMIT_H
#define ZONEKIT_EMIT_H

#include "zonekit/zone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sends one whole line of printable ASCII, which ends with '\n' and is followed by a NUL. Other
 * output may come between lines, but not inside one. It must not call the heap, so it must not use
 * a buffered printf() if malloc() shares the zone. */
typedef void zone_emit_writer(void *context, const char *line, size_t length);

enum { ZONE_EMIT_BUFFER_SIZE = 96 };

/* Every field is private. */
typedef struct zone_emitter {
    zone_emit_writer *write;
    void *context;
    uintptr_t last_block;
    uint32_t line_number;
    uint8_t last_record;
    uint8_t length;
    char line[ZONE_EMIT_BUFFER_SIZE];
} zone_emitter;

/* Starts a capture. Call it before the heap's first allocation. */
void zone_emit_init(zone_emitter *emitter, zone_emit_writer *write, void *context);

/* Sets the observer, on_call and on_evict of an otherwise complete configuration, and records its
 * policy and never_move. Call it after zone_emit_init(), and before zone_init() or Z_Configure().
 * A configuration with neither a context nor a lock gets the emitter as its context too. */
void zone_emit_attach(zone_emitter *emitter, zone_config *config);

/* The two callbacks, for a program that has its own and passes the reports on. */
void zone_emit_call(void *emitter, const zone_call *call);
void zone_emit_evict(void *emitter, const zone_block_info *from, const zone_block_info *to);

/* Ends a frame. zone_upkeep() does so too: call one or the other. */
void zone_emit_frame(zone_emitter *emitter);

/* A level starts to load. NULL: what follows belongs to no level. */
void zone_emit_level(zone_emitter *emitter, const char *name);

/* Names a block, after allocating it and before the next call of the heap. At most `length`
 * bytes are read, so a name need not end with a NUL. */
void zone_emit_name(zone_emitter *emitter, const void *block, const char *name, size_t length);

/* `bytes` were read from storage. For a block with an owner, say so before the next call of the
 * heap: it is then loaded again wherever a replay has purged it. `block` may be NULL. */
void zone_emit_load(zone_emitter *emitter, const void *block, size_t bytes);

/* Ends the capture; later calls send nothing. One without its end imports as incomplete. */
void zone_emit_finish(zone_emitter *emitter);

#ifdef __cplusplus
}
#endif

#endif
