#include "probe/c_heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/outside.h"
#include "probe/stack.h"
#include "probe/wrap.h"

enum { PAGE_BYTES = 4096, MOST_UNSEEN_K = 16 };

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *REAL(malloc)(size_t size);
void *REAL(memalign)(size_t alignment, size_t size);
void *REAL(realloc)(void *block, size_t size);
void REAL(free)(void *start);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const heap_source *watched;
static uint32_t calls;

static void report(zone_call_kind kind, uint32_t id, wire_heap_call call)
{
    call.number = ++calls;
    probe_send_data(WIRE_C_HEAP, kind, id, &call, sizeof call);
}

static heap_block block_of(const outside_object *it)
{
    return (heap_block){(void *)it->start, it->size, outside_id(it)};
}

static heap_block find_outside(void *start)
{
    const outside_object *const it = outside_at((uintptr_t)start);
    return it != NULL && it->part == REGION_HEAP && it->start == (uintptr_t)start ? block_of(it)
                                                                                  : (heap_block){0};
}

static size_t whole_granules(size_t size)
{
    return size == 0 ? ACCESS_GRANULE
                     : (size + ACCESS_GRANULE - 1) / ACCESS_GRANULE * ACCESS_GRANULE;
}

/* The C library may have freed a block unseen, as getline() does. */
static void forget_earlier_blocks(const void *start, size_t from, size_t to)
{
    for (size_t offset = from; offset < to; offset += ACCESS_GRANULE) {
        outside_object *const it = outside_at((uintptr_t)start + offset);
        if (it != NULL) {
            outside_end_block(it);
            report(ZONE_CALL_FREE, outside_id(it), (wire_heap_call){.old_size = it->size});
        }
    }
}

static heap_block allocate_outside(const wire_heap_call *call)
{
    const size_t span = whole_granules(call->size);
    void *const start =
        REAL(memalign)(call->alignment > ACCESS_GRANULE ? call->alignment : ACCESS_GRANULE, span);
    if (start == NULL) {
        return (heap_block){0};
    }
    forget_earlier_blocks(start, 0, span);
    return block_of(outside_add_block(start, call->size, calls + 1));
}

/* With room to grow, or growing in small steps would take square time. */
static void *allocate_ample(size_t span)
{
    void *const start = REAL(memalign)(ACCESS_GRANULE, span + span / 2);
    return start != NULL ? start : REAL(memalign)(ACCESS_GRANULE, span);
}

static void *resize_outside(heap_block block, const wire_heap_call *call)
{
    outside_object *const it = &outside.objects[block.id];
    const size_t span = whole_granules(call->size);
    /* Not block.size, as the C library may have resized the block where it lies. */
    const size_t usable = malloc_usable_size(block.start);
    if (span <= usable) {
        forget_earlier_blocks(block.start, whole_granules(block.size), span);
        outside_resize_block(it, block.start, call->size);
        return block.start;
    }
    void *const start = allocate_ample(span);
    if (start == NULL) {
        return NULL;
    }
    access_pause_copies();
    memcpy(start, block.start, usable);
    access_resume_copies();
    outside_resize_block(it, block.start, 0); /* what the C library cut off may be in `start` now */
    forget_earlier_blocks(start, 0, span);
    outside_resize_block(it, start, call->size);
    REAL(free)(block.start);
    return start;
}

static void release_outside(heap_block block)
{
    outside_end_block(&outside.objects[block.id]);
    REAL(free)(block.start);
}

const heap_source outside_heap = {find_outside, allocate_outside, resize_outside, release_outside};

void c_heap_watch(const heap_source *source)
{
    watched = briefing_function_at((uintptr_t)REAL(malloc)) == NULL ? source : NULL;
}

static bool is_watched(void)
{
    return watched != NULL && is_thread_followed();
}

/* Keeps count of the blocks that other threads hold. Past a few, the trace would be of another
 * program. `sign` is 1 for a new block, and -1 for one that is about to go. */
static void *unseen(void *start, int sign)
{
    static int32_t held;
    if (watched == NULL || start == NULL || (sign > 0 && is_watched())) {
        return start;
    }
    const int32_t bytes = sign * (int32_t)malloc_usable_size(start);
    const int32_t now = __atomic_add_fetch(&held, bytes, __ATOMIC_RELAXED);
    if (now < 0) {
        __atomic_sub_fetch(&held, now, __ATOMIC_RELAXED); /* it was the C library's */
    } else if (now > MOST_UNSEEN_K * 1024) {
        probe_abort("allocates over %dK on other threads, and only the first is recorded",
                    MOST_UNSEEN_K);
    }
    return start;
}

static void release(heap_block block)
{
    watched->release(block);
    report(ZONE_CALL_FREE, block.id, (wire_heap_call){.old_size = block.size});
}

/* Recorded blocks that other threads have freed, linked through their first words. The recorded
 * thread frees them before it next allocates, as only it may report that. */
static void *handed_back;

