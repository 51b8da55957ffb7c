#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static board target;
    failure why;
    FILE *file = open_bytes(data, size);
    if (board_read(&target, file, &why)) {
        exercise_board(&target);
    }
    fclose(file);
    return 0;
}
