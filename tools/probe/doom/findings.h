/* The faults that a check has seen, merged by kind and call sites. */
#ifndef ZONEKIT_PROBE_DOOM_FINDINGS_H
#define ZONEKIT_PROBE_DOOM_FINDINGS_H

#include "probe/protocol.h"

/* Fills in the frame and the count. */
void findings_add(const wire_finding *seen);

void findings_send(void);

#endif
