#include "trace/import/converter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "common/support/memory.h"
#include "trace/ids.h"
#include "trace/import/addresses.h"
#include "trace/import/refusals.h"

/* What makes two allocations the same cached object. It has no padding, as it is compared whole. */
typedef struct identity {
    uint64_t owner;
    uint32_t size, name, load_bytes, alignment, caps;
    uint16_t loaded;
    uint8_t placement, pool;
} identity;
_Static_assert(sizeof(identity) == 32, "an identity has no padding");

LIST_HEAD(tracked_list, tracked);

/* Cached objects of one identity: several if a program shares an owner between live blocks. */
typedef struct family {
    identity is;
    struct tracked_list absent;
} family;

/* One for each id. It is on its tag's list while in the heap; a cached object is otherwise on its
 * family's. */
typedef struct tracked {
    uint64_t address;
    LIST_ENTRY(tracked) link;
    family *family; /* NULL for a block */
    identity is;
    uint32_t id;
    uint32_t site;
    uint8_t tag;
    bool is_counted; /* it is in `counted` */
    frame_accesses accesses;
} tracked;

/* An allocation waits here for the notes that follow it. */
typedef struct allocation {
    uint64_t address; /* 0 if there is none */
    identity is;
    uint32_t site;
    uint8_t tag;
    bool stays_block;
    bool late_owner;
    trace_counts build;
} allocation;

typedef struct outside_block {
    uint32_t id;
    bool is_of_c_heap;
} outside_block;

struct converter {
    trace_writer *writer; /* for names; all other events go through `judge` */
    refusal_judge judge;
    GHashTable *by_address; /* of what is in the heap */
    GHashTable *displaced;  /* by address: see displace() */
    GTree *families;        /* by identity */
    id_pool ids;
    GPtrArray *by_id;            /* id 1 is the first */
    ARRAY_OF(tracked *) counted; /* those with accesses in this frame or the last */
    struct tracked_list by_tag[ZONE_TAG_MAX + 1];
    ARRAY_OF(outside_block) outside; /* by the caller's id */
    allocation held;
    uint64_t frames;
    bool outside_level;
    bool frame_is_open;
};

static int compare_identities(const void *a, const void *b, void *unused)
{
    (void)unused;
    return memcmp(a, b, sizeof(identity));
}

static bool emit(converter *self, trace_event event, failure *why)
{
    self->frame_is_open = event.kind != TRACE_FRAME;
    return judge_write(&self->judge, &event, why);
}

static tracked *find(const converter *self, uint64_t address, failure *why)
{
    tracked *found = g_hash_table_lookup(self->by_address, &address);
    if (!found) {
        fail(why, "block %#" PRIx64 " was never allocated, or has already been freed", address);
    }
    return found;
}

static bool check_unused(const converter *self, uint64_t address, failure *why)
{
    return address == 0 || !g_hash_table_lookup(self->by_address, &address) ||
           fail(why, "block %#" PRIx64 " is allocated while still in use", address);
}

static bool set_address(converter *self, tracked *item, uint64_t address, failure *why)
{
    if (item->address != 0) {
        g_hash_table_remove(self->by_address, &item->address);
    }
    item->address = check_unused(self, address, why) ? address : 0;
    if (item->address != 0) {
        g_hash_table_insert(self->by_address, &item->address, item);
    }
    return item->address == address;
}

static void set_tag(converter *self, tracked *item, uint8_t tag)
{
    item->tag = tag;
    LIST_INSERT_HEAD(&self->by_tag[tag], item, link);
}

/* A cached object is defined for good, so it gets an id that no block has had. */
static tracked *take_id(converter *self, family *kin)
{
    const uint32_t id = kin ? ++self->ids.highest : id_take(&self->ids);
    if (id > self->by_id->len) {
        g_ptr_array_add(self->by_id,
                        g_memdup2(&(tracked){.id = id, .family = kin}, sizeof(tracked)));
    }
    return self->by_id->pdata[id - 1];
}

