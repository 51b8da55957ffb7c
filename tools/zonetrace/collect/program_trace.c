#include "trace/import/converter.h"
#include "zonetrace/collect/fills.h"
#include "zonetrace/collect/outside.h"
#include "zonetrace/collect/traces.h"

/* An owned block between its allocation and the next call, while the program fills it. */
typedef struct filling {
    uint32_t block;
    uint32_t size;
    uint32_t words_copied_in;
    trace_counts writes;
    trace_counts reads;
} filling;

typedef struct recording {
    session *source;
    converter *events;
    recorded_totals *totals;
    outside_collector *outside;
    fill_stack fills;       /* those that the probe marks */
    filling fill;           /* and one that is inferred */
    GByteArray *after_fill; /* messages of what lies outside, which must follow the block */
    bool names_levels;
    bool malloc_only; /* then its exit ends a frame too */
} recording;

static bool add_accesses(const recording *run, uint32_t block, const trace_counts *counts,
                         failure *why)
{
    return !run->source->counts_accesses || !converter_has_block(run->events, block) ||
           converter_add_accesses(run->events, block, counts, why);
}

/* A block was loaded if only bulk copies wrote to it, or nothing that can be seen, as with
 * fread(). Otherwise it was computed. */
static bool note_origin(const recording *run, const filling *fill, failure *why)
{
    const uint32_t *const writes = fill->writes.of;
    if (writes[ACCESS_WRITE_8] != 0 || writes[ACCESS_WRITE_16] != 0 ||
        writes[ACCESS_WRITE_32] != fill->words_copied_in) {
        converter_note_build(run->events, fill->block, &fill->writes);
        return true;
    }
    const uint64_t copied = (uint64_t)fill->words_copied_in * 4;
    return converter_note_load(run->events, fill->block,
                               copied != 0 && copied < fill->size ? copied : fill->size, why);
}

static bool take_outside(void *context, const message *next, failure *why)
{
    recording *run = context;
    if (run->fill.block != 0 || run->fills.open.count > 0) {
        queue_message(run->after_fill, next);
        return true;
    }
    return outside_take(run->outside, next, why);
}

static bool take_waiting(recording *run, failure *why)
{
    if (run->fills.open.count > 0) {
        return true;
    }
    const bool written = read_queue(run->after_fill, take_outside, run, why);
    g_byte_array_set_size(run->after_fill, 0);
    return written;
}

static bool end_fill(recording *run, failure *why)
{
    const filling fill = run->fill;
    run->fill = (filling){0};
    return fill.block == 0 ||
           (note_origin(run, &fill, why) && add_accesses(run, fill.block, &fill.reads, why) &&
            take_waiting(run, why));
}

static bool take_accesses(recording *run, uint32_t block, const wire_block_access *access,
                          failure *why)
{
    filling *const fill = &run->fill;
    if (run->fills.open.count > 0) {
        if (run->source->counts_accesses) {
            fills_take_accesses(&run->fills, block, access->counts);
        }
        return true;
    }
    if (block != fill->block) {
        return add_accesses(run, block, &access->counts, why);
    }
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        (kind < ACCESS_WRITE_8 ? &fill->reads : &fill->writes)->of[kind] += access->counts.of[kind];
    }
    fill->words_copied_in += access->words_copied_in;
    return true;
}

static uint8_t to_byte(uint32_t value)
{
    return (int32_t)value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : (uint8_t)value;
}

static bool take_call(recording *run, uint32_t block, const wire_call *given, failure *why)
{
    if (!end_fill(run, why)) {
        return false;
    }
    if (given->kind == ZONE_CALL_FREE_TAGS && !run->names_levels &&
        frees_level((int32_t)given->tag, (int32_t)given->high_tag)) {
        char name[32];
        snprintf(name, sizeof name, "level %u", (unsigned)++run->totals->levels);
        if (!converter_level(run->events, name, why)) {
            return false;
        }
    }
    const bool stays_block = given->kind == ZONE_CALL_ALLOC && given->high_tag == WIRE_STAYS_BLOCK;
    if (given->kind == ZONE_CALL_ALLOC && given->owner != 0 && !stays_block &&
        run->fills.open.count == 0) {
        run->fill = (filling){.block = block, .size = given->size};
    }
    const heap_call call = {.kind = (zone_call_kind)given->kind,
                            .block = block,
                            .previous = given->previous,
                            .owner = given->owner,
                            .size = given->size,
                            .alignment = given->alignment,
                            .caps = given->caps,
                            .tag = to_byte(given->tag),
                            .high_tag = to_byte(given->high_tag),
                            .placement = to_byte(given->placement),
                            .pool = to_byte(given->pool),
                            .stays_block = stays_block,
                            .site = sites_name(run->source->sites, given->site)};
    return run->fills.open.count > 0 ? fills_take_call(&run->fills, &call, why)
                                     : converter_call(run->events, &call, why);
}

