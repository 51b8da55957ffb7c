/* The part of the probe that records a program on the native API.
 *
 * While it is recorded, the program gets pools so large that nothing is purged or moved: each
 * later use of a cached object then shows as a use, and the trace holds for any budget.
 * Run by itself, the program is unchanged. */
#include <time.h>
#include <unistd.h>

#include "probe/access.h"
#include "probe/channel.h"
#include "probe/memory.h"
#include "probe/wrap.h"
#include "zonekit/doom.h"

enum { HEAP_BYTES = 512 << 20, UNITS = HEAP_BYTES / ZONE_ALIGNMENT };
enum { TALLIES_MAX = 1024, WIDEST_STORE = 16 };

/* One for each ZONE_ALIGNMENT bytes of the pools. */
typedef struct unit {
    uint32_t payload; /* of the block that was last allocated here */
    uint32_t tally;   /* of a payload's first unit: where its counts are, if it has any */
} unit;

static struct {
    pid_t process; /* 0 unless it is being recorded */
    time_t flushed_at;
    uintptr_t base;
    unit *units;
    uintptr_t site;
    zone_config config;
    void (*programs_on_call)(void *context, const zone_call *call);
    struct {
        uint32_t block;
        wire_block_access access;
    } tallies[TALLIES_MAX];
    uint32_t tally_count;
} probe;

/* Kept out of count_access(), which runs for every access. */
static __attribute__((noinline)) void send_tallies(void)
{
    for (uint32_t i = 0; i < probe.tally_count; i++) {
        probe_send_data(WIRE_BLOCK_ACCESS, 0, probe.tallies[i].block, &probe.tallies[i].access,
                        sizeof(wire_block_access));
    }
    probe.tally_count = 0;
}

static unit *unit_at(uintptr_t address)
{
    return &probe.units[(address - probe.base) / ZONE_ALIGNMENT];
}

static void count_access(uintptr_t address, size_t size, access_kind kind, const void *site)
{
    (void)site;
    const uint32_t payload = address - probe.base < HEAP_BYTES ? unit_at(address)->payload : 0;
    if (payload == 0) {
        return;
    }
    uint32_t *const tally = &unit_at(payload)->tally;
    if (*tally >= probe.tally_count || probe.tallies[*tally].block != payload) {
        if (probe.tally_count == TALLIES_MAX) {
            send_tallies();
        }
        *tally = probe.tally_count++;
        probe.tallies[*tally].block = payload;
        probe.tallies[*tally].access = (wire_block_access){0};
    }
    wire_block_access *const access = &probe.tallies[*tally].access;
    const uint32_t words = (size + 3) / 4;
    access->counts.of[kind] += words;
    access->words_copied_in += kind == ACCESS_WRITE_32 && size > WIDEST_STORE ? words : 0;
}

static void watch_block(const void *block, size_t size)
{
    const uintptr_t payload = (uintptr_t)block;
    for (size_t offset = 0; offset < size; offset += ZONE_ALIGNMENT) {
        unit_at(payload + offset)->payload = payload;
    }
    access_assign(block, size, ACCESS_WATCHED);
}

/* `context` is the program's observer if it has one, as its own callback expects. */
static void on_call(void *context, const zone_call *call)
{
    const zone_request *const request = &call->request;
    const bool allocates = call->kind == ZONE_CALL_ALLOC || call->kind == ZONE_CALL_REALLOC;
    send_tallies(); /* a fill, a block or the frame may be ending */
    const wire_call sent = {call->kind,
                            (uintptr_t)call->previous,
                            probe.site,
                            (uint32_t)call->high_tag,
                            request->size,
                            (uint32_t)request->tag,
                            (uintptr_t)request->owner,
                            request->alignment,
                            request->caps,
                            request->placement,
                            request->pool};
    probe_send_data(WIRE_CALL, 0, (uintptr_t)call->block, &sent, sizeof sent);
    if (time(NULL) != probe.flushed_at) { /* or a slow program would seem to hang */
        probe.flushed_at = time(NULL);
        probe_flush();
    }
    probe.site = 0;
    if (allocates && call->block != NULL) {
        watch_block(call->block, request->size);
    }
    if (probe.programs_on_call != NULL) {
        probe.programs_on_call(context, call);
    }
}

static void on_evict(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context, (void)from, (void)to;
    probe_abort("outgrew the %d MiB that a recording shares among its pools", HEAP_BYTES >> 20);
}

/* Runs after the program's own exit handlers, which may still use the heap. */
static __attribute__((destructor(101))) void finish(void)
{
    if (probe.process == getpid()) {
        send_tallies();
        probe_end();
    }
}

static __attribute__((constructor)) void start(void)
{
    if (probe_connect() != NULL) {
        probe.process = getpid();
        probe_greet(true);
    }
}

WRAP(zone_heap *, zone_init, const zone_config *config)
{
    if (probe.process == 0 || config->pool_count == 0) {
        return REAL(zone_init)(config);
    }
    if (probe.units != NULL) {
        probe_abort("calls zone_init() twice, and a trace holds one heap");
    }
    if (config->policy != NULL && config->policy != &zone_doom_policy) {
        probe_abort("has " TRACE_OWN_POLICY_ADVICE);
    }
    probe_send(WIRE_SETTINGS, config->policy != NULL, config->never_move);
    probe.base = (uintptr_t)probe_map(HEAP_BYTES);
    probe.units = probe_map(UNITS * sizeof(unit));
    zone_pool_config *const pools = probe_map(config->pool_count * sizeof *pools);
    const size_t share = HEAP_BYTES / config->pool_count;
    for (size_t i = 0; i < config->pool_count; i++) {
        pools[i] = config->pools[i];
        pools[i].base = (void *)(probe.base + i * share);
        pools[i].size = share;
    }
    probe.config = *config;
    probe.config.pools = pools;
    probe.config.policy = NULL; /* it may purge although there is room */
    probe.config.never_move = true;
    probe.config.on_call = on_call;
    probe.config.on_evict = on_evict;
    probe.programs_on_call = config->on_call;
    access_watch(count_access);
    return REAL(zone_init)(&probe.config);
}

WRAP(zone_status, zone_add_pool, zone_heap *heap, const zone_pool_config *pool)
{
    if (probe.process != 0) {
        probe_abort("calls zone_add_pool(), and a replay has all its pools from the start: "
                    "give them to zone_init() for the recording");
    }
    return REAL(zone_add_pool)(heap, pool);
}

WRAP(size_t, zone_upkeep, zone_heap *heap, size_t byte_budget)
{
    return REAL(zone_upkeep)(heap, probe.process != 0 ? 0 : byte_budget);
}

#define NOTE_SITE() (probe.site = (uintptr_t)__builtin_return_address(0))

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