static void hand_back(void *start)
{
    *(void **)start = __atomic_load_n(&handed_back, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&handed_back, (void **)start, start, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
}

static void *resize_from_afar(heap_block block, size_t size)
{
    void *const resized = size > 0 ? unseen(REAL(malloc)(size), 1) : NULL;
    if (resized != NULL) {
        memcpy(resized, block.start, size < block.size ? size : block.size);
    }
    if (resized != NULL || size == 0) {
        hand_back(block.start);
    }
    return resized;
}

/* A call is work too, so a loop of nothing else still ends its frames. */
static void begin_request(void)
{
    for (void *next = __atomic_exchange_n(&handed_back, NULL, __ATOMIC_ACQUIRE); next != NULL;) {
        const heap_block block = watched->find(next);
        next = *(void **)next;
        release(block);
    }
    access_tick();
}

static void *refuse(int error)
{
    errno = error;
    return NULL;
}

static void *allocate(size_t size, size_t alignment, uint32_t site)
{
    begin_request();
    if (size > TRACE_SIZE_MAX) {
        return refuse(ENOMEM);
    }
    const wire_heap_call call = {
        .site = site, .size = size, .alignment = alignment > ZONE_ALIGNMENT ? alignment : 0};
    const heap_block block = watched->allocate(&call);
    if (block.start != NULL) {
        report(ZONE_CALL_ALLOC, block.id, call);
    }
    return block.start;
}

/* For any thread. No block unless the recorded one made it. */
static heap_block find(void *start)
{
    return start != NULL && watched != NULL ? watched->find(start) : (heap_block){0};
}

/* A block that the C library has made, as getline() does, becomes the program's. */
static void *adopt(void *start, size_t size, uint32_t site)
{
    void *const block = allocate(size, 0, site);
    if (block != NULL) {
        const size_t usable = malloc_usable_size(start);
        memcpy(block, start, size < usable ? size : usable);
        REAL(free)(unseen(start, -1));
    }
    return block;
}

static void *resize(void *start, size_t size, uintptr_t return_address)
{
    if (start == NULL) {
        return is_watched() ? allocate(size, 0, stack_skip_wrappers(return_address))
                            : unseen(REAL(realloc)(NULL, size), 1);
    }
    const heap_block block = find(start);
    if (block.start == NULL) {
        return is_watched() && size > 0 ? adopt(start, size, stack_skip_wrappers(return_address))
                                        : unseen(REAL(realloc)(unseen(start, -1), size), 1);
    }
    if (!is_thread_followed()) {
        return resize_from_afar(block, size);
    }
    if (size == 0) {
        release(block);
        return NULL;
    }
    begin_request();
    const wire_heap_call call = {.site = return_address, .old_size = block.size, .size = size};
    void *const resized = size <= TRACE_SIZE_MAX ? watched->resize(block, &call) : refuse(ENOMEM);
    if (resized != NULL) {
        report(ZONE_CALL_REALLOC, block.id, call);
    }
    return resized;
}

static char *duplicate(const char *text, size_t length, uint32_t site)
{
    char *const copy = allocate(length + 1, 0, site);
    if (copy != NULL) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

/* SIZE_MAX if it overflows. */
static size_t product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

static bool serves_alignment(size_t alignment)
{
    return is_watched() && alignment != 0 && (alignment & (alignment - 1)) == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-redundant-*) */
WRAP(void *, malloc, size_t size)
{
    return is_watched() ? allocate(size, 0, ALLOCATION_SITE()) : unseen(REAL(malloc)(size), 1);
}

WRAP(void *, calloc, size_t count, size_t size)
{
    if (!is_watched()) {
        return unseen(REAL(calloc)(count, size), 1);
    }
    void *const block = allocate(product(count, size), 0, ALLOCATION_SITE());
    return block != NULL ? memset(block, 0, count * size) : NULL;
}

WRAP(void *, realloc, void *block, size_t size)
{
    return resize(block, size, (uintptr_t)__builtin_return_address(0));
}

WRAP(void *, reallocarray, void *block, size_t count, size_t size)
{
    return resize(block, product(count, size), (uintptr_t)__builtin_return_address(0));
}

WRAP(void, free, void *start)
{
    const heap_block block = find(start);
    if (block.start == NULL) {
        REAL(free)(unseen(start, -1));
    } else if (is_thread_followed()) {
        release(block);
    } else {
        hand_back(start);
    }
}

WRAP(char *, strdup, const char *text)
{
    return is_watched() ? duplicate(text, strlen(text), ALLOCATION_SITE())
                        : unseen(REAL(strdup)(text), 1);
}

WRAP(char *, strndup, const char *text, size_t most)
{
    return is_watched() ? duplicate(text, strnlen(text, most), ALLOCATION_SITE())
                        : unseen(REAL(strndup)(text, most), 1);
}

WRAP(void *, memalign, size_t alignment, size_t size)
{
    return serves_alignment(alignment) ? allocate(size, alignment, ALLOCATION_SITE())
                                       : unseen(REAL(memalign)(alignment, size), 1);
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size)
{
    return serves_alignment(alignment) ? allocate(size, alignment, ALLOCATION_SITE())
                                       : unseen(REAL(aligned_alloc)(alignment, size), 1);
}

WRAP(void *, valloc, size_t size)
{
    return is_watched() ? allocate(size, PAGE_BYTES, ALLOCATION_SITE())
                        : unseen(REAL(valloc)(size), 1);
}

WRAP(int, posix_memalign, void **result, size_t alignment, size_t size)
{
    if (!serves_alignment(alignment) || alignment < sizeof(void *)) {
        const int error = REAL(posix_memalign)(result, alignment, size);
        unseen(error == 0 ? *result : NULL, 1);
        return error;
    }
    void *const block = allocate(size, alignment, ALLOCATION_SITE());
    if (block == NULL) {
        return ENOMEM;
    }
    *result = block;
    return 0;
}

/* C++'s new, new[] and delete, which its other forms call. Those of its shared library call
 * malloc() where --wrap does not reach. Weak, as a program may have its own. C cannot throw
 * bad_alloc. */
void *_Znwj(size_t size) __attribute__((weak));
void *_Znaj(size_t size) __attribute__((weak, alias("_Znwj")));
void _ZdlPv(void *start) __attribute__((weak, alias("__wrap_free")));

void *_Znwj(size_t size)
{
    void *const block =
        is_watched() ? allocate(size, 0, ALLOCATION_SITE()) : unseen(REAL(malloc)(size), 1);
    if (block == NULL) {
        abort();
    }
    return block;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-redundant-*) */
