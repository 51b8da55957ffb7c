#include "counters.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

#include "probe/wrap.h"
#include "runtime/instructions.h"

/* The board's first CMSDK timer. Unlike SysTick, it has 32 bits: enough for loading a level. */
typedef struct timer {
    uint32_t enabled;
    uint32_t value;
    uint32_t reload;
} timer;

#define TIMER ((volatile timer *)0x40000000)

static struct {
    uint32_t frames;
    uint32_t level_frames;
    uint32_t loads;
    uint32_t load_bytes;
    uint64_t level_ticks;
} totals;

static uint32_t frame_start;

void counters_start(void)
{
    TIMER->reload = UINT32_MAX;
    TIMER->enabled = 1;
    counters_begin_frame();
}

void counters_begin_frame(void)
{
    frame_start = TIMER->value;
}

void counters_end_frame(bool in_level)
{
    totals.frames++;
    if (in_level) {
        totals.level_ticks += frame_start - TIMER->value;
        totals.level_frames++;
    }
}

WRAP(size_t, W_Read, void *wad, unsigned int offset, void *buffer, size_t size)
{
    const uint32_t before = TIMER->value;
    const size_t bytes = REAL(W_Read)(wad, offset, buffer, size);
    frame_start -= before - TIMER->value;
    totals.loads++;
    totals.load_bytes += size;
    return bytes;
}

void counters_print(void)
{
    const uint64_t instructions = ticks_to_instructions(totals.level_ticks);
    printf("\"frames\": %" PRIu32 ", \"loads\": %" PRIu32 ", \"load_bytes\": %" PRIu32
           ", \"instructions_per_level_frame\": %" PRIu32,
           totals.frames, totals.loads, totals.load_bytes,
           (uint32_t)(totals.level_frames ? instructions / totals.level_frames : 0));
}
