/* Usage: calls alloc|free|nothing WORKLOAD.rep WARM_UP
 * Plays a workload, measures one kind of call after the warm-up, and prints how many there were. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"
#include "subject.h"
#include "workload.h"

enum { ARENA_BYTES = 4 << 20 };

int main(int argc, char **argv)
{
    static char arena[ARENA_BYTES];
    static void *blocks[WORKLOAD_MAX_IDS];
    const workload *load = argc == 4 ? workload_read(argv[2]) : NULL;
    if (!load) {
        fputs("usage: calls alloc|free|nothing WORKLOAD.rep WARM_UP\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t warm_up = strtoul(argv[3], NULL, 10);
    void *heap = subject_start(arena, sizeof arena);
    size_t measured = 0;
    for (size_t i = 0; i < load->count; i++) {
        const operation step = load->operations[i];
        const char *kind = step.size ? "alloc" : "free";
        if (i >= warm_up && strcmp(argv[1], "nothing") == 0) {
            MEASURED();
            measured++;
        }
        const int wanted = i >= warm_up && strcmp(argv[1], kind) == 0;
        measured += (size_t)wanted;
        if (wanted && step.size) {
            MEASURED(blocks[step.id] = subject_alloc(heap, step.size));
        } else if (wanted) {
            MEASURED(subject_free(heap, blocks[step.id]));
        } else if (step.size) {
            blocks[step.id] = subject_alloc(heap, step.size);
        } else {
            subject_free(heap, blocks[step.id]);
        }
        if (step.size && !blocks[step.id]) {
            fprintf(stderr, "calls: operation %zu failed\n", i);
            return EXIT_FAILURE;
        }
    }
    printf("%zu\n", measured);
    return EXIT_SUCCESS;
}