static bool check_id(uint32_t id, failure *why)
{
    return id <= TRACE_ID_MAX ||
           fail(why, "more live blocks and cached objects than the limit of %d", TRACE_ID_MAX);
}

static family *family_of(converter *self, const identity *is)
{
    family *kin = g_tree_lookup(self->families, is);
    if (!kin) {
        kin = g_memdup2(&(family){.is = *is}, sizeof *kin);
        g_tree_insert(self->families, &kin->is, kin);
    }
    return kin;
}

static bool write_accesses(converter *self, tracked *item, failure *why)
{
    const trace_event event = {TRACE_ACCESS, 0, item->id, .counts = &item->accesses.stated};
    return !accesses_end_frame(&item->accesses) || emit(self, event, why);
}

/* The item leaves the heap. The caller writes the event that says so, if there is one. */
static bool retire(converter *self, tracked *item, failure *why)
{
    set_address(self, item, 0, why);
    LIST_REMOVE(item, link);
    if (item->family) {
        LIST_INSERT_HEAD(&item->family->absent, item, link);
        return true;
    }
    id_give_back(&self->ids, item->id);
    const bool written = write_accesses(self, item, why);
    item->accesses.stated = no_counts;
    return written;
}

static bool release(converter *self, tracked *item, failure *why)
{
    return retire(self, item, why) &&
           emit(self, (trace_event){.kind = TRACE_FREE, .id = item->id}, why);
}

static void describe(trace_object *object, const allocation *made)
{
    object->size = made->is.size;
    object->site = made->site;
    object->name = made->is.name;
    object->owned = made->is.owner != 0;
    object->placement = made->is.placement;
    object->pool = made->is.pool;
    object->alignment = made->is.alignment;
    object->caps = made->is.caps;
}

static bool write_block(converter *self, uint32_t id, const allocation *made, failure *why)
{
    trace_object object = {0};
    describe(&object, made);
    const trace_event load = {.kind = TRACE_LOAD, .id = object.name, .value = made->is.load_bytes};
    return emit(self, (trace_event){TRACE_ALLOC, made->tag, id, .object = &object}, why) &&
           (!made->is.loaded || emit(self, load, why));
}

static bool write_filled(converter *self, uint32_t id, const allocation *made, trace_object how,
                         failure *why)
{
    g_autofree trace_step *steps = g_memdup2(how.steps, how.step_count * sizeof *steps);
    for (uint32_t i = 0; i < how.step_count; i++) {
        steps[i].id = steps[i].id != 0 || steps[i].tag != 0 ? steps[i].id : id;
    }
    how.steps = steps;
    describe(&how, made);
    return emit(self, (trace_event){.kind = TRACE_DEFINE, .id = id, .object = &how}, why);
}

static bool write_definition(converter *self, uint32_t id, const allocation *made, failure *why)
{
    const trace_step build = {.counts = made->build};
    const trace_object how = {.rebuilt = !made->is.loaded,
                              .late_owner = made->late_owner,
                              .load_bytes = made->is.load_bytes,
                              .step_count =
                                  !made->is.loaded && !same_counts(&made->build, &no_counts),
                              .steps = &build};
    return write_filled(self, id, made, how, why);
}

/* Gives the allocation an id, which is an earlier one if it is a cached object that is defined. */
static tracked *admit(converter *self, const allocation *made, bool *is_defined, failure *why)
{
    family *kin = made->is.owner && !made->stays_block ? family_of(self, &made->is) : NULL;
    *is_defined = kin && !LIST_EMPTY(&kin->absent);
    tracked *item = *is_defined ? LIST_FIRST(&kin->absent) : take_id(self, kin);
    if (!check_id(item->id, why)) {
        return NULL;
    }
    item->is = made->is;
    item->site = made->site;
    if (*is_defined) {
        LIST_REMOVE(item, link);
    }
    set_tag(self, item, made->tag);
    return set_address(self, item, made->address, why) ? item : NULL;
}

