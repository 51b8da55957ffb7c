#include "probe/briefing.h"

#include <stdlib.h>

#include "probe/channel.h"
#include "probe/memory.h"

program_briefing briefing;

static const void *receive_array(size_t count, size_t item_size)
{
    void *const items = probe_map((count + 1) * item_size);
    probe_receive(items, count * item_size);
    return items;
}

void briefing_receive(void)
{
    probe_receive(&briefing.head, sizeof briefing.head);
    briefing.statics = receive_array(briefing.head.static_count, sizeof(wire_static));
    briefing.functions = receive_array(briefing.head.function_count, sizeof(wire_function));
    follow_this_thread();
}

static int compare_with_function(const void *key, const void *item)
{
    const uintptr_t address = *(const uintptr_t *)key;
    const wire_function *const function = item;
    return address < function->start ? -1 : address - function->start >= function->size;
}

const wire_function *briefing_function_at(uintptr_t address)
{
    return bsearch(&address, briefing.functions, briefing.head.function_count,
                   sizeof(wire_function), compare_with_function);
}
