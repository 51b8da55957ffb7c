#include "zonereplay/analysis/comparison.h"

sim_config with_other_allocator(const sim_config *config)
{
    const bool is_classic = config->allocator == SIM_CLASSIC;
    return (sim_config){.board = config->board,
                        .allocator = is_classic ? SIM_ZONE : SIM_CLASSIC,
                        .policy = config->policy,
                        .variant = config->variant,
                        .upkeep_bytes = is_classic ? ZONE_DEFAULT_UPKEEP_BYTES : 0};
}

bool scope_of_both(const sim_scope *scope, const results runs[COMPARED_RUNS], sim_scope *shared)
{
    *shared = *scope;
    for (const results *run = runs; run < runs + COMPARED_RUNS; run++) {
        if (run->frames == 0) {
            return false;
        }
        const uint64_t frames = run->failure.frame - scope->first_frame;
        if (!run->fits && (shared->frame_count == 0 || frames < shared->frame_count)) {
            shared->frame_count = frames;
        }
    }
    return true;
}
