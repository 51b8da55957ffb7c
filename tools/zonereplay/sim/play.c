/* Turns the events of a trace into calls of the allocator, as the recorded program would have. */
#include "zonereplay/sim/counters.h"
#include "zonereplay/sim/fetch_ahead.h"
#include "zonereplay/sim/fixed.h"
#include "zonereplay/sim/lines.h"
#include "zonereplay/sim/outside.h"
#include "zonereplay/sim/seats.h"
#include "zonereplay/sim/supposed.h"
#include "zonereplay/sim/timeline.h"

static bool is_running(const simulation *sim)
{
    return sim->phase <= PHASE_ABANDONED;
}

static void announce_change(const simulation *sim, uint32_t id)
{
    if (sim->observer.on_change != NULL) {
        sim->observer.on_change(sim->observer.context, id, (uint32_t)sim->details.items[id].row);
    }
}

static void occupy(simulation *sim, uint32_t id, const zone_block_info *block)
{
    slot *item = &sim->slots.items[id];
    item->payload = block->payload;
    item->pool = (uint8_t)block->pool;
    item->span = (uint32_t)block->span;
    item->start = (uint32_t)((uintptr_t)block->payload - sim->meter.memories[item->pool].base);
    item->was_placed = true;
    sim->details.items[id].offset = (uint32_t)block->offset;
    sim->used_span[item->pool] += item->span;
    sim->blocks_in_heap++;
    announce_change(sim, id);
    if (is_pinned(item->tag)) {
        counters_pin(sim, id, 1);
    } else {
        counters_note_peaks(sim, item->pool);
    }
}

static void vacate(simulation *sim, uint32_t id)
{
    slot *item = &sim->slots.items[id];
    if (is_pinned(item->tag)) {
        counters_pin(sim, id, -1);
    }
    item->payload = NULL;
    sim->used_span[item->pool] -= item->span;
    sim->blocks_in_heap--;
    announce_change(sim, id);
}

static void follow_pool(simulation *sim, uint32_t id)
{
    counters_follow_pool(sim, id);
    lines_note_change(sim, id);
}

static void arrive(simulation *sim, uint32_t id, zone_block_info *block)
{
    if (sim->config->seating != NULL) {
        block->pool = seats_assign(sim, id);
    }
    occupy(sim, id, block);
    follow_pool(sim, id);
    if (sim->observer.on_place != NULL && sim->counting) {
        const sim_block placed = describe_block(sim, id);
        sim->observer.on_place(sim->observer.context, sim, &placed);
    }
}

static void count_eviction(simulation *sim, uint32_t id, const zone_block_info *from,
                           const zone_block_info *to)
{
    if (sim->config->fit_only) {
        return;
    }
    if (sim->totals == NULL) {
        meter_count_eviction(&sim->meter, &sim->this_frame, from, to);
        return;
    }
    activity eviction;
    activity_clear(&eviction, board_memory_count(&sim->out->board));
    meter_count_eviction(&sim->meter, &eviction, from, to);
    activity_add(&sim->this_frame, &eviction, board_memory_count(&sim->out->board));
    totals_add_eviction(sim, id, &eviction);
}

void simulation_on_evict(void *context, uint32_t id, const zone_block_info *from,
                         const zone_block_info *to)
{
    simulation *sim = context;
    count_eviction(sim, id, from, to);
    vacate(sim, id);
    if (to != NULL) {
        occupy(sim, id, to);
    } else {
        sim->slots.items[id].purged = true;
        sim->slots.items[id].tag = 0;
    }
}

/* The heap has freed the id, or is about to. */
static void forget(simulation *sim, uint32_t id)
{
    slot *item = &sim->slots.items[id];
    if (item->payload != NULL) {
        vacate(sim, id);
        item->purged = false;
    }
    if (!item->cached) {
        lines_end_block(sim, id);
    }
    if (!item->cached && (item->rate_total > 0 || item->rate.lines > 0)) {
        counters_charge(sim, id, &item->rate);
        counters_set_rate(sim, id, &no_counts);
    }
    item->tag = 0;
}

static void free_tags(simulation *sim, int low, int high)
{
    for (uint32_t id = 1; id < sim->slots.count; id++) {
        const int tag = sim->slots.items[id].tag;
        if (tag != 0 && tag >= low && tag <= high) {
            forget(sim, id);
        }
    }
    heap_free_tags(&sim->heap, low, high);
}

static void free_one(simulation *sim, uint32_t id)
{
    void *payload = sim->slots.items[id].payload;
    forget(sim, id);
    if (payload != NULL) {
        heap_free(&sim->heap, payload);
    }
}

