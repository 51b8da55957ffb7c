/* The engine's end of the pipe to zonetrace. */
#ifndef ZONEKIT_PROBE_CHANNEL_H
#define ZONEKIT_PROBE_CHANNEL_H

#include <stddef.h>

#include "probe/protocol.h"

/* Until this is called, messages go nowhere. */
void channel_open(void);

void channel_send(wire_kind kind, int tag, uint32_t id);
void channel_send_data(wire_kind kind, int tag, uint32_t id, const void *data, size_t size);
void channel_send_text(wire_kind kind, int tag, uint32_t id, const char *text);

/* Sends WIRE_USE. The renderer repeats most uses, once for each column, so they are only counted.
 */
void channel_send_use(int tag, uint32_t id);

/* Sends at once, ahead of all that waits. `text` may be NULL. */
void channel_interject(wire_kind kind, uint32_t id, const char *text);

/* Keeps messages back until the next flush, so that a crash leaves no trace of them. */
void channel_hold(void);
void channel_flush(void);

/* Ends the run, whatever map it is in, with a cause for zonetrace to print. */
_Noreturn void channel_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
