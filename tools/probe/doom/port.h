/* A doomgeneric port with a virtual clock and scripted keys: one tic a frame, at full speed. */
#ifndef ZONEKIT_PROBE_DOOM_PORT_H
#define ZONEKIT_PROBE_DOOM_PORT_H

#include <stdbool.h>
#include <stdint.h>

/* The game hears of it in this tic or the next. */
void port_queue_key(int key, bool pressed);

/* Frames completed. */
uint32_t port_frames(void);

/* Ends a run that has a result. */
_Noreturn void port_finish(void);

/* Supplied by calls.c, or by unhooked.c for an engine that only plays. */
void hook_start(void);
void hook_end_frame(void);
void hook_finish(void);

#endif
