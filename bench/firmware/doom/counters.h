/* Counts the engine's frames, its reads from the WAD, and the instructions of level frames. */
#ifndef ZONEKIT_FIRMWARE_COUNTERS_H
#define ZONEKIT_FIRMWARE_COUNTERS_H

#include <stdbool.h>

void counters_start(void);

/* The instructions between these two belong to no frame. Nor do those that read the WAD,
 * which zonereplay charges to storage. */
void counters_end_frame(bool in_level);
void counters_begin_frame(void);

/* Prints the totals as members of a JSON object. */
void counters_print(void);

#endif
