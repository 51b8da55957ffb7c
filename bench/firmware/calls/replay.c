/* Replays a workload on one allocator, and prints what its calls cost or the arena it needs.
 *
 *     count FILE WARM_UP ARENA_K   mean alloc, mean free, worst alloc, worst free, failures
 *     fit FILE STEP_K              the smallest arena in which nothing fails, in K
 *
 * The allocator is the subject.h on the include path. Its functions are inline. The heap and
 * the size or block are in registers when counting starts; other arguments, branch and return
 * count. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "refusal.h"
#include "runtime/instructions.h"
#include "subject.h"
#include "workload.h"

enum { KIB = 1024, MAX_ARENA = 4096 * KIB };

typedef struct tally {
    uint32_t calls;
    uint32_t instructions;
    uint32_t worst;
} tally;

static _Alignas(4096) unsigned char arena[MAX_ARENA];
static void *blocks[WORKLOAD_MAX_IDS];
static jmp_buf refused;

void subject_refuse(void)
{
    longjmp(refused, 1);
}

static COUNTED uint32_t counted_alloc(void *heap, size_t size, void **block)
{
    const uint32_t before = systick_read();
    void *const result = subject_alloc(heap, size);
    const uint32_t after = systick_read();
    *block = result;
    return instructions_between(before, after);
}

static COUNTED uint32_t counted_free(void *heap, void *block)
{
    const uint32_t before = systick_read();
    subject_free(heap, block);
    return instructions_between(before, systick_read());
}

static uint32_t perform(void *heap, operation next)
{
    if (setjmp(refused)) {
        return 0;
    }
    void **const block = &blocks[next.id];
    return next.size ? counted_alloc(heap, next.size, block) : counted_free(heap, *block);
}

static void add(tally *total, uint32_t instructions)
{
    total->calls++;
    total->instructions += instructions;
}

static uint32_t mean_in_tenths(const tally *total)
{
    const uint64_t tenths = (uint64_t)total->instructions * 10 + total->calls / 2;
    return total->calls ? (uint32_t)(tenths / total->calls) : 0;
}

/* The means leave out the warm-up and failed allocations. The worst calls leave out nothing. */
static void count(const workload *work, size_t warm_up, size_t arena_size, char *line, size_t room)
{
    tally allocs = {0};
    tally frees = {0};
    uint32_t failures = 0;
    void *const heap = subject_start(arena, arena_size);
    systick_start();
    for (size_t i = 0; i < work->count; i++) {
        const operation next = work->operations[i];
        void **const block = &blocks[next.id];
        if (!next.size && !*block) {
            continue;
        }
        const uint32_t cost = perform(heap, next);
        tally *const kind = next.size ? &allocs : &frees;
        kind->worst = cost > kind->worst ? cost : kind->worst;
        if (!*block) {
            failures++;
        } else if (i >= warm_up) {
            add(kind, cost);
        }
    }
    const uint32_t alloc_mean = mean_in_tenths(&allocs);
    const uint32_t free_mean = mean_in_tenths(&frees);
    snprintf(line, room,
             "%" PRIu32 ".%" PRIu32 " %" PRIu32 ".%" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32
             "\n",
             alloc_mean / 10, alloc_mean % 10, free_mean / 10, free_mean % 10, allocs.worst,
             frees.worst, failures);
}

static bool fits(const workload *work, size_t arena_size)
{
    if (setjmp(refused)) {
        return false;
    }
    void *const heap = subject_start(arena, arena_size);
    for (size_t i = 0; i < work->count; i++) {
        const operation next = work->operations[i];
        if (!next.size) {
            subject_free(heap, blocks[next.id]);
            continue;
        }
        blocks[next.id] = subject_alloc(heap, next.size);
        if (!blocks[next.id]) {
            return false;
        }
    }
    return true;
}

static void fit(const workload *work, size_t step, char *line, size_t room)
{
    for (size_t size = (work->peak_bytes / step + 1) * step; size <= MAX_ARENA; size += step) {
        if (fits(work, size)) {
            snprintf(line, room, "%u\n", (unsigned)(size / KIB));
            return;
        }
    }
}

static size_t number(const char *text)
{
    return strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    /* Start-up code differs in how many names it puts before the arguments. */
    while (argc > 1 && strcmp(argv[0], "count") != 0 && strcmp(argv[0], "fit") != 0) {
        argc--;
        argv++;
    }
    const workload *const work = argc >= 3 ? workload_read(argv[1]) : NULL;
    char line[80] = "";
    if (work && argc == 4 && number(argv[3]) <= MAX_ARENA / KIB) {
        count(work, number(argv[2]), number(argv[3]) * KIB, line, sizeof line);
    } else if (work && argc == 3 && number(argv[2]) > 0) {
        fit(work, number(argv[2]) * KIB, line, sizeof line);
    }
    /* Printing comes last, as newlib's streams allocate from the heap under test. */
    subject_start(arena, sizeof arena);
    fputs(line, stdout);
    return line[0] ? EXIT_SUCCESS : EXIT_FAILURE;
}
