#include "zonetrace/collect/fills.h"

#include "trace/ids.h"

typedef struct fill {
    wire_fill kind;
    char name[WIRE_NAME_SIZE];
    heap_call made;    /* the object's allocation; no block until then */
    heap_call scratch; /* a block without an owner, which the fill may free again */
    bool scratch_is_freed;
    uint8_t rest_tag;
    uint8_t unwritten_tag; /* the object has it, and no step says so yet */
    uint8_t release_tag;   /* the lookup let go of it again, which is no part of its filling */
    trace_counts own_accesses;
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

/* The object's last tag needs no step, as it is its rest tag. */
static void write_own_tag(fill *it)
{
    if (it->unwritten_tag != 0 && it->kind >= FILL_BUILT) {
        ARRAY_PUSH(&it->steps, (trace_step){.tag = it->unwritten_tag});
    }
    it->unwritten_tag = 0;
}

static void add_use(fill *it, uint32_t id, uint8_t tag)
{
    write_own_tag(it);
    ARRAY_PUSH(&it->steps, (trace_step){.id = id, .tag = tag});
}

static bool take_allocation(fill_stack *fills, const heap_call *call, failure *why)
{
    fill *it = ARRAY_LAST(&fills->open);
    if (call->block != 0 && call->owner != 0 && it->made.block == 0) {
        it->made = *call;
        if (it->kind >= FILL_BUILT) {
            ARRAY_PUSH(&it->steps, (trace_step){.tag = call->tag});
        }
    } else if (call->block != 0 && call->owner == 0 && it->scratch.block == 0 &&
               it->kind >= FILL_BUILT) {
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
        write_own_tag(it);
        return it->scratch_is_freed ||
               (keep_scratch(fills, why) && converter_call(fills->events, call, why));
    }
    if (retags && call->block == it->made.block && it->kind == FILL_BUILT &&
        it->unwritten_tag != 0 && call->tag >= ZONE_TAG_PURGE_LEVEL) {
        it->release_tag = call->tag;
        return true;
    }
    if (retags && call->block == it->made.block) {
        write_own_tag(it);
        it->rest_tag = it->unwritten_tag = call->tag;
        return true;
    }
    const uint32_t used =
        retags && it->kind >= FILL_BUILT ? converter_retag_unseen(fills->events, call) : 0;
    if (used != 0) {
        add_use(it, used, call->tag);
    }
    return used != 0 || converter_call(fills->events, call, why);
}

/* NULL if the block is unknown. Accesses of the scratch block count as the object's own. */
static trace_counts *counts_of(const fill_stack *fills, fill *it, uint32_t block)
{
    if (block == it->made.block || is_scratch(it, block)) {
        return &it->own_accesses;
    }
    const uint32_t id = converter_id_at(fills->events, block);
    if (id == 0) {
        return NULL;
    }
    for (size_t index = it->steps.count; index-- > 0;) {
        if (it->steps.items[index].id == id) {
            return &it->steps.items[index].counts;
        }
    }
    ARRAY_PUSH(&it->steps, (trace_step){.id = id});
    return &ARRAY_LAST(&it->steps)->counts;
}

void fills_take_accesses(fill_stack *fills, uint32_t block, trace_counts counts)
{
    fill *it = ARRAY_LAST(&fills->open);
    trace_counts *sum = it->kind >= FILL_BUILT ? counts_of(fills, it, block) : NULL;
    for (access_kind kind = 0; sum != NULL && kind < ACCESS_KINDS; kind++) {
        sum->of[kind] += counts.of[kind];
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
                          .scratch_bytes = (uint32_t)it->scratch.size,
                          .step_count = (uint32_t)it->steps.count,
                          .steps = it->steps.items};
}

/* Inside another build, a use is a step of that. */
static bool write_use(fill_stack *fills, uint32_t id, uint8_t tag, failure *why)
{
    fill *outer = fills->open.count > 0 ? ARRAY_LAST(&fills->open) : NULL;
    if (outer == NULL || outer->kind < FILL_BUILT || tag == 0) {
        return converter_use(fills->events, converter_block_of(fills->events, id), tag, why);
    }
    add_use(outer, id, tag);
    return true;
}

static bool write_object(fill_stack *fills, const fill *it, failure *why)
{
    heap_call made = it->made;
    const uint8_t filled_tag = it->rest_tag != 0 ? it->rest_tag : made.tag;
    made.tag = it->release_tag != 0 ? it->release_tag : filled_tag;
    const uint32_t id = converter_define(fills->events, &made, it->name, object_of(it), why);
    if (id == 0 || it->kind == FILL_MAPPED) {
        return id != 0;
    }
    return write_use(fills, id, it->kind == FILL_BUILT_SILENTLY ? 0 : filled_tag, why) &&
           (it->release_tag == 0 || write_use(fills, id, it->release_tag, why));
}

/* The object was there already, as a call that the probe cannot see had made it. */
static bool write_plainly(fill_stack *fills, const fill *it, failure *why)
{
    for (const trace_step *step = it->steps.items; step < it->steps.items + it->steps.count;
         step++) {
        const uint64_t block = converter_block_of(fills->events, step->id);
        if (block != 0 && ((step->tag != 0 && !write_use(fills, step->id, step->tag, why)) ||
                           (!same_counts(&step->counts, &no_counts) &&
                            !converter_add_accesses(fills->events, block, &step->counts, why)))) {
            return false;
        }
    }
    return true;
}

bool fills_end(fill_stack *fills, failure *why)
{
    const fill *open = ARRAY_LAST(&fills->open);
    if (is_scratch(open, open->scratch.block) && !keep_scratch(fills, why)) {
        return false;
    }
    fill it = fills->open.items[--fills->open.count];
    if (!same_counts(&it.own_accesses, &no_counts)) {
        ARRAY_PUSH(&it.steps, (trace_step){.counts = it.own_accesses});
    }
    const bool written = (it.made.block != 0 ? write_object : write_plainly)(fills, &it, why);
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
