/* What the native hook sends down its pipe to zonetrace. Both ends come from one release and run
 * on one machine, so this is not a file format. Addresses are 32 bits wide. */
#ifndef ZONEKIT_PROBE_MESSAGE_H
#define ZONEKIT_PROBE_MESSAGE_H

#include "trace/event.h"

/* Set while a program is being recorded; its pipe is then NATIVE_DESCRIPTOR. */
#define NATIVE_VARIABLE "ZONETRACE_RECORDING"

enum { NATIVE_VERSION = 1, NATIVE_DESCRIPTOR = 3, NATIVE_HEAP_BYTES = 512 << 20 };

typedef enum native_kind {
    NATIVE_HELLO, /* block: NATIVE_VERSION */
    NATIVE_CALL,
    NATIVE_ACCESS, /* counts since the last for this block */
    NATIVE_SECOND_HEAP,
    NATIVE_NO_ROOM,
    NATIVE_END /* the program has called exit() */
} native_kind;

/* A zone_call, and the return address of the call if it allocates. */
typedef struct native_call {
    uint32_t kind, previous, site, high_tag;
    uint32_t size, tag, owner, alignment, caps, placement, pool;
} native_call;

typedef struct native_access {
    trace_counts counts;
    uint32_t words_copied_in; /* those of the 32-bit writes that were part of a bulk copy */
} native_access;

typedef struct native_message {
    uint32_t kind;
    uint32_t block;
    union {
        native_call call;
        native_access access;
    };
} native_message;

#endif
