/* Tells zonetrace where in the program's own code a crash happened. */
#ifndef ZONEKIT_PROBE_CRASH_H
#define ZONEKIT_PROBE_CRASH_H

/* Call it after briefing_receive(). The signal still ends the program. */
void crash_watch(void);

#endif
