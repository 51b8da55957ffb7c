#include "common/results/outside.h"

/* A chunk of newlib's malloc(), which is Doug Lea's, on 32 bits. */
enum { CHUNK_HEADER = 4, CHUNK_ALIGNMENT = 8, LEAST_CHUNK = 16 };

uint64_t heap_chunk_for(uint64_t size)
{
    const uint64_t chunk =
        (size + CHUNK_HEADER + CHUNK_ALIGNMENT - 1) / CHUNK_ALIGNMENT * CHUNK_ALIGNMENT;
    return chunk > LEAST_CHUNK ? chunk : LEAST_CHUNK;
}

static void move_gauge(byte_gauge *gauge, uint64_t bytes, int sign)
{
    gauge->now = sign > 0 ? gauge->now + bytes : gauge->now - bytes;
    gauge->peak = gauge->now > gauge->peak ? gauge->now : gauge->peak;
}

void outside_note(outside_use *use, region part, size_t memory, uint64_t size, int sign)
{
    use->recorded = true;
    move_gauge(&use->asked[part], size, sign);
    move_gauge(&use->taken[memory][part], part == REGION_HEAP ? heap_chunk_for(size) : size, sign);
}
