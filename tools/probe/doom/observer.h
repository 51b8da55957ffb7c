/* What port.c calls as it plays: calls.c, or unhooked.c in an engine that is not observed. */
#ifndef ZONEKIT_PROBE_DOOM_OBSERVER_H
#define ZONEKIT_PROBE_DOOM_OBSERVER_H

void observe_start(void);
void observe_end_frame(void);
void observe_finish(void);

#endif
