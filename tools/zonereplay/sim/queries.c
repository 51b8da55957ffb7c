/* What observers may ask of a simulation. */
#include "zonereplay/sim/state.h"

const results *sim_results(const simulation *sim)
{
    return sim->out;
}

const char *sim_name(const simulation *sim, uint32_t name)
{
    return g_intern_string(trace_reader_name(sim->names, name));
}

size_t sim_block_count(const simulation *sim)
{
    return sim->blocks_in_heap;
}

zone_stats sim_pool_stats(simulation *sim, size_t pool)
{
    return heap_stats(&sim->heap, pool);
}

uint32_t sim_times_freed(const simulation *sim, int tag)
{
    return sim->heap.times_freed[tag];
}
