/* The part of the probe that records a program on the native API.
 *
 * While it is recorded, the program gets pools so large that nothing is purged or moved: each
 * later use of a cached object then shows as a use, and the trace holds for any budget.
 * Run by itself, the program is unchanged. */
#include "probe/native.h"

#include <string.h>

#include "probe/blocks.h"
#include "probe/channel.h"
#include "probe/memory.h"
#include "probe/outside.h"
#include "probe/stack.h"
#include "probe/wrap.h"
#include "zonekit/doom.h"
#include "zonekit/malloc.h"

/* Each is NULL unless the program links it. */
#pragma weak zone_malloc_heap
#pragma weak zone_change_tag
#pragma weak zone_upkeep

/* The copies of mapped lumps follow the pools. */
enum { HEAP_BYTES = 512 << 20, MAPPED_BYTES = 128 << 20 };

native_state native;

static struct {
    uintptr_t base;
    size_t mapped_bytes;
    uintptr_t site;
    zone_config config;
    void (*programs_on_call)(void *context, const zone_call *call);
} probe;

/* What an engine allocates with an owner, apart from lumps and textures, is cache only once it is
 * purgeable, and need not be retagged when it is used. */
static void send_unknown_cache(zone_call call)
{
    call.high_tag = call.request.tag < ZONE_TAG_PURGE_LEVEL ? WIRE_STAYS_BLOCK : 0;
    probe_send_call(&call, probe.site);
    probe_infer_uses(call.block);
}

/* `context` is the program's observer if it has one, as its own callback expects. */
static void on_call(void *context, const zone_call *call)
{
    if (call->kind == ZONE_CALL_ALLOC || call->kind == ZONE_CALL_REALLOC) {
        stack_note_allocation();
    }
    const bool is_owned_allocation = call->kind == ZONE_CALL_ALLOC && call->request.owner != NULL;
    if (is_owned_allocation || native.latest_owner == NULL) {
        native.latest_owner = call->request.owner;
    }
    native.calls++;
    if (is_owned_allocation && native.is_engine && native.open_fills == 0) {
        send_unknown_cache(*call);
    } else {
        probe_send_call(call, probe.site);
    }
    probe.site = 0;
    if (probe.programs_on_call != NULL) {
        probe.programs_on_call(context, call);
    }
}

static void on_evict(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context, (void)from, (void)to;
    probe_abort("outgrew the %d MiB that a recording shares among its pools", HEAP_BYTES >> 20);
}

static PROBE_CONSTRUCTOR void start(void)
{
    native.recorded = probe_start_recording();
}

/* Its zone is only the heap of the malloc adapter: it has neither cache nor frames. */
static bool only_calls_malloc(void)
{
    return zone_malloc_heap != NULL && zone_change_tag == NULL && zone_upkeep == NULL;
}

WRAP(zone_heap *, zone_init, const zone_config *config)
{
    if (!native.recorded || config->pool_count == 0) {
        return REAL(zone_init)(config);
    }
    if (native.has_heap) {
        probe_abort("calls zone_init() twice, and a trace holds one heap");
    }
    const zone_policy *const policy = config->policy;
    if (policy != NULL && policy != &zone_doom_policy &&
        (policy->habits != 0 || policy->leave != NULL)) {
        probe_abort("has " TRACE_OWN_POLICY_ADVICE);
    }
    probe_note_settings((policy == &zone_doom_policy ? WIRE_DOOM_POLICY : 0U) |
                        (config->never_move ? WIRE_NEVER_MOVE : 0U) |
                        (only_calls_malloc() ? WIRE_MALLOC_ONLY : 0U));
    native.has_heap = true;
    probe.base = (uintptr_t)probe_map(HEAP_BYTES + MAPPED_BYTES);
    probe_watch_heap(probe.base, HEAP_BYTES + MAPPED_BYTES);
    zone_pool_config *const pools = probe_map(config->pool_count * sizeof *pools);
    const size_t share = HEAP_BYTES / config->pool_count;
    for (size_t i = 0; i < config->pool_count; i++) {
        pools[i] = config->pools[i];
        outside_leave_out((uintptr_t)pools[i].base, pools[i].size);
        pools[i].base = (void *)(probe.base + i * share);
        pools[i].size = share;
    }
    probe.config = *config;
    probe.config.pools = pools;
    /* DOOM's other habits may purge although there is room. */
    static const zone_policy keeps_freed = {.habits = ZONE_READS_FREED};
    probe.config.policy = policy == &zone_doom_policy ? &keeps_freed : NULL;
    probe.config.never_move = true;
    probe.config.on_call = on_call;
    probe.config.on_evict = on_evict;
    probe.programs_on_call = config->on_call;
    return REAL(zone_init)(&probe.config);
}

void *native_add_mapped(const void *bytes, size_t size, void **owner)
{
    const size_t span = (size / ACCESS_GRANULE + 1) * ACCESS_GRANULE;
    if (span > MAPPED_BYTES - probe.mapped_bytes) {
        probe_abort("uses more than %d MiB of lumps in place", MAPPED_BYTES >> 20);
    }
    *owner = memcpy((void *)(probe.base + HEAP_BYTES + probe.mapped_bytes), bytes, size);
    probe.mapped_bytes += span;
    const zone_request request = {.size = size, .tag = ZONE_TAG_STATIC, .owner = owner};
    probe_send_call(&(zone_call){.kind = ZONE_CALL_ALLOC, .block = *owner, .request = request},
                    ALLOCATION_SITE());
    return *owner;
}

WRAP(zone_status, zone_add_pool, zone_heap *heap, const zone_pool_config *pool)
{
    if (native.recorded) {
        probe_abort("calls zone_add_pool(), and a replay has all its pools from the start: "
                    "give them to zone_init() for the recording");
    }
    return REAL(zone_add_pool)(heap, pool);
}

#define NOTE_SITE() (probe.site = native.recorded ? ALLOCATION_SITE() : 0)

WRAP(void *, zone_alloc, zone_heap *heap, size_t size, int tag, void **owner)
{
    NOTE_SITE();
    return REAL(zone_alloc)(heap, size, tag, owner);
}

WRAP(void *, zone_alloc_request, zone_heap *heap, const zone_request *request)
{
    NOTE_SITE();
    return REAL(zone_alloc_request)(heap, request);
}

WRAP(void *, zone_alloc_aligned, zone_heap *heap, size_t alignment, size_t size, int tag,
     void **owner)
{
    NOTE_SITE();
    return REAL(zone_alloc_aligned)(heap, alignment, size, tag, owner);
}
