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
    const char *site; /* optional */
} heap_call;

typedef struct converter converter;

converter *converter_open(trace_writer *writer);

/* ZONE_CALL_UPKEEP ends a frame, which counts as play unless converter_level() last got NULL.
 * A failed request is recorded as if it had been granted and at once undone. */
bool converter_call(converter *self, const heap_call *call, failure *why);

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

/* Adds to a block's accesses in this frame. Call it before the block is freed, and leave out those
 * of loading or building a cached object. */
bool converter_add_accesses(converter *self, uint64_t block, const trace_counts *counts,
                            failure *why);

/* Writes a TRACE_SAMPLE, or a TRACE_TOUCH of a block. One of a block that is unknown, or still
 * being filled, is left out. */
bool converter_sample(converter *self, uint32_t weight, bool typical, failure *why);
bool converter_touch(converter *self, uint64_t block, bool write, trace_touch touch, failure *why);

/* Writes an event of something that lies outside the zone, whose id is the caller's own. */
bool converter_outside(converter *self, trace_event event, failure *why);

bool converter_has_block(const converter *self, uint64_t block);

/* Orders a GTree whose keys point to a uint64_t. */
int compare_addresses(const void *a, const void *b, void *unused);

/* Writes what is held back, and ends an open frame. The writer is the caller's to finish. */
bool converter_finish(converter *self, failure *why);
void converter_free(converter *self);

#endif
