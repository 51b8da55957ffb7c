/* What zonetrace has read in the program's executable, and which of its threads is recorded. */
#ifndef ZONEKIT_PROBE_BRIEFING_H
#define ZONEKIT_PROBE_BRIEFING_H

#include "probe/protocol.h"

typedef struct program_briefing {
    wire_briefing head;
    const wire_static *statics;
    const wire_function *functions;
    const void *thread;
} program_briefing;

extern program_briefing briefing;

/* Call it right after probe_greet(). */
void briefing_receive(void);

/* The program's own function that holds this address, or NULL. */
const wire_function *briefing_function_at(uintptr_t address);

/* The probe has no locks, so it leaves the other threads alone. */
static inline void follow_this_thread(void)
{
    briefing.thread = __builtin_thread_pointer();
}

static inline bool is_thread_followed(void)
{
    return briefing.thread == __builtin_thread_pointer();
}

#endif