/* If the run goes on, the failed level's blocks are freed, to make room for static ones. */
static void refuse(simulation *sim, refused_request refused)
{
    timeline_fail(sim, &refused);
    if (sim->phase == PHASE_ABANDONED) {
        free_tags(sim, ZONE_TAG_LEVEL, ZONE_TAG_PURGE_LEVEL - 1);
    }
}

static bool is_needed(const simulation *sim, int tag)
{
    return sim->phase == PHASE_PLAYING ||
           (sim->phase == PHASE_ABANDONED && class_of_tag(tag) == CLASS_STATIC);
}

static bool place(simulation *sim, uint32_t id, uint8_t tag)
{
    const trace_object *object = &sim->details.items[id].object;
    zone_block_info block;
    zone_status cause;
    sim->out->ignored_demands |= sim->heap.allocator == SIM_CLASSIC &&
                                 (object->placement == ZONE_PLACE_REQUIRE || object->caps != 0);
    while (is_needed(sim, tag)) {
        if (heap_alloc(&sim->heap, id, object, tag, &block, &cause)) {
            object_result *row = totals_row(sim, id);
            if (row != NULL) {
                row->allocations++;
            }
            sim->slots.items[id].size = object->size;
            sim->slots.items[id].tag = tag;
            counters_follow_tag(sim, &sim->slots.items[id]);
            arrive(sim, id, &block);
            timeline_note_allocation(sim);
            return true;
        }
        refuse(sim, (refused_request){object, tag, .cause = cause});
    }
    return false;
}

static void describe(simulation *sim, uint32_t id, const trace_object *object, bool cached,
                     const whereabouts *where)
{
    slot_detail *detail = &sim->details.items[id];
    const uint32_t size = MIN(object->size, where->size_limit);
    detail->object = *object;
    detail->object.size = size;
    detail->object.steps =
        cached ? g_memdup2(object->steps, object->step_count * sizeof(trace_step)) : NULL;
    detail->size_limit = where->size_limit;
    detail->part = where->part;
    detail->was_resized = false;
    sim->slots.items[id] = (slot){.size = size, .cached = cached};
    if (!where->in_heap) {
        fixed_place(sim, id, where);
    } else if (where->memory != NO_MEMORY) {
        detail->object.placement = ZONE_PLACE_REQUIRE;
        detail->object.pool = (uint8_t)where->memory;
    }
    lines_add_id(sim, id);
    if (sim->totals != NULL) {
        totals_add_id(sim, id);
    }
}

static void allocate_block(simulation *sim, uint32_t id, const trace_object *object, uint8_t tag)
{
    const whereabouts where = supposed_block(sim, object, false);
    describe(sim, id, object, false, &where);
    if (where.in_heap) {
        place(sim, id, tag);
    }
    sim->slots.items[id].tag = tag;
}

/* As the malloc adapter asks. */
static void allocate_by_malloc(simulation *sim, const trace_event *event)
{
    const uint32_t least = (uint32_t)sim->out->board.malloc_alignment.value;
    trace_object request = *event->object;
    request.alignment = MAX(request.alignment, least > ZONE_ALIGNMENT ? least : 0);
    allocate_block(sim, event->id, &request, ZONE_TAG_STATIC);
}

static void define_object(simulation *sim, const trace_event *event)
{
    const whereabouts where = supposed_block(sim, event->object, true);
    describe(sim, event->id, event->object, true, &where);
}

static void begin_outside(simulation *sim, const trace_event *event)
{
    const whereabouts where = outside_begin(sim, event);
    if (where.in_heap) {
        allocate_by_malloc(sim, event);
    } else {
        describe(sim, event->id, event->object, false, &where);
        outside_count_row(sim, event->id);
    }
}

static void resize(simulation *sim, uint32_t id, uint32_t size)
{
    slot *item = &sim->slots.items[id];
    trace_object *object = &sim->details.items[id].object;
    zone_block_info block;
    zone_status cause;
    size = MIN(size, sim->details.items[id].size_limit);
    object->size = item->cached ? object->size : size;
    sim->details.items[id].was_resized = true;
    if (item->elsewhere) {
        item->size = size;
        totals_note_resize(sim, id);
    }
    while (item->payload != NULL && is_pinned(item->tag) && is_running(sim)) {
        if (heap_resize(&sim->heap, item->payload, size, &block, &cause)) {
            if (block.payload != item->payload && sim->heap.allocator != SIM_UNBOUNDED) {
                const zone_block_info copied = {.payload = item->payload,
                                                .size = size < item->size ? size : item->size,
                                                .pool = item->pool};
                count_eviction(sim, id, &copied, &block);
            }
            vacate(sim, id);
            item->size = size;
            arrive(sim, id, &block);
            totals_note_resize(sim, id);
            return;
        }
        refuse(sim, (refused_request){object, item->tag, cause, item->size});
    }
}

