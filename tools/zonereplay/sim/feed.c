/* A later pass reads the trace again and rewrites it to follow on from the pass before:
 * - What precedes the first level is start-up, and does not happen again.
 * - A block that the program would probably have freed, had the trace gone on, is freed first.
 * - An allocation whose block is still alive from an earlier pass was a one-off, and is skipped.
 * - Other blocks get ids above all of the trace's own, so that they collide with no survivor. */
#include "zonereplay/sim/feed.h"

#include <stdlib.h>
#include <string.h>

#include "trace/ids.h"
#include "trace/validate.h"

typedef struct live_block {
    uint64_t ordinal; /* among the allocations of a pass, from 1 */
    uint64_t frame;   /* of its allocation, over all passes */
    uint32_t site;
    uint32_t size;
    uint32_t id;       /* as the simulation knows it */
    uint32_t trace_id; /* as the trace knows it */
    uint8_t tag;       /* 0 once it has ended */
} live_block;

struct feed {
    const char *path;
    trace_detail detail;
    uint32_t passes_left;
    trace_reader *first;
    trace_reader *later; /* NULL during the first pass */
    bool first_ended;

    bool has_levels;
    bool in_start_up;
    uint64_t frame;
    uint64_t allocations;
    uint64_t start_up_allocations;
    uint32_t trace_id_limit;
    uint32_t id_limit;
    ARRAY_OF(live_block) blocks; /* by id */
    ARRAY_OF(uint32_t) ids;      /* by the trace's id; 0 for a block that is not played */
    ARRAY_OF(uint32_t) spare_ids;
    GHashTable *longest_lives; /* by kind_of(): the most frames that a freed block was seen in */
    bool is_freed_by_tag[UINT8_MAX + 1];
    ARRAY_OF(live_block) survivors; /* of earlier passes, latest allocation first */
    ARRAY_OF(trace_event) rewritten;
};

static trace_reader *open_reader(const feed *source, failure *why)
{
    trace_reader *reader = trace_reader_open(source->path, why);
    if (reader != NULL) {
        trace_reader_limit(reader, source->detail);
    }
    return reader;
}

feed *feed_open(const sim_scope *scope, trace_detail detail, failure *why)
{
    feed *source = allocate(1, sizeof *source);
    source->path = scope->trace;
    source->detail = detail;
    source->passes_left = scope->repeats > 1 ? scope->repeats - 1 : 0;
    source->first = open_reader(source, why);
    if (source->first == NULL) {
        free(source);
        return NULL;
    }
    source->longest_lives = g_hash_table_new(NULL, NULL);
    return source;
}

const trace_reader *feed_reader(const feed *source)
{
    return source->first;
}

static void begin_block(feed *source, const trace_event *event, uint32_t id)
{
    const uint32_t trace_id = event->id;
    const uint8_t tag = event->kind == TRACE_OUTSIDE ? OUTSIDE_TAG : event->tag;
    ARRAY_EXTEND(&source->blocks, (size_t)id + 1);
    source->blocks.items[id] = (live_block){.ordinal = source->allocations,
                                            .frame = source->frame,
                                            .site = event->object->site,
                                            .size = event->object->size,
                                            .id = id,
                                            .trace_id = trace_id,
                                            .tag = tag};
    source->ids.items[trace_id] = id;
}

/* NULL for a cached object, or a block that has ended. */
static live_block *block_of(const feed *source, uint32_t id)
{
    return id < source->blocks.count && source->blocks.items[id].tag != 0
               ? &source->blocks.items[id]
               : NULL;
}

static void end_block(feed *source, live_block *block)
{
    block->tag = 0;
    if (source->ids.items[block->trace_id] == block->id) {
        source->ids.items[block->trace_id] = 0;
    }
    if (block->id >= source->trace_id_limit) {
        ARRAY_PUSH(&source->spare_ids, block->id);
    }
}

static uint64_t frames_lived(const feed *source, const live_block *block)
{
    return source->frame - block->frame + 1;
}

