/* Decides what a refused request means, from what the program does next.
 *
 * The program has survived it if it is later granted as much, ends a frame, or is granted
 * GRANTS_OF_A_SURVIVOR more requests, or has EVENTS_OF_A_SURVIVOR of any kind. It then becomes a
 * TRACE_REFUSED. Otherwise the request is a demand that every budget must meet. Events wait here
 * until that is known. */
#ifndef ZONEKIT_IMPORT_REFUSALS_H
#define ZONEKIT_IMPORT_REFUSALS_H

#include "common/support/memory.h"
#include "trace/trace.h"

enum { GRANTS_OF_A_SURVIVOR = 100, EVENTS_OF_A_SURVIVOR = 1 << 20 };

typedef struct refusal {
    trace_object request;
    uint8_t tag;
    uint32_t resized_id; /* 0 for an allocation */
    /* A demand takes this unused id. If that is 0, it resizes the block and puts this size back. */
    uint32_t spare_id;
    uint32_t old_size;
} refusal;

/* Start with {.writer = writer}. */
typedef struct refusal_judge {
    trace_writer *writer;
    bool is_open; /* `refused` is undecided */
    refusal refused;
    uint32_t grants; /* since that refusal */
    uint64_t survived;
    uint32_t demanded_bytes;       /* by a refusal that was not survived; or 0 */
    ARRAY_OF(trace_event) waiting; /* owns what they point to */
} refusal_judge;

/* Takes every event but names. */
bool judge_write(refusal_judge *judge, const trace_event *event, failure *why);

bool judge_refusal(refusal_judge *judge, const refusal *refused, failure *why);

bool judge_grant(refusal_judge *judge, uint64_t size, failure *why);

/* Closes any open refusal, and writes what waits. */
bool judge_decide(refusal_judge *judge, bool survived, failure *why);

void judge_free(refusal_judge *judge);

#endif
