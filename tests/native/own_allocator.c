/* A program that reports an allocator of its own to the general probe: a block in each frame. */
#include "probe/blocks.h"

enum { FRAMES = 2, BLOCK_WORDS = 16 };

static _Alignas(ZONE_ALIGNMENT) uint32_t heap[FRAMES][BLOCK_WORDS];
static bool is_recorded;

static PROBE_CONSTRUCTOR void start(void)
{
    is_recorded = probe_start_recording();
}

int main(void)
{
    if (!is_recorded) {
        return 1;
    }
    probe_watch_heap((uintptr_t)heap, sizeof heap);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint32_t *volatile block = heap[frame]; /* hides it from GCC, which would not check it */
        probe_send_call(
            &(zone_call){.kind = ZONE_CALL_ALLOC,
                         .block = block,
                         .request = {.size = sizeof heap[frame], .tag = ZONE_TAG_STATIC}},
            0);
        *block = frame;
        probe_send_call(&(zone_call){.kind = ZONE_CALL_UPKEEP}, 0);
    }
    return 0;
}