static tracked *enter(converter *self, const allocation *made, failure *why)
{
    bool is_defined = false;
    tracked *item = admit(self, made, &is_defined, why);
    if (!item) {
        return NULL;
    }
    const trace_event use = {.kind = TRACE_USE, .tag = made->tag, .id = item->id};
    const bool written =
        item->family
            ? (is_defined || write_definition(self, item->id, made, why)) && emit(self, use, why)
            : write_block(self, item->id, made, why);
    return written ? item : NULL;
}

static bool enter_held(converter *self, failure *why)
{
    if (self->held.address == 0) {
        return true;
    }
    const bool entered = enter(self, &self->held, why) != NULL;
    self->held.address = 0;
    return entered;
}

static bool is_held(const converter *self, uint64_t block)
{
    return block != 0 && block == self->held.address;
}

static bool check_size(uint64_t size, failure *why)
{
    return size <= TRACE_SIZE_MAX ||
           fail(why, "a size of %" PRIu64 " is more than the limit of %d", size, TRACE_SIZE_MAX);
}

static bool check_tag(uint8_t tag, failure *why)
{
    return (tag >= 1 && tag <= ZONE_TAG_MAX) ||
           fail(why, "tag %u is outside 1 to %d", tag, ZONE_TAG_MAX);
}

static allocation allocation_of(const heap_call *call)
{
    return (allocation){.address = call->block,
                        .is = {.owner = call->owner,
                               .size = (uint32_t)call->size,
                               .alignment = call->alignment,
                               .caps = call->caps,
                               .placement = call->placement,
                               .pool = call->pool},
                        .tag = call->tag,
                        .stays_block = call->stays_block};
}

/* `resized` is NULL for an allocation. */
static bool refuse(converter *self, const allocation *asked, const tracked *resized, failure *why)
{
    refusal refused = {.tag = asked->tag};
    describe(&refused.request, asked);
    if (resized) {
        refused.resized_id = resized->id;
        refused.old_size = resized->is.size;
    }
    if (!resized || resized->family) {
        refused.spare_id = take_id(self, NULL)->id;
        if (!check_id(refused.spare_id, why)) {
            return false;
        }
        id_give_back(&self->ids, refused.spare_id);
    }
    self->frame_is_open = true;
    return judge_refusal(&self->judge, &refused, why);
}

static bool take_allocation(converter *self, const heap_call *call, failure *why)
{
    allocation made = allocation_of(call);
    const bool sound = check_size(call->size, why) && check_tag(call->tag, why) &&
                       (call->owner != 0 || call->tag < ZONE_TAG_PURGE_LEVEL ||
                        fail(why, "a cache block has no owner"));
    if (!sound) {
        return call->block == 0; /* then it was refused, as under any budget */
    }
    if (!check_unused(self, call->block, why) ||
        !trace_write_name(self->writer, call->site, &made.site, why)) {
        return false;
    }
    if (call->block == 0) {
        return refuse(self, &made, NULL, why);
    }
    self->held = made;
    return judge_grant(&self->judge, call->size, why);
}

/* For changes that the trace cannot express in place: a block that becomes cache, or a cached
 * object that is resized, unless it is only trimmed while pinned. */
static bool replace(converter *self, tracked *item, allocation made, failure *why)
{
    made.site = item->site;
    made.is.loaded = false;
    made.is.load_bytes = 0;
    return release(self, item, why) && enter(self, &made, why);
}

static bool resize(converter *self, tracked *item, const heap_call *call, failure *why)
{
    if (!check_size(call->size, why)) {
        return call->block == 0;
    }
    const trace_event event = {.kind = TRACE_RESIZE, .id = item->id, .value = (uint32_t)call->size};
    if (call->block == 0) {
        allocation asked = {.is = item->is, .site = item->site, .tag = item->tag};
        asked.is.size = event.value;
        return refuse(self, &asked, item, why);
    }
    const bool grows = event.value > item->is.size;
    if (grows && !judge_grant(&self->judge, event.value, why)) {
        return false;
    }
    item->is.size = event.value;
    if (item->family && (grows || item->tag >= ZONE_TAG_PURGE_LEVEL)) {
        return replace(self, item, (allocation){call->block, item->is, .tag = item->tag}, why);
    }
    return emit(self, event, why) && set_address(self, item, call->block, why);
}