/* Even a refusal changes the zone, so a replay on the recorded pools must be refused too. */
static void repeat_refused(simulation *sim, const trace_event *event)
{
    const slot *item = &sim->slots.items[event->id];
    zone_block_info block;
    zone_status cause;
    sim->out->refusals += sim->counting;
    if (sim->heap.zone == NULL) {
        return;
    }
    if (event->id == 0 && heap_alloc(&sim->heap, 0, event->object, event->tag, &block, &cause)) {
        heap_free(&sim->heap, block.payload);
    } else if (event->id != 0 && item->payload != NULL && is_pinned(item->tag) &&
               heap_resize(&sim->heap, item->payload, event->object->size, &block, &cause)) {
        heap_resize(&sim->heap, block.payload, item->size, &block, &cause);
        vacate(sim, event->id);
        arrive(sim, event->id, &block);
    }
}

static void retag(simulation *sim, uint32_t id, uint8_t tag)
{
    slot *item = &sim->slots.items[id];
    if (item->payload != NULL) {
        heap_change_tag(&sim->heap, item->payload, tag);
        announce_change(sim, id);
        if (is_pinned(tag) != is_pinned(item->tag)) {
            counters_pin(sim, id, is_pinned(tag) ? 1 : -1);
        }
    }
    item->tag = tag;
    counters_follow_tag(sim, item);
}

/* Returns false on a miss. */
static inline bool use_resident(simulation *sim, uint32_t id, uint8_t tag)
{
    const slot *item = &sim->slots.items[id];
    if (item->payload == NULL) {
        return item->elsewhere;
    }
    if (item->charged_pool != item->pool) {
        follow_pool(sim, id);
    }
    if (tag == item->tag) {
        if (sim->heap.zone != NULL) {
            heap_change_tag(&sim->heap, item->payload, tag);
        }
    } else if (tag != 0) {
        retag(sim, id, tag);
    }
    return true;
}

static void charge_once(simulation *sim, uint32_t id, const trace_counts *counts)
{
    counters_charge(sim, id, counts);
    lines_stream(sim, id, counts);
}

/* Of what every budget reads. If the lumps lie in flash, so does that. */
static void read_uncached(simulation *sim, uint32_t bytes)
{
    if (!sim->config->variant.mapped) {
        sim->this_frame.loads++;
        sim->this_frame.load_bytes += bytes;
    } else if (sim->out->run.has_accesses) {
        fixed_read_flash(sim, bytes);
    }
}

static void load(simulation *sim, uint32_t id, bool again)
{
    const uint32_t bytes = sim->details.items[id].object.load_bytes;
    const trace_counts writes = {.of = {[ACCESS_WRITE_32] = (uint32_t)words_in(bytes)}};
    object_result *row = totals_row(sim, id);
    sim->this_frame.loads++;
    sim->this_frame.load_bytes += bytes;
    charge_once(sim, id, &writes);
    if (row != NULL) {
        row->loads++;
        row->load_bytes += bytes;
        row->reloads += again;
    }
}

static void count_rebuild(simulation *sim, uint32_t id)
{
    object_result *row = totals_row(sim, id);
    sim->this_frame.rebuilds++;
    if (row != NULL) {
        row->rebuilds++;
    }
}

static bool has_own_steps(const trace_object *object)
{
    for (uint32_t index = 0; index < object->step_count; index++) {
        if (object->steps[index].id == 0) {
            return true;
        }
    }
    return false;
}

/* It has no id, as nothing but the allocator hears of it. NULL if there is none. */
static void *take_scratch(simulation *sim, const trace_object *object)
{
    const trace_object scratch = {.size = object->scratch_bytes, .site = object->site};
    zone_block_info block = {0};
    zone_status cause;
    if (scratch.size > 0 && !heap_alloc(&sim->heap, 0, &scratch, ZONE_TAG_STATIC, &block, &cause)) {
        refuse(sim, (refused_request){&scratch, ZONE_TAG_STATIC, .cause = cause});
        return NULL;
    }
    return block.payload;
}

static void miss(simulation *sim, uint32_t id, uint8_t use_tag);

