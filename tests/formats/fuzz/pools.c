/* The first line is a list of pools, and each later one an argument of --set. */
#include <stdlib.h>
#include <string.h>

#include "common/support/memory.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static board target;
    failure why;
    char *text = memcpy(allocate(size + 1, 1), data, size);
    char *rest = text;
    board_default(&target);
    bool accepted = board_set_pools(&target, strsep(&rest, "\n"), &why);
    while (accepted && rest && *rest) {
        accepted = board_set(&target, strsep(&rest, "\n"), &why);
    }
    if (accepted) {
        exercise_board(&target);
    }
    free(text);
    return 0;
}
