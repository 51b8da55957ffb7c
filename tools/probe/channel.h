/* The program's end of the pipe to zonetrace. It never calls malloc(), which may be the heap that
 * is being recorded. */
#ifndef ZONEKIT_PROBE_CHANNEL_H
#define ZONEKIT_PROBE_CHANNEL_H

#include <stddef.h>

#include "probe/protocol.h"

/* Send the first message, and the last. Messages go nowhere before the first. If the pipe is ever
 * closed, the program exits with `status_if_cut_off`. */
void probe_greet(bool counts_accesses, int status_if_cut_off);
void probe_end(void);

/* Reads the next bytes of zonetrace's answer to the first message. */
void probe_receive(void *bytes, size_t size);

bool probe_counts_accesses(void);

/* For --engine only, like probe_send_use(). probe_frames() counts those completed. */
void probe_end_frame(bool in_level);
uint32_t probe_frames(void);

void probe_send(wire_kind kind, int tag, uint32_t id);
void probe_send_data(wire_kind kind, int tag, uint32_t id, const void *data, size_t size);
void probe_send_text(wire_kind kind, int tag, uint32_t id, const char *text);

/* Sends WIRE_USE. A renderer repeats most uses for each column, so repeats are only counted. */
void probe_send_use(int tag, uint32_t id);

/* Sends at once, ahead of all that waits. `text` may be NULL. */
void probe_interject(wire_kind kind, uint32_t id, const char *text);

/* Tells zonetrace, at most every 10 ms, that the program is busy. It does not flush: a forked
 * helper would send its copy of all that waits. */
void probe_show_life(void);

/* Keeps messages back until the next flush, so that a crash leaves no trace of them. */
void probe_hold(void);
void probe_flush(void);

/* Ends the run, whatever map it is in, with a cause for zonetrace to print. */
_Noreturn void probe_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
