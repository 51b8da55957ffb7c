/* Turns calls of an allocator, which name blocks by address, into a trace that suits any budget.
 *
 * A block with an owner becomes a cached object, known by its owner's address, its size and what
 * has been noted of it. Allocating it again after a purge is then only one more use. */
#ifndef ZONEKIT_IMPORT_CONVERTER_H
#define ZONEKIT_IMPORT_CONVERTER_H

#include "trace/trace.h"
#include "zonekit/zone.h"

/* A zone_call of another address space. */
typedef struct heap_call {
    zone_call_kind kind;
    uint64_t block;
    uint64_t previous;
    uint64_t owner;
    uint64_t size;
    uint32_t alignment;
    uint32_t caps;
    uint8_t tag;
    uint8_t high_tag;
    uint8_t placement;
    uint8_t pool;
    bool stays_block; /* although it has an owner, until it gets a cache tag */
    const char *site; /* optional */
} heap_call;

typedef struct converter converter;

converter *converter_open(trace_writer *writer);

/* ZONE_CALL_UPKEEP ends a frame, which counts as play unless its tag is 1 or converter_level() last
 * got NULL. refusals.h says what becomes of a failed request. */
bool converter_call(converter *self, const heap_call *call, failure *why);

/* Ends a frame that the program knows nothing of. */
bool converter_make_up_frame(converter *self, failure *why);

/* As zone_config.on_evict: a cache block has moved to `to`, or was purged if that is 0. */
bool converter_evict(converter *self, uint64_t from, uint64_t to, failure *why);

/* A level starts to load. NULL: what follows belongs to no level. */
bool converter_level(converter *self, const char *name, failure *why);

/* These three describe a block just allocated, and must come before the next call. A cached object
 * without a load counts as rebuilt, at the cost of its build's accesses. A load that is noted
 * later is charged under every budget; a late name or build is ignored. */
bool converter_note_name(converter *self, uint64_t block, const char *name, failure *why);
bool converter_note_load(converter *self, uint64_t block, uint64_t bytes, failure *why);
void converter_note_build(converter *self, uint64_t block, const trace_counts *counts);

/* For a caller that knows how a cached object is filled. Takes its allocation, with the tag that it
 * has once filled, but writes no use. `how` has the fields from `rebuilt` on, and the id 0 in a
 * step for the object itself. Returns the id; 0 on failure. */
uint32_t converter_define(converter *self, const heap_call *call, const char *name,
                          trace_object how, failure *why);

/* Writes a use of the cached object. Does nothing for any other block. */
bool converter_use(converter *self, uint64_t block, uint8_t tag, failure *why);

/* Takes a retag of a cached object without writing it, and returns the id; 0 for any other block.
 */
uint32_t converter_retag_unseen(converter *self, const heap_call *call);

/* 0 if there is no such block. */
uint32_t converter_id_at(const converter *self, uint64_t block);
uint64_t converter_block_of(const converter *self, uint32_t id);

/* Adds to a block's accesses in this frame. Call it before the block is freed, and leave out those
 * of loading or building a cached object. */
bool converter_add_accesses(converter *self, uint64_t block, const trace_counts *counts,
                            failure *why);

/* Writes a TRACE_SAMPLE, or a TRACE_TOUCH of a block. One of a block that is unknown, or still
 * being filled, is left out. */
bool converter_sample(converter *self, uint32_t weight, bool typical, failure *why);
bool converter_touch(converter *self, uint64_t block, bool write, trace_touch touch, failure *why);

/* Ignores all but blocks. */
bool converter_usage(converter *self, uint64_t block, uint32_t reach, uint8_t flags, failure *why);

/* Writes an event of something that the caller knows by an id of its own: what lies outside the
 * zone, or a block of the C heap that stands for the zone. */
bool converter_outside(converter *self, trace_event event, failure *why);

uint64_t converter_frames(const converter *self);

/* Those that the program survived. */
uint64_t converter_refusals(const converter *self);
/* The bytes of a request whose refusal the program did not survive; or 0. */
uint64_t converter_fatal_refusal(const converter *self);

bool converter_has_block(const converter *self, uint64_t block);

/* Writes what is held back, and ends an open frame. The writer is the caller's to finish. */
bool converter_finish(converter *self, failure *why);
void converter_free(converter *self);

#endif
