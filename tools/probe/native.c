/* Linked into a 32-bit program that uses the native API, so that zonetrace can record it.
 *
 * While it is recorded, the program gets pools so large that nothing is purged or moved: each
 * later use of a cached object then shows as a use, and the trace holds for any budget.
 * Run by itself, the program is unchanged. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/access.h"
#include "probe/message.h"
#include "probe/wrap.h"
#include "zonekit/zone.h"

enum { UNITS = NATIVE_HEAP_BYTES / ZONE_ALIGNMENT, TALLIES_MAX = 1024, WIDEST_STORE = 16 };

/* One for each ZONE_ALIGNMENT bytes of the pools. */
typedef struct unit {
    uint32_t payload; /* of the block that was last allocated here */
    uint32_t tally;   /* of a payload's first unit: where its counts are, if it has any */
} unit;

static struct {
    FILE *pipe;
    uintptr_t base;
    unit *units;
    uintptr_t site;
    zone_config config;
    void (*programs_on_call)(void *context, const zone_call *call);
    native_message tallies[TALLIES_MAX];
    uint32_t tally_count;
} hook;

static void send_message(const native_message *message)
{
    if (fwrite(message, sizeof *message, 1, hook.pipe) != 1) {
        _exit(EXIT_FAILURE); /* zonetrace has gone */
    }
}

static void send_now(native_kind kind)
{
    send_message(&(native_message){.kind = kind, .block = NATIVE_VERSION});
    fflush(hook.pipe);
}

static _Noreturn void give_up(native_kind cause)
{
    send_now(cause);
    _exit(EXIT_FAILURE);
}

static void send_tallies(void)
{
    for (uint32_t i = 0; i < hook.tally_count; i++) {
        send_message(&hook.tallies[i]);
    }
    hook.tally_count = 0;
}

static unit *unit_at(uintptr_t address)
{
    return &hook.units[(address - hook.base) / ZONE_ALIGNMENT];
}

static void count_access(uintptr_t address, size_t size, access_kind kind, const void *site)
{
    (void)site;
    const uint32_t payload =
        address - hook.base < NATIVE_HEAP_BYTES ? unit_at(address)->payload : 0;
    if (payload == 0) {
        return;
    }
    uint32_t *const tally = &unit_at(payload)->tally;
    if (*tally >= hook.tally_count || hook.tallies[*tally].block != payload) {
        if (hook.tally_count == TALLIES_MAX) {
            send_tallies();
        }
        *tally = hook.tally_count++;
        hook.tallies[*tally] = (native_message){.kind = NATIVE_ACCESS, .block = payload};
    }
    native_access *const access = &hook.tallies[*tally].access;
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

static void on_call(void *context, const zone_call *call)
{
    const zone_request *const request = &call->request;
    const bool allocates = call->kind == ZONE_CALL_ALLOC || call->kind == ZONE_CALL_REALLOC;
    send_tallies(); /* a fill, a block or the frame may be ending */
    send_message(&(native_message){
        .kind = NATIVE_CALL,
        .block = (uintptr_t)call->block,
        .call = {call->kind, (uintptr_t)call->previous, hook.site, (uint32_t)call->high_tag,
                 request->size, (uint32_t)request->tag, (uintptr_t)request->owner,
                 request->alignment, request->caps, request->placement, request->pool}});
    hook.site = 0;
    if (allocates && call->block != NULL) {
        watch_block(call->block, request->size);
    }
    if (hook.programs_on_call != NULL) {
        hook.programs_on_call(context, call);
    }
}

static void on_evict(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context;
    (void)from;
    (void)to;
    give_up(NATIVE_NO_ROOM);
}

static void finish(void)
{
    send_tallies();
    send_now(NATIVE_END);
}

static __attribute__((constructor)) void start(void)
{
    if (getenv(NATIVE_VARIABLE) != NULL) {
        hook.pipe = fdopen(NATIVE_DESCRIPTOR, "w");
        unsetenv(NATIVE_VARIABLE); /* the program's children are not recorded */
    }
    if (hook.pipe != NULL) {
        send_now(NATIVE_HELLO);
        atexit(finish);
    }
}

static void *reserve(size_t size)
{
    void *const pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) {
        give_up(NATIVE_NO_ROOM);
    }
    return pages;
}

WRAP(zone_heap *, zone_init, const zone_config *config)
{
    if (hook.pipe == NULL || config->pool_count == 0) {
        return REAL(zone_init)(config);
    }
    if (hook.units != NULL) {
        give_up(NATIVE_SECOND_HEAP);
    }
    hook.base = (uintptr_t)reserve(NATIVE_HEAP_BYTES);
    hook.units = reserve(UNITS * sizeof(unit));
    zone_pool_config *const pools = reserve(config->pool_count * sizeof *pools);
    const size_t share = NATIVE_HEAP_BYTES / config->pool_count;
    for (size_t i = 0; i < config->pool_count; i++) {
        pools[i] = config->pools[i];
        pools[i].base = (void *)(hook.base + i * share);
        pools[i].size = share;
    }
    hook.config = *config;
    hook.config.pools = pools;
    hook.config.on_call = on_call;
    hook.config.on_evict = on_evict;
    hook.programs_on_call = config->on_call;
    access_watch(count_access);
    return REAL(zone_init)(&hook.config);
}

WRAP(size_t, zone_upkeep, zone_heap *heap, size_t byte_budget)
{
    return REAL(zone_upkeep)(heap, hook.pipe != NULL ? 0 : byte_budget);
}

#define NOTE_SITE() (hook.site = (uintptr_t)__builtin_return_address(0))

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