/* GLib hashes only a key's low half, so the site is mixed into it. */
static void *kind_of(const live_block *block)
{
    return GSIZE_TO_POINTER(((size_t)block->site << 8 | block->tag) << 32 |
                            (block->size ^ block->site << 8));
}

static uint64_t longest_life(const feed *source, const live_block *block)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(source->longest_lives, kind_of(block)));
}

/* Blocks of start-up, and those whose call site is unknown, say nothing of others. */
static bool is_comparable(const feed *source, const live_block *block)
{
    return block->site != 0 && block->ordinal > source->start_up_allocations;
}

static void learn_life(feed *source, const live_block *freed)
{
    if (freed != NULL && is_comparable(source, freed) &&
        frames_lived(source, freed) > longest_life(source, freed)) {
        g_hash_table_insert(source->longest_lives, kind_of(freed),
                            GSIZE_TO_POINTER(frames_lived(source, freed)));
    }
}

/* Whether the program has freed a block just like it that had lived as long. A wrong yes could make
 * a budget fit, so a block that the next pass will free by its tag waits for that. */
static bool is_cut_short(const feed *source, const live_block *block)
{
    return is_comparable(source, block) && !source->is_freed_by_tag[block->tag] &&
           frames_lived(source, block) <= longest_life(source, block);
}

/* Follows the blocks' ends, sizes and tags in the events that the simulation gets. */
static void track(feed *source, const trace_event *event)
{
    live_block *block = block_of(source, event->id);
    if (event->kind == TRACE_FRAME) {
        source->frame++;
    } else if (event->kind == TRACE_RETAG && block != NULL) {
        block->tag = event->tag;
    } else if (event->kind == TRACE_RESIZE && block != NULL) {
        block->size = event->value;
    } else if (event->kind == TRACE_FREE && block != NULL) {
        end_block(source, block);
    } else if (event->kind == TRACE_FREE_TAGS) {
        for (uint32_t id = 1; id < source->blocks.count; id++) {
            block = block_of(source, id);
            if (block != NULL && block->tag >= event->tag && block->tag <= event->value) {
                end_block(source, block);
            }
        }
    }
}

static void track_first_pass(feed *source, const trace_batch *batch)
{
    if (batch->id_limit > source->trace_id_limit) {
        source->id_limit = source->trace_id_limit = batch->id_limit;
        ARRAY_EXTEND(&source->ids, batch->id_limit);
    }
    for (const trace_event *event = batch->events; event < batch->events + batch->count; event++) {
        if (event->kind == TRACE_LEVEL && event->id != 0 && !source->has_levels) {
            source->has_levels = true;
            source->start_up_allocations = source->allocations;
            g_hash_table_remove_all(source->longest_lives);
            memset(source->is_freed_by_tag, 0, sizeof source->is_freed_by_tag);
        } else if (event->kind == TRACE_ALLOC || event->kind == TRACE_OUTSIDE) {
            source->allocations++;
            begin_block(source, event, event->id);
        } else if (event->kind == TRACE_FREE) {
            learn_life(source, block_of(source, event->id));
        } else if (event->kind == TRACE_FREE_TAGS) {
            for (uint32_t tag = event->tag; tag <= MIN(event->value, UINT8_MAX); tag++) {
                source->is_freed_by_tag[tag] = true;
            }
        }
        track(source, event);
    }
}

/* The id of the block that this allocation made in an earlier pass, if it still lives; else 0. */
static uint32_t take_survivor(feed *source)
{
    if (source->survivors.count == 0 ||
        ARRAY_LAST(&source->survivors)->ordinal != source->allocations) {
        return 0;
    }
    const live_block *now =
        &source->blocks.items[source->survivors.items[--source->survivors.count].id];
    return now->tag != 0 && now->ordinal == source->allocations ? now->id : 0;
}

/* Returns whether the allocation happens. */
static bool rewrite_allocation(feed *source, trace_event *event)
{
    source->allocations++;
    const uint32_t survivor = take_survivor(source);
    if (survivor != 0 || source->in_start_up) {
        source->ids.items[event->id] = survivor;
        return false;
    }
    const uint32_t id = source->spare_ids.count > 0
                            ? source->spare_ids.items[--source->spare_ids.count]
                            : source->id_limit++;
    begin_block(source, event, id);
    event->id = id;
    return true;
}