static bool retag(converter *self, tracked *item, uint8_t tag, failure *why)
{
    if (!check_tag(tag, why)) {
        return false;
    }
    if (!item->family && tag >= ZONE_TAG_PURGE_LEVEL) {
        return replace(self, item, (allocation){item->address, item->is, .tag = tag}, why);
    }
    LIST_REMOVE(item, link);
    set_tag(self, item, tag);
    return emit(self, (trace_event){item->family ? TRACE_USE : TRACE_RETAG, tag, item->id, {0}},
                why);
}

static bool free_tags(converter *self, uint8_t low, uint8_t high, failure *why)
{
    high = high < ZONE_TAG_MAX ? high : ZONE_TAG_MAX;
    for (unsigned tag = low; tag <= high; tag++) {
        while (!LIST_EMPTY(&self->by_tag[tag])) {
            if (!retire(self, LIST_FIRST(&self->by_tag[tag]), why)) {
                return false;
            }
        }
    }
    return low > high ||
           emit(self, (trace_event){.kind = TRACE_FREE_TAGS, .tag = low, .value = high}, why);
}

static bool end_frame(converter *self, bool may_be_play, failure *why)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->counted.count; i++) {
        tracked *item = self->counted.items[i];
        if (!write_accesses(self, item, why)) {
            return false;
        }
        item->is_counted = !same_counts(&item->accesses.stated, &no_counts);
        if (item->is_counted) {
            self->counted.items[kept++] = item;
        }
    }
    self->counted.count = kept;
    self->frames++;
    return emit(self,
                (trace_event){.kind = TRACE_FRAME, .value = may_be_play && !self->outside_level},
                why);
}

static bool change_block(converter *self, const heap_call *call, failure *why)
{
    tracked *item = find(self, call->kind == ZONE_CALL_REALLOC ? call->previous : call->block, why);
    if (!item) {
        return false;
    }
    switch (call->kind) {
    case ZONE_CALL_REALLOC:
        return resize(self, item, call, why);
    case ZONE_CALL_CHANGE_TAG:
        return retag(self, item, call->tag, why);
    case ZONE_CALL_CHANGE_OWNER:
        item->is.owner = call->owner;
        return true;
    default:
        return release(self, item, why);
    }
}

converter *converter_open(trace_writer *writer)
{
    converter *self = allocate(1, sizeof *self);
    self->writer = self->judge.writer = writer;
    self->by_address = address_table_new(NULL, NULL);
    self->displaced = address_table_new(NULL, NULL);
    self->families = g_tree_new_full(compare_identities, NULL, NULL, free);
    self->by_id = g_ptr_array_new_with_free_func(free);
    return self;
}

bool converter_call(converter *self, const heap_call *call, failure *why)
{
    if (g_hash_table_size(self->displaced) > 0) {
        return fail(why, "a block was moved onto another that is still in use");
    }
    if (call->kind == ZONE_CALL_CHANGE_OWNER && is_held(self, call->block)) {
        self->held.late_owner |= self->held.is.owner == 0;
        self->held.is.owner = call->owner; /* any first owner was a temporary */
        return true;
    }
    if (!enter_held(self, why)) {
        return false;
    }
    switch (call->kind) {
    case ZONE_CALL_ALLOC:
        return take_allocation(self, call, why);
    case ZONE_CALL_FREE_TAGS:
        return free_tags(self, call->tag, call->high_tag, why);
    case ZONE_CALL_UPKEEP:
        return judge_decide(&self->judge, true, why) && end_frame(self, call->tag == 0, why);
    default:
        return change_block(self, call, why);
    }
}

