#include "zonetrace/collect/outside.h"

typedef struct pool_part {
    uint32_t id;
    wire_pool_part part;
} pool_part;

typedef struct object_state {
    uint32_t pool_bytes;
    bool is_pool; /* all of it, so it has no events */
} object_state;

struct outside_collector {
    session *run;
    event_taker *take;
    void *context;
    bool malloc_only;
    trace_writer *names;
    ARRAY_OF(pool_part) pools;
    ARRAY_OF(object_state) objects; /* by id */
};

outside_collector *outside_open(session *run, bool malloc_only, event_taker *take, void *context)
{
    const outside_collector self = {run, take, context, .malloc_only = malloc_only};
    return g_memdup2(&self, sizeof self);
}

void outside_close(outside_collector *self)
{
    free(self->pools.items);
    free(self->objects.items);
    free(self);
}

void outside_note_pool(outside_collector *self, const message *pool)
{
    ARRAY_PUSH(&self->pools, (pool_part){pool->header.id, *(const wire_pool_part *)pool->payload});
}

static object_state *state_of(outside_collector *self, uint32_t id)
{
    ARRAY_EXTEND(&self->objects, (size_t)id + 1);
    return &self->objects.items[id];
}

static uint32_t less_pools(outside_collector *self, uint32_t id, uint32_t size)
{
    return size - MIN(size, state_of(self, id)->pool_bytes);
}

static bool give(outside_collector *self, trace_event event, failure *why)
{
    return state_of(self, event.id)->is_pool || self->take(self->context, &event, why);
}

typedef struct beginning {
    uint32_t id;
    region part;
    wire_heap_call call; /* only its size and alignment, unless it is a malloc() block */
    const char *name, *site;
} beginning;

static bool begin_object(outside_collector *self, beginning it, failure *why)
{
    object_state *state = state_of(self, it.id);
    *state = (object_state){0};
    for (const pool_part *pool = self->pools.items; pool < self->pools.items + self->pools.count;
         pool++) {
        state->pool_bytes +=
            pool->id == it.id && pool->part.number == it.call.number ? pool->part.size : 0;
    }
    trace_object object = {less_pools(self, it.id, it.call.size), .alignment = it.call.alignment};
    state->is_pool = state->pool_bytes > 0 && object.size == 0;
    const trace_event event =
        it.part == REGION_HEAP && self->malloc_only
            ? (trace_event){TRACE_ALLOC, ZONE_TAG_STATIC, it.id, .object = &object}
            : (trace_event){TRACE_OUTSIDE, (uint8_t)it.part, it.id, .object = &object};
    return state->is_pool ||
           ((self->names == NULL || (trace_write_name(self->names, it.site, &object.site, why) &&
                                     trace_write_name(self->names, it.name, &object.name, why))) &&
            give(self, event, why));
}

static uint32_t stack_id(const outside_collector *self)
{
    return (uint32_t)self->run->executable.statics.count + WIRE_CODE_AND_STACK_IDS;
}

bool outside_announce(outside_collector *self, trace_writer *names, failure *why)
{
    const executable *program = &self->run->executable;
    self->names = names;
    for (uint32_t id = 1; id <= program->statics.count; id++) {
        const static_symbol *it = &program->statics.items[id - 1];
        const beginning object = {id,
                                  it->place.region,
                                  {.size = it->place.size, .alignment = it->alignment},
                                  it->name,
                                  it->file};
        if (!begin_object(self, object, why)) {
            return false;
        }
    }
    const beginning code = {stack_id(self) - 1, REGION_CODE, .call.size = program->code_bytes};
    return program->functions.count == 0 ||
           (begin_object(self, code, why) &&
            begin_object(self, (beginning){.id = stack_id(self), .part = REGION_STACK}, why));
}

bool outside_announce_engine(outside_collector *self, trace_writer *names, failure *why)
{
    for (message next; session_read(self->run, &next, why); outside_note_pool(self, &next)) {
        if (next.header.kind != WIRE_POOL) {
            return next.header.kind == WIRE_SETTINGS
                       ? outside_announce(self, names, why)
                       : fail(why, "the engine sent a message before it had started");
        }
    }
    return false;
}

static bool take_heap_call(outside_collector *self, const message *next, failure *why)
{
    const wire_heap_call *call = next->payload;
    const uint32_t id = next->header.id;
    if (next->header.tag == ZONE_CALL_ALLOC) {
        const char *site = self->names != NULL ? sites_name(self->run->sites, call->site) : NULL;
        return begin_object(self, (beginning){id, REGION_HEAP, *call, .site = site}, why);
    }
    const uint8_t kind = next->header.tag == ZONE_CALL_FREE ? TRACE_FREE : TRACE_RESIZE;
    return give(self, (trace_event){kind, 0, id, .value = less_pools(self, id, call->size)}, why);
}

/* Reads can go unseen: all of them without access counts, and those of the C library. */
static void complete_usage(const outside_collector *self, const static_symbol *it,
                           trace_event *usage)
{
    const bool is_unknown =
        !self->run->counts_accesses || it->name == NULL || (it->is_passed && usage->value == 0);
    usage->value = is_unknown ? it->place.size : MAX(usage->value, it->direct_reach);
    usage->tag |= (it->direct_reach > 0 || it->is_passed ? USAGE_DIRECT : 0) |
                  (it->is_zeroed ? USAGE_ZEROED : 0);
}

static bool take_usage(outside_collector *self, wire_header header, uint32_t seen, failure *why)
{
    const executable *program = &self->run->executable;
    trace_event usage = {TRACE_USAGE, header.tag, header.id, .value = seen};
    uint32_t size = seen; /* a block is taken to be used to its end */
    if (header.id <= program->statics.count) {
        size = program->statics.items[header.id - 1].place.size;
        complete_usage(self, &program->statics.items[header.id - 1], &usage);
    }
    usage.value = MIN(usage.value, less_pools(self, header.id, size));
    return give(self, usage, why);
}

bool outside_take(outside_collector *self, const message *next, failure *why)
{
    const wire_header header = next->header;
    const uint32_t *number = next->payload;
    if (header.kind == WIRE_STACK) {
        return give(self, (trace_event){TRACE_RESIZE, 0, stack_id(self), .value = header.id}, why);
    }
    if (header.id == 0 || header.id > TRACE_ID_MAX) {
        return fail(why, "%s sent a damaged message", self->run->options.subject);
    }
    switch (header.kind) {
    case WIRE_C_HEAP:
        return take_heap_call(self, next, why);
    case WIRE_USAGE:
        return take_usage(self, header, *number, why);
    case WIRE_OUTSIDE_ACCESS:
        return !self->run->counts_accesses ||
               give(self, (trace_event){TRACE_ACCESS, 0, header.id, .counts = next->payload}, why);
    case WIRE_OUTSIDE_TOUCH:
        return !self->run->counts_accesses ||
               give(self,
                    (trace_event){TRACE_TOUCH, header.tag, header.id,
                                  .touch = *(const trace_touch *)next->payload},
                    why);
    default:
        return true;
    }
}
