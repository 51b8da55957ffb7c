#include "zonetrace/collect/fills.h"

typedef struct fill {
    wire_fill kind;
    char name[WIRE_NAME_SIZE];
    heap_call made;    /* the object's allocation; no block until then */
    heap_call scratch; /* a block without an owner, which the fill may free again */
    bool scratch_is_freed;
    uint8_t rest_tag;
    uint32_t early_steps;
    ARRAY_OF(trace_step) steps;
} fill;

void fills_begin(fill_stack *fills, wire_fill kind, const char *name)
{
    ARRAY_PUSH(&fills->open, (fill){.kind = kind});
    g_strlcpy(ARRAY_LAST(&fills->open)->name, name, WIRE_NAME_SIZE);
}

static bool is_scratch(const fill *it, uint64_t block)
{
    return block != 0 && block == it->scratch.block && !it->scratch_is_freed;
}

static bool take_allocation(fill_stack *fills, const heap_call *call, failure *why)
{
    fill *it = ARRAY_LAST(&fills->open);
    if (call->block != 0 && call->owner != 0 && it->made.block == 0) {
        it->made = *call;
        it->early_steps = (uint32_t)it->steps.count;
    } else if (call->block != 0 && call->owner == 0 && it->scratch.block == 0) {
        it->scratch = *call;
    } else {
        return converter_call(fills->events, call, why);
    }
    return true;
}

/* It is an ordinary block after all. */
static bool keep_scratch(fill_stack *fills, failure *why)
{
    fill *it = ARRAY_LAST(&fills->open);
    const heap_call call = it->scratch;
    it->scratch = (heap_call){0};
    return converter_call(fills->events, &call, why);
}

bool fills_take_call(fill_stack *fills, const heap_call *call, failure *why)
{
    fill *it = ARRAY_LAST(&fills->open);
    const bool retags = call->kind == ZONE_CALL_CHANGE_TAG;
    if (call->kind == ZONE_CALL_ALLOC) {
        return take_allocation(fills, call, why);
    }
    if (is_scratch(it, call->kind == ZONE_CALL_REALLOC ? call->previous : call->block)) {
        it->scratch_is_freed = call->kind == ZONE_CALL_FREE;
        return it->scratch_is_freed ||
               (keep_scratch(fills, why) && converter_call(fills->events, call, why));
    }
    if (retags && call->block == it->made.block) {
        it->rest_tag = call->tag;
        return true;
    }
    const uint32_t used =
        retags && it->kind >= FILL_BUILT ? converter_retag_unseen(fills->events, call) : 0;
    if (used != 0) {
        ARRAY_PUSH(&it->steps, (trace_step){.id = used, .tag = call->tag});
    }
    return used != 0 || converter_call(fills->events, call, why);
}

/* Those of the scratch block count as the object's own, which has no id yet. */
void fills_take_accesses(fill_stack *fills, uint32_t block, trace_counts counts)
{
    fill *it = ARRAY_LAST(&fills->open);
    const bool is_own = block == it->made.block || is_scratch(it, block);
    const uint32_t id = is_own ? 0 : converter_id_at(fills->events, block);
    if (it->kind < FILL_BUILT || (!is_own && id == 0)) {
        return;
    }
    size_t index = it->steps.count;
    while (index > 0 && it->steps.items[index - 1].id != id) {
        index--;
    }
    if (index == 0) {
        ARRAY_PUSH(&it->steps, (trace_step){.id = id});
        index = it->steps.count;
    }
    for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
        it->steps.items[index - 1].counts.of[kind] += counts.of[kind];
    }
}

static trace_object object_of(const fill *it)
{
    const bool is_built = it->kind >= FILL_BUILT;
    return (trace_object){.rebuilt = is_built,
                          .mapped = it->kind == FILL_MAPPED,
                          .load_bytes = it->kind == FILL_LOADED ? (uint32_t)it->made.size : 0,
                          .fill_tag = is_built || it->rest_tag != 0 ? it->made.tag : 0,
                          .rest_tag = it->rest_tag,
                          .step_count = (uint32_t)it->steps.count,
                          .steps = it->steps.items};
}

/* Inside another build, the object's first use is a step of that. */
static bool write_object(fill_stack *fills, const fill *it, failure *why)
{
    heap_call made = it->made;
    made.tag = it->rest_tag != 0 ? it->rest_tag : made.tag;
    const uint32_t id = converter_define(fills->events, &made, it->name, object_of(it), why);
    if (id == 0 || it->kind == FILL_MAPPED) {
        return id != 0;
    }
    const uint8_t tag = it->kind == FILL_BUILT_SILENTLY ? 0 : made.tag;
    fill *outer = fills->open.count > 0 ? ARRAY_LAST(&fills->open) : NULL;
    if (outer == NULL || outer->kind < FILL_BUILT || tag == 0) {
        return converter_use(fills->events, made.block, tag, why);
    }
    ARRAY_PUSH(&outer->steps, (trace_step){.id = id, .tag = tag});
    return true;
}

bool fills_end(fill_stack *fills, failure *why)
{
    const fill *open = ARRAY_LAST(&fills->open);
    if (is_scratch(open, open->scratch.block) && !keep_scratch(fills, why)) {
        return false;
    }
    const fill it = fills->open.items[--fills->open.count];
    const bool written = it.made.block == 0 || write_object(fills, &it, why);
    free(it.steps.items);
    return written;
}

void fills_free(fill_stack *fills)
{
    for (size_t i = 0; i < fills->open.count; i++) {
        free(fills->open.items[i].steps.items);
    }
    free(fills->open.items);
}
