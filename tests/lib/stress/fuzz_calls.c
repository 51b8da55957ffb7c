/* libFuzzer target: the input makes the model's every decision, from the pools to the calls. */
#include "../core/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const uint8_t *next;
static const uint8_t *end;

static uint32_t choose_from_input(uint32_t limit)
{
    uint32_t value = 0;
    for (uint32_t range = limit - 1; range > 0 && next < end; range >>= 8) {
        value = value << 8 | *next++;
    }
    return value % limit;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    model_totals totals = {0};
    next = data;
    end = data + size;
    model_start(1 + choose_from_input(8), choose_from_input);
    while (next < end) {
        model_step(choose_from_input(8) == 0);
    }
    model_finish(&totals);
    return 0;
}