/* NOLINTBEGIN(misc-no-recursion): the trace reader bounds the depth of rebuilds. */
static bool run_steps(simulation *sim, uint32_t id, const trace_object *object)
{
    for (uint32_t index = 0; index < object->step_count; index++) {
        const trace_step *step = &object->steps[index];
        if (step->id == 0) {
            if (!use_resident(sim, id, step->tag) && !place(sim, id, step->tag)) {
                return false;
            }
            continue;
        }
        if (step->tag != 0 && !use_resident(sim, step->id, step->tag)) {
            miss(sim, step->id, step->tag);
        }
        if (!is_running(sim)) {
            return false;
        }
        charge_once(sim, step->id, &step->counts);
        totals_add_rebuild_step(sim, id, &step->counts);
        for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
            activity_count_rebuild_accesses(&sim->this_frame, kind, step->counts.of[kind]);
        }
    }
    return true;
}

static void miss(simulation *sim, uint32_t id, uint8_t use_tag)
{
    const trace_object *object = &sim->details.items[id].object;
    const bool again = sim->slots.items[id].purged;
    const uint8_t plain_tag = use_tag != 0 ? use_tag : ZONE_TAG_CACHE;
    const uint8_t fill_tag = object->fill_tag != 0 ? object->fill_tag : plain_tag;
    if (!is_needed(sim, object->rest_tag != 0 ? object->rest_tag : fill_tag)) {
        return;
    }
    sim->fills++;
    sim->details.items[id].fill_frame = sim->frame;
    void *scratch = take_scratch(sim, object);
    bool is_filled = has_own_steps(object) || place(sim, id, fill_tag);
    if (is_filled && object->rebuilt) {
        count_rebuild(sim, id);
        is_filled = run_steps(sim, id, object);
    } else if (is_filled) {
        load(sim, id, again);
    }
    if (scratch != NULL && is_running(sim)) {
        heap_free(&sim->heap, scratch);
    }
    if (is_filled && object->rest_tag != 0) {
        use_resident(sim, id, object->rest_tag);
    }
}
/* NOLINTEND(misc-no-recursion) */

static bool is_left_out_of_sketch(const simulation *sim, const trace_event *use)
{
    const uint64_t exact_fills = sim->config->exact_fills;
    return exact_fills != 0 && sim->fills > exact_fills &&
           (use->tag == 0 || !is_pinned(use->tag)) && sim->slots.items[use->id].purged &&
           sim->frame - sim->details.items[use->id].fill_frame < SKETCH_FRAMES;
}

static void miss_use(simulation *sim, const trace_event *use)
{
    if (is_left_out_of_sketch(sim, use)) {
        sim->out->was_sketched = true;
    } else {
        miss(sim, use->id, use->tag);
    }
}

/* Passes without a miss change nothing, so one can stand for them all. Only a cycle that changes
 * tags costs the allocator anything. */
static void charge_passes(simulation *sim, const trace_event *repeat, uint32_t passes)
{
    bool changes_tags = false;
    for (const trace_event *use = repeat - repeat->id; use < repeat; use++) {
        shares_count_uses(sim, use->id, passes);
        changes_tags |= use->tag != 0 && use->tag != sim->slots.items[use->id].tag;
    }
    if (changes_tags && passes > 0 && is_running(sim)) {
        sim->meter.times = passes;
        for (const trace_event *use = repeat - repeat->id; use < repeat; use++) {
            use_resident(sim, use->id, use->tag);
        }
        sim->meter.times = 1;
    }
}

static void repeat_uses(simulation *sim, const trace_event *repeat, bool missed)
{
    uint32_t pass = 0;
    for (; pass < repeat->value && missed; pass++) {
        const uint64_t fills = sim->this_frame.loads + sim->this_frame.rebuilds;
        for (const trace_event *use = repeat - repeat->id; use < repeat; use++) {
            if (is_running(sim) && !use_resident(sim, use->id, use->tag)) {
                miss_use(sim, use);
            }
            shares_count_uses(sim, use->id, 1);
        }
        missed = fills != sim->this_frame.loads + sim->this_frame.rebuilds;
    }
    charge_passes(sim, repeat, repeat->value - pass);
}

static void enter_level(simulation *sim, uint32_t name)
{
    timeline_enter_level(sim, name);
    if (sim->config->seating == NULL || !seats_begin_visit(sim)) {
        return;
    }
    for (uint32_t id = 1; id < sim->slots.count; id++) {
        zone_block_info block = {.payload = sim->slots.items[id].payload};
        if (block.payload != NULL) {
            vacate(sim, id);
            arrive(sim, id, &block);
        }
    }
}