bool converter_make_up_frame(converter *self, failure *why)
{
    return enter_held(self, why) && end_frame(self, true, why);
}

/* Release 0.1.0 slides a run of cache up at once and reports its lowest block first, so a target
 * may seem held by a block whose own move is still to come. That block waits apart until then. */
static void displace(converter *self, const tracked *mover, uint64_t address)
{
    tracked *holder = g_hash_table_lookup(self->by_address, &address);
    if (holder && holder != mover && !g_hash_table_lookup(self->displaced, &address)) {
        g_hash_table_remove(self->by_address, &address);
        g_hash_table_insert(self->displaced, &holder->address, holder);
    }
}

static tracked *find_evicted(converter *self, uint64_t address, failure *why)
{
    tracked *item = g_hash_table_lookup(self->displaced, &address);
    if (!item) {
        return find(self, address, why);
    }
    g_hash_table_remove(self->displaced, &address);
    item->address = 0;
    return item;
}

bool converter_evict(converter *self, uint64_t from, uint64_t to, failure *why)
{
    tracked *item = enter_held(self, why) ? find_evicted(self, from, why) : NULL;
    if (!item) {
        return false;
    }
    if (item->tag < ZONE_TAG_PURGE_LEVEL) {
        return fail(why, "block %#" PRIx64 " is evicted while pinned", from);
    }
    displace(self, item, to);
    return to != 0 ? set_address(self, item, to, why) : retire(self, item, why);
}

bool converter_level(converter *self, const char *name, failure *why)
{
    trace_event event = {.kind = TRACE_LEVEL};
    self->outside_level = !name || !*name;
    return enter_held(self, why) && trace_write_name(self->writer, name, &event.id, why) &&
           emit(self, event, why);
}

bool converter_note_name(converter *self, uint64_t block, const char *name, failure *why)
{
    return !is_held(self, block) || trace_write_name(self->writer, name, &self->held.is.name, why);
}

bool converter_note_load(converter *self, uint64_t block, uint64_t bytes, failure *why)
{
    if (!check_size(bytes, why)) {
        return false;
    }
    identity *held = &self->held.is;
    if (is_held(self, block) && (held->owner != 0 || !held->loaded)) {
        held->loaded = true;
        held->load_bytes += (uint32_t)bytes;
        return check_size(held->load_bytes, why);
    }
    return emit(self, (trace_event){.kind = TRACE_LOAD, .value = (uint32_t)bytes}, why);
}

void converter_note_build(converter *self, uint64_t block, const trace_counts *counts)
{
    if (is_held(self, block)) {
        self->held.build = *counts;
    }
}

uint32_t converter_define(converter *self, const heap_call *call, const char *name,
                          trace_object how, failure *why)
{
    allocation made = allocation_of(call);
    bool is_defined = false;
    const tracked *item = enter_held(self, why) && check_tag(call->tag, why) &&
                                  judge_grant(&self->judge, call->size, why) &&
                                  trace_write_name(self->writer, call->site, &made.site, why) &&
                                  trace_write_name(self->writer, name, &made.is.name, why)
                              ? admit(self, &made, &is_defined, why)
                              : NULL;
    return item && (is_defined || write_filled(self, item->id, &made, how, why)) ? item->id : 0;
}

bool converter_use(converter *self, uint64_t block, uint8_t tag, failure *why)
{
    if (!enter_held(self, why)) {
        return false;
    }
    const tracked *item = g_hash_table_lookup(self->by_address, &block);
    return !item || !item->family || emit(self, (trace_event){TRACE_USE, tag, item->id, {0}}, why);
}

uint32_t converter_retag_unseen(converter *self, const heap_call *call)
{
    tracked *item = g_hash_table_lookup(self->by_address, &call->block);
    if (!item || !item->family || call->tag > ZONE_TAG_MAX) {
        return 0;
    }
    LIST_REMOVE(item, link);
    set_tag(self, item, call->tag);
    return item->id;
}

