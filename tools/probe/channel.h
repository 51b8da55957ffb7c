/* The program's end of the pipe to zonetrace. It never calls malloc(), which may be the heap that
 * is being recorded. */
#ifndef ZONEKIT_PROBE_CHANNEL_H
#define ZONEKIT_PROBE_CHANNEL_H

#include <stddef.h>

#include "probe/protocol.h"

/* Returns the mode that zonetrace asks for, or NULL if the program runs by itself. Messages go
 * nowhere until this has succeeded. The program's children are not watched. */
const char *probe_connect(void);

/* Sends the first message, and the last. */
void probe_greet(bool counts_accesses);
void probe_end(void);

bool probe_counts_accesses(void);

void probe_end_frame(bool in_level);
/* Frames completed. */
uint32_t probe_frames(void);

void probe_send(wire_kind kind, int tag, uint32_t id);
void probe_send_data(wire_kind kind, int tag, uint32_t id, const void *data, size_t size);
void probe_send_text(wire_kind kind, int tag, uint32_t id, const char *text);

/* Sends WIRE_USE. A renderer repeats most uses for each column, so repeats are only counted. */
void probe_send_use(int tag, uint32_t id);

/* Sends at once, ahead of all that waits. `text` may be NULL. */
void probe_interject(wire_kind kind, uint32_t id, const char *text);

/* Keeps messages back until the next flush, so that a crash leaves no trace of them. */
void probe_hold(void);
void probe_flush(void);

/* Ends the run, whatever map it is in, with a cause for zonetrace to print. */
_Noreturn void probe_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
