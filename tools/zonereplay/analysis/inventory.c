#include "zonereplay/analysis/inventory.h"

#include "zonereplay/sim/site.h"

enum { IS_LISTED = 0x80 };

typedef struct listed_id {
    uint32_t site, name;
    size_t static_number; /* from 1 */
} listed_id;

typedef struct tally {
    uint64_t size;
    size_t count;
} tally;

typedef struct lister {
    inventory *found;
    trace_reader *reader;
    ARRAY_OF(uint8_t) marks; /* by name id */
    ARRAY_OF(listed_id) ids;
    ARRAY_OF(tally) tallies; /* of each static object in this trace */
    bool has_outside, is_late;
} lister;

unsigned inventory_mark(inventory *found, const char *name, unsigned flags)
{
    flags |= GPOINTER_TO_UINT(g_hash_table_lookup(found->names, name));
    if (*name != '\0') {
        g_hash_table_insert(found->names, (char *)g_intern_string(name), GUINT_TO_POINTER(flags));
    }
    return flags;
}

static void mark_name(lister *state, uint32_t id, unsigned flags)
{
    ARRAY_EXTEND(&state->marks, (size_t)id + 1);
    if (((flags | IS_LISTED) & ~state->marks.items[id]) != 0) {
        const char *text = trace_reader_name(state->reader, id);
        state->marks.items[id] |= (uint8_t)(flags | IS_LISTED);
        inventory_mark(state->found, text, flags);
        inventory_mark(state->found, site_function(text).text, flags);
    }
}

static size_t add_static(lister *state, const trace_event *event)
{
    inventory *found = state->found;
    const char *name = g_intern_string(trace_reader_name(state->reader, event->object->name));
    if (!g_hash_table_contains(found->static_index, name)) {
        const char *file = g_intern_string(trace_reader_name(state->reader, event->object->site));
        ARRAY_PUSH(&found->statics, (static_object){name, file, .part = event->tag});
        g_hash_table_insert(found->static_index, (char *)name,
                            GSIZE_TO_POINTER(found->statics.count));
    }
    const size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(found->static_index, name));
    ARRAY_EXTEND(&state->tallies, number);
    static_object *object = &found->statics.items[number - 1];
    tally *here = &state->tallies.items[number - 1];
    here->size += event->object->size;
    here->count++;
    object->part = MAX(object->part, (region)event->tag);
    object->alignment = MAX(object->alignment, event->object->alignment);
    object->size = MAX(object->size, here->size);
    object->count = MAX(object->count, here->count);
    return number;
}

/* A block that comes after start-up cannot be a constant. */
static void begin_object(lister *state, const trace_event *event)
{
    const trace_object *object = event->object;
    const region part = event->kind == TRACE_OUTSIDE ? (region)event->tag : REGION_ZONE;
    const bool is_static = (part == REGION_CONSTANTS || part == REGION_DATA) && object->name != 0;
    unsigned flags = part == REGION_ZONE   ? NAMES_ZONE_BLOCKS
                     : part == REGION_HEAP ? NAMES_HEAP_BLOCKS
                                           : 0;
    flags |= state->is_late && event->kind != TRACE_DEFINE ? NAMES_WHAT_CHANGES : 0;
    mark_name(state, object->site, flags);
    mark_name(state, object->name, flags);
    ARRAY_EXTEND(&state->ids, (size_t)event->id + 1);
    state->ids.items[event->id] =
        (listed_id){object->site, object->name, is_static ? add_static(state, event) : 0};
    state->has_outside |= part != REGION_ZONE;
}

static void note_usage(lister *state, const trace_event *event)
{
    const listed_id *id = &state->ids.items[event->id];
    if (id->static_number != 0) {
        state->found->statics.items[id->static_number - 1].usage |= event->tag;
    }
    if (event->tag & USAGE_CHANGED) {
        mark_name(state, id->site, NAMES_WHAT_CHANGES);
        mark_name(state, id->name, NAMES_WHAT_CHANGES);
    }
}

static bool take_event(void *context, const trace_event *event, failure *why)
{
    (void)why;
    lister *state = context;
    if (event->kind == TRACE_ALLOC || event->kind == TRACE_DEFINE || event->kind == TRACE_OUTSIDE) {
        begin_object(state, event);
    } else if (event->kind == TRACE_USAGE) {
        note_usage(state, event);
    }
    state->is_late |= event->kind == TRACE_FRAME;
    return true;
}

bool inventory_add(inventory *found, const char *trace, failure *why)
{
    if (found->names == NULL) {
        found->names = g_hash_table_new(g_str_hash, g_str_equal);
        found->static_index = g_hash_table_new(g_str_hash, g_str_equal);
    }
    lister state = {found, trace_reader_open(trace, why), .has_outside = false};
    if (state.reader == NULL) {
        return false;
    }
    trace_reader_limit(state.reader, TRACE_ONLY_CALLS);
    const bool read = trace_read_all(state.reader, take_event, &state, why);
    found->lacks_outside = state.has_outside ? found->lacks_outside : trace;
    trace_reader_free(state.reader);
    free(state.marks.items);
    free(state.ids.items);
    free(state.tallies.items);
    return read;
}

void inventory_free(inventory *found)
{
    g_clear_pointer(&found->names, g_hash_table_destroy);
    g_clear_pointer(&found->static_index, g_hash_table_destroy);
    free(found->statics.items);
}
