/* What a program has outside its zone: its static objects and its blocks from malloc(). Who counts
 * their accesses, a recording or a live run, is up to the caller. */
#ifndef ZONEKIT_PROBE_OUTSIDE_H
#define ZONEKIT_PROBE_OUTSIDE_H

#include "probe/owners.h"

typedef struct outside_object {
    frame_accesses accesses; /* in a recording */
    uintptr_t start;         /* 0 if the id is not one of these */
    uint32_t size;
    uint32_t span;  /* from `start`, in which its bytes lie */
    uint32_t place; /* an offset of its own among all such objects, as a linker might give it */
    uint32_t number;
    uint32_t pool_bytes; /* those that the program has given to its zone */
    uint32_t index;      /* in outside.present */
    region part;
} outside_object;

typedef struct outside_counter {
    /* What access_assign() is to get for the object. */
    trace_counts *(*counts_for)(outside_object *object);
    /* Optional, of a malloc() block. Those of its first `kept` bytes stay its granules. */
    void (*after_start)(outside_object *block);
    void (*before_resize)(outside_object *block, void *start, size_t size, size_t kept);
    void (*before_end)(outside_object *block);
} outside_counter;

typedef struct outside_table {
    outside_object *objects; /* by id; the first stands for the bytes between static objects */
    uint32_t *present;       /* ids, those of the static objects first and in order */
    uint32_t present_count;
} outside_table;

extern outside_table outside;

/* Call it after briefing_receive(). It starts `owners` too. */
void outside_start(const outside_counter *counter);

/* Asks counts_for() again, of every object. */
void outside_assign_counts(void);

/* These bytes belong to the zone, whatever object they are part of. */
void outside_leave_out(uintptr_t start, size_t size);

/* A malloc() block starts a granule, and has the rest of its last one too. */
outside_object *outside_add_block(void *start, size_t size, uint32_t number);
void outside_resize_block(outside_object *block, void *start, size_t size);
void outside_end_block(outside_object *block);

/* For a granule that is one of these objects'. */
outside_object *outside_search(uintptr_t address);

/* NULL if the granule is not theirs. */
static inline outside_object *outside_at(uintptr_t address)
{
    outside_object *const first = &outside.objects[owner_at(address)];
    if (first->start == 0) {
        return NULL;
    }
    return address - first->start < first->size && first->size == first->span
               ? first
               : outside_search(address);
}

static inline uint32_t outside_id(const outside_object *object)
{
    return (uint32_t)(object - outside.objects);
}

/* Of a byte in its object. For the nameless constants, any that is inside it. */
static inline uint32_t outside_offset(const outside_object *object, uintptr_t address)
{
    const uint32_t offset = address - object->start;
    return offset < object->size || object->size == 0 ? offset : offset % object->size;
}

#endif
