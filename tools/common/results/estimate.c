#include "common/results/estimate.h"

static stall per_frame(const stall *sum, uint64_t frames)
{
    const double count = (double)frames;
    return (stall){sum->slow_tier / count, sum->storage / count, sum->moves / count};
}

bool estimate_frame(const results *run, frame_estimate *estimate)
{
    const board *target = &run->board;
    if (target->frame_cycles.value == 0 || !run->run.has_accesses || run->played_frames == 0 ||
        !run->fits) {
        return false;
    }
    estimate->cpu = target->frame_cycles.value / target->clock.value;
    estimate->display = target->display_time.value;
    estimate->stall.low = per_frame(&run->played_stall.low, run->played_frames);
    estimate->stall.high = per_frame(&run->played_stall.high, run->played_frames);
    estimate->low = estimate->cpu + estimate->display + stall_total(&estimate->stall.low);
    estimate->high = estimate->cpu + estimate->display + stall_total(&estimate->stall.high);
    return true;
}
