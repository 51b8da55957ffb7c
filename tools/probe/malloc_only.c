/* The part of the probe that records a program without a zone. It is always linked, and starts if
 * no other part has. */
#include "probe/access.h"
#include "probe/blocks.h"
#include "probe/briefing.h"

/* About half of what DOOM makes in a frame. A count of accesses is a clock that does not depend on
 * the host. */
enum { ACCESSES_PER_STEP = 1 << 17 };

void zonekit_start_malloc_only(void);

__attribute__((constructor(102))) void zonekit_start_malloc_only(void)
{
    if (!probe_start_recording()) {
        return;
    }
    probe_note_settings(WIRE_MALLOC_ONLY);
    if (!briefing.head.names_frames) {
        access_tell_every(ACCESSES_PER_STEP, probe_send_frame);
    }
}