/* Returns whether the event happens. */
static bool rewrite(feed *source, trace_event *event)
{
    switch (event->kind) {
    case TRACE_NAME:
    case TRACE_USAGE:
        return false;
    case TRACE_DEFINE:
        source->ids.items[event->id] = event->id;
        return false;
    case TRACE_ALLOC:
    case TRACE_OUTSIDE:
        return rewrite_allocation(source, event);
    case TRACE_ACCESS:
        event->id = source->ids.items[event->id];
        return event->id != 0;
    case TRACE_TOUCH:
    case TRACE_RESIZE:
    case TRACE_RETAG:
    case TRACE_FREE:
        event->id = source->ids.items[event->id];
        return event->id != 0 && !source->in_start_up;
    case TRACE_REFUSED:
        event->id = source->ids.items[event->id];
        return !source->in_start_up;
    case TRACE_LEVEL:
        source->in_start_up &= event->id == 0;
        return !source->in_start_up;
    default:
        return !source->in_start_up;
    }
}

static int by_falling_ordinal(const void *a, const void *b)
{
    return COMPARE(((const live_block *)b)->ordinal, ((const live_block *)a)->ordinal);
}

/* Leaves in `rewritten` the events that free what was cut short, and set every id's access counts
 * to zero. */
static bool begin_pass(feed *source, failure *why)
{
    trace_reader_free(source->later);
    source->later = open_reader(source, why);
    source->passes_left--;
    source->allocations = 0;
    source->in_start_up = source->has_levels;
    source->survivors.count = 0;
    for (uint32_t id = 1; id < source->id_limit; id++) {
        live_block *block = block_of(source, id);
        ARRAY_PUSH(&source->rewritten,
                   (trace_event){.kind = TRACE_ACCESS, .id = id, .counts = &no_counts});
        if (block != NULL && is_cut_short(source, block)) {
            ARRAY_PUSH(&source->rewritten, (trace_event){.kind = TRACE_FREE, .id = id});
            end_block(source, block);
        } else if (block != NULL) {
            ARRAY_PUSH(&source->survivors, *block);
        }
    }
    ARRAY_SORT(&source->survivors, by_falling_ordinal);
    return source->later != NULL;
}

bool feed_read(feed *source, trace_batch *batch, bool *more, failure *why)
{
    if (!trace_read(source->later != NULL ? source->later : source->first, batch, why)) {
        return false;
    }
    source->first_ended |= batch->count == 0;
    *more = batch->count > 0 || source->passes_left > 0;
    if (!*more) {
        return true;
    }
    if (!source->first_ended) {
        if (source->passes_left > 0) {
            track_first_pass(source, batch);
        }
        return true;
    }
    if (batch->id_limit > source->trace_id_limit && batch->count > 0) {
        return fail(why, "%s changed while it was being read", source->path);
    }
    source->rewritten.count = 0;
    if (batch->count == 0 && !begin_pass(source, why)) {
        return false;
    }
    for (size_t i = 0; i < batch->count; i++) {
        trace_event event = batch->events[i];
        if (rewrite(source, &event)) {
            track(source, &event);
            ARRAY_PUSH(&source->rewritten, event);
        }
    }
    *batch = (trace_batch){source->rewritten.items, source->rewritten.count, source->id_limit};
    return true;
}

bool feed_check_rest(feed *source, failure *why)
{
    trace_reader_limit(source->first, TRACE_ONLY_CALLS);
    while (!source->first_ended) {
        trace_batch batch;
        if (!trace_read(source->first, &batch, why)) {
            return false;
        }
        source->first_ended = batch.count == 0;
    }
    return true;
}

void feed_free(feed *source)
{
    trace_reader_free(source->first);
    trace_reader_free(source->later);
    free(source->blocks.items);
    free(source->ids.items);
    free(source->spare_ids.items);
    g_hash_table_destroy(source->longest_lives);
    free(source->survivors.items);
    free(source->rewritten.items);
    free(source);
}