/* Says why a message cannot come where it does. */
static bool refuse(const session *run, const message *next, failure *why)
{
    const char *name = run->options.program;
    switch (next->header.kind) {
    case WIRE_END:
        return fail(why, "%s made no call of the library", name);
    case WIRE_HELLO:
        return fail(why, "%s starts a second recordable program, and a trace holds one run", name);
    default:
        return fail(why, "%s sent a message that is no part of a recording", name);
    }
}

/* What only the part of the probe for engines sends. */
static bool take_of_engine(recording *run, const message *next, failure *why)
{
    const char *text = next->payload;
    switch (next->header.kind) {
    case WIRE_BLOCK_USE:
        return converter_use(run->events, next->header.id, 0, why);
    case WIRE_FILL_BEGIN:
        fills_begin(&run->fills, next->header.tag, text);
        return true;
    case WIRE_FILL_END:
        return run->fills.open.count > 0 ? fills_end(&run->fills, why) && take_waiting(run, why)
                                         : refuse(run->source, next, why);
    case WIRE_LOAD: /* inside a fill, it is that of the object */
        return run->fills.open.count > 0 ||
               converter_note_load(run->events, 0, next->header.id, why);
    case WIRE_LEVEL:
        run->names_levels = true;
        run->totals->levels += *text != '\0';
        return converter_level(run->events, text, why);
    default:
        return refuse(run->source, next, why);
    }
}

static bool finish(recording *run, failure *why)
{
    const char *frame_function = run->source->options.wishes.frame_function;
    if (frame_function != NULL && converter_frames(run->events) <= run->malloc_only) {
        return fail(why, "%s never called %s(), or only where that is inlined",
                    run->source->options.program, frame_function);
    }
    const bool written = end_fill(run, why) && converter_finish(run->events, why);
    run->totals->frames = converter_frames(run->events);
    return written;
}

static bool take(void *context, const message *next, failure *why)
{
    recording *run = context;
    switch (next->header.kind) {
    case WIRE_CALL:
        return take_call(run, next->header.id, next->payload, why);
    case WIRE_BLOCK_ACCESS:
        return take_accesses(run, next->header.id, next->payload, why);
    case WIRE_SAMPLE:
        return !run->source->counts_accesses ||
               converter_sample(run->events, next->header.id, next->header.tag != 0, why);
    case WIRE_TOUCH:
        return !run->source->counts_accesses || run->fills.open.count > 0 ||
               converter_touch(run->events, next->header.id, next->header.tag != 0,
                               *(const trace_touch *)next->payload, why);
    case WIRE_BLOCK_USAGE:
        return converter_usage(run->events, next->header.id, *(const uint32_t *)next->payload,
                               next->header.tag, why);
    case WIRE_END:
        return finish(run, why);
    default:
        return is_of_outside(next) ? take_outside(run, next, why)
                                   : end_fill(run, why) && take_of_engine(run, next, why);
    }
}

bool collect_program_header(session *run, trace_header *header, GByteArray *early, failure *why)
{
    for (message next; session_read(run, &next, why); queue_message(early, &next)) {
        if (next.header.kind == WIRE_SETTINGS) {
            header->doom_policy = next.header.id & WIRE_DOOM_POLICY;
            header->never_move = next.header.id & WIRE_NEVER_MOVE;
            header->malloc_only = next.header.id & WIRE_MALLOC_ONLY;
            return true;
        }
        if (next.header.kind == WIRE_END || next.header.kind == WIRE_HELLO) {
            return refuse(run, &next, why);
        }
    }
    return false;
}

static bool note_pool(void *outside, const message *next, failure *why)
{
    (void)why;
    if (next->header.kind == WIRE_POOL) {
        outside_note_pool(outside, next);
    }
    return true;
}

static bool convert_outside(void *events, const trace_event *event, failure *why)
{
    return converter_outside(events, *event, why);
}

bool collect_program_trace(session *run, const trace_header *header, const GByteArray *early,
                           trace_writer *writer, recorded_totals *totals, failure *why)
{
    g_autoptr(GByteArray) after_fill = g_byte_array_new();
    recording out = {run, converter_open(writer), totals, .after_fill = after_fill,
                     .malloc_only = header->malloc_only};
    out.fills.events = out.events;
    out.outside = outside_open(run, header->malloc_only, convert_outside, out.events);
    const bool written = read_queue(early, note_pool, out.outside, why) &&
                         outside_announce(out.outside, writer, why) &&
                         read_queue(early, take, &out, why) &&
                         session_read_all(run, take, &out, why);
    fills_free(&out.fills);
    outside_close(out.outside);
    converter_free(out.events);
    return written;
}
