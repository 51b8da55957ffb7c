/* The part of the probe that records a program without a zone. It is always linked, and starts if
 * no other part has. */
#include "probe/blocks.h"

void zonekit_start_malloc_only(void);

__attribute__((constructor(102))) void zonekit_start_malloc_only(void)
{
    if (probe_start_recording()) {
        probe_note_settings(WIRE_MALLOC_ONLY);
    }
}
