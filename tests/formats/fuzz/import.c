/* Built once for each form but captures, which FUZZED_FORMAT names. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_import(FUZZED_FORMAT, data, size);
    return 0;
}
