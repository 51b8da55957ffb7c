/* Prints the mean and the most instructions of Z_ChangeTag(block, PU_CACHE) on cached blocks,
 * taken in an order that defeats any shortcut for the block used last. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "refusal.h"
#include "runtime/instructions.h"
#include "subject.h"

enum { BLOCKS = 256, STRIDE = 37, CALLS = 16 * BLOCKS };

void subject_refuse(void)
{
    exit(EXIT_FAILURE);
}

static COUNTED uint32_t counted_change_tag(void *block)
{
    const uint32_t before = systick_read();
    Z_ChangeTag(block, PU_CACHE);
    return instructions_between(before, systick_read());
}

int main(void)
{
    static _Alignas(4096) unsigned char arena[1 << 20];
    static void *owners[BLOCKS];
    subject_start(arena, sizeof arena);
    for (int i = 0; i < BLOCKS; i++) {
        Z_Malloc(100 + 16 * i, PU_CACHE, &owners[i]);
    }
    systick_start();
    uint32_t total = 0;
    uint32_t worst = 0;
    for (int call = 0; call < CALLS; call++) {
        const uint32_t cost = counted_change_tag(owners[call * STRIDE % BLOCKS]);
        total += cost;
        worst = cost > worst ? cost : worst;
    }
    printf("%.1f %" PRIu32 "\n", (double)total / CALLS, worst);
    return EXIT_SUCCESS;
}