uint32_t converter_id_at(const converter *self, uint64_t block)
{
    const tracked *item = g_hash_table_lookup(self->by_address, &block);
    return item ? item->id : 0;
}

uint64_t converter_block_of(const converter *self, uint32_t id)
{
    return id > 0 && id <= self->by_id->len ? ((const tracked *)self->by_id->pdata[id - 1])->address
                                            : 0;
}

bool converter_add_accesses(converter *self, uint64_t block, const trace_counts *counts,
                            failure *why)
{
    tracked *item = !is_held(self, block) || enter_held(self, why) ? find(self, block, why) : NULL;
    if (!item) {
        return false;
    }
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        item->accesses.counted.of[kind] += counts->of[kind];
    }
    item->accesses.counted.lines += counts->lines;
    if (!item->is_counted) {
        item->is_counted = true;
        ARRAY_PUSH(&self->counted, item);
    }
    self->frame_is_open = true;
    return true;
}

bool converter_sample(converter *self, uint32_t weight, bool typical, failure *why)
{
    /* A sample alone opens no frame. */
    return judge_write(&self->judge, &(trace_event){TRACE_SAMPLE, typical, weight, {0}}, why);
}

bool converter_touch(converter *self, uint64_t block, bool write, trace_touch touch, failure *why)
{
    if (is_held(self, block) && self->held.is.owner == 0 && !enter_held(self, why)) {
        return false;
    }
    const tracked *item = g_hash_table_lookup(self->by_address, &block);
    return !item || emit(self, (trace_event){TRACE_TOUCH, write, item->id, .touch = touch}, why);
}

bool converter_usage(converter *self, uint64_t block, uint32_t reach, uint8_t flags, failure *why)
{
    const tracked *item = g_hash_table_lookup(self->by_address, &block);
    return !item || item->family ||
           judge_write(&self->judge, &(trace_event){TRACE_USAGE, flags, item->id, {reach}}, why);
}

/* None of these opens a frame, as a program's last words would then make one more. */
bool converter_outside(converter *self, trace_event event, failure *why)
{
    ARRAY_EXTEND(&self->outside, (size_t)event.id + 1);
    outside_block *block = &self->outside.items[event.id];
    if (event.kind == TRACE_OUTSIDE || event.kind == TRACE_ALLOC) {
        *block = (outside_block){take_id(self, NULL)->id, event.tag == REGION_HEAP};
    }
    const bool keeps_order =
        block->is_of_c_heap && event.kind != TRACE_ACCESS && event.kind != TRACE_TOUCH;
    event.id = block->id;
    if (!check_id(event.id, why) || (keeps_order && !enter_held(self, why)) ||
        !judge_write(&self->judge, &event, why)) {
        return false;
    }
    if (event.kind == TRACE_FREE) {
        id_give_back(&self->ids, event.id);
        block->id = 0;
    }
    return true;
}

uint64_t converter_frames(const converter *self)
{
    return self->frames;
}

uint64_t converter_refusals(const converter *self)
{
    return self->judge.survived;
}

uint64_t converter_fatal_refusal(const converter *self)
{
    return self->judge.demanded_bytes;
}

bool converter_has_block(const converter *self, uint64_t block)
{
    return is_held(self, block) || g_hash_table_lookup(self->by_address, &block);
}

bool converter_finish(converter *self, failure *why)
{
    return enter_held(self, why) && judge_decide(&self->judge, false, why) &&
           (!self->frame_is_open || end_frame(self, true, why));
}

void converter_free(converter *self)
{
    judge_free(&self->judge);
    g_hash_table_destroy(self->by_address);
    g_hash_table_destroy(self->displaced);
    g_tree_destroy(self->families);
    g_ptr_array_unref(self->by_id);
    free(self->counted.items);
    free(self->outside.items);
    free(self);
}