static void play_rare_event(simulation *sim, const trace_event *event)
{
    outside_follow(sim, event);
    switch (event->kind) {
    case TRACE_ALLOC:
        if (sim->out->run.malloc_only) {
            allocate_by_malloc(sim, event);
        } else {
            allocate_block(sim, event->id, event->object, event->tag);
        }
        break;
    case TRACE_OUTSIDE:
        begin_outside(sim, event);
        break;
    case TRACE_RESIZE:
        resize(sim, event->id, event->value);
        break;
    case TRACE_RETAG:
        retag(sim, event->id, event->tag);
        break;
    case TRACE_FREE:
        free_one(sim, event->id);
        break;
    case TRACE_FREE_TAGS:
        free_tags(sim, event->tag, event->value < ZONE_TAG_MAX ? (int)event->value : ZONE_TAG_MAX);
        break;
    case TRACE_USAGE:
        totals_note_usage(sim, event);
        break;
    case TRACE_DEFINE:
        define_object(sim, event);
        break;
    case TRACE_LOAD:
        read_uncached(sim, event->value);
        break;
    case TRACE_REFUSED:
        repeat_refused(sim, event);
        break;
    case TRACE_SAMPLE:
        lines_begin_sample(sim, event->id, event->tag != 0);
        break;
    case TRACE_LEVEL:
        enter_level(sim, event->id);
        break;
    case TRACE_FRAME:
        timeline_end_frame(sim, event->value != 0);
        break;
    default:
        break;
    }
}

static inline void set_rate(simulation *sim, const trace_event *event)
{
    const trace_counts *rate = event->counts;
    trace_counts reads;
    const slot *item = &sim->slots.items[event->id];
    if (item->drops_writes && (sim->frame == 0 || item->charged_class == CLASS_OUTSIDE)) {
        reads = *rate;
        reads.of[ACCESS_WRITE_8] = reads.of[ACCESS_WRITE_16] = reads.of[ACCESS_WRITE_32] = 0;
        rate = &reads;
    }
    counters_set_rate(sim, event->id, rate);
    sim->accessed_since_frame = true;
}

/* Returns the first event that was not played. */
static const trace_event *play_events(simulation *sim, const trace_batch *batch)
{
    const trace_event *const end = batch->events + batch->count;
    const bool has_accesses = sim->out->run.has_accesses;
    const trace_event *after_miss = batch->events;
    for (const trace_event *event = batch->events; event < end; event++) {
        if (event->kind == TRACE_USE) {
            if (use_resident(sim, event->id, event->tag)) {
                shares_count_uses(sim, event->id, 1);
                continue;
            }
            miss_use(sim, event);
            shares_count_uses(sim, event->id, 1);
            after_miss = event + 1;
        } else if (event->kind == TRACE_ACCESS) {
            fetch_ahead(sim, event, end);
            if (has_accesses) {
                set_rate(sim, event);
            }
            lines_note_change(sim, event->id);
            continue;
        } else if (event->kind == TRACE_TOUCH) {
            fetch_ahead(sim, event, end);
            lines_touch(sim, event);
            continue;
        } else if (event->kind == TRACE_REPEAT) {
            repeat_uses(sim, event, after_miss > event - event->id);
        } else {
            fetch_ahead(sim, event, end);
            play_rare_event(sim, event);
        }
        if (!is_running(sim)) {
            return event + 1;
        }
    }
    return end;
}

bool simulation_play(simulation *sim, const trace_batch *batch)
{
    if (batch->count == 0) {
        return true;
    }
    ARRAY_EXTEND(&sim->slots, batch->id_limit);
    ARRAY_EXTEND(&sim->details, batch->id_limit);
    const trace_event *event = is_running(sim) ? play_events(sim, batch) : batch->events;
    /* A report gives what lies outside the zone in the whole trace, however the zone fares. */
    const bool is_reported = !sim->config->skip_accesses || sim->heap.allocator == SIM_UNBOUNDED;
    const bool reads_on = is_reported && sim->out->outside.recorded;
    for (; (sim->phase == PHASE_STUCK || reads_on) && event < batch->events + batch->count;
         event++) {
        if (event->kind == TRACE_OUTSIDE) {
            outside_begin(sim, event);
        } else if (event->kind == TRACE_LEVEL && sim->phase == PHASE_STUCK) {
            timeline_enter_level(sim, event->id);
        } else if (event->kind == TRACE_FRAME && sim->phase == PHASE_STUCK) {
            sim->frame++;
        } else {
            outside_follow(sim, event);
        }
    }
    return sim->phase != PHASE_ENDED || reads_on;
}
