#include "zonereplay/analysis/inventory.h"

#include "zonereplay/sim/site.h"

typedef struct survey {
    inventory *found;
    trace_reader *reader;
    ARRAY_OF(bool) is_listed;   /* by name id */
    ARRAY_OF(size_t) static_of; /* by id, from 1 */
    bool has_outside;
} survey;

static void list_text(inventory *found, const char *text)
{
    if (*text != '\0') {
        g_hash_table_add(found->names, (char *)g_intern_string(text));
    }
}

static void list_name(survey *state, uint32_t id)
{
    ARRAY_EXTEND(&state->is_listed, (size_t)id + 1);
    if (!state->is_listed.items[id]) {
        const char *text = trace_reader_name(state->reader, id);
        state->is_listed.items[id] = true;
        list_text(state->found, text);
        list_text(state->found, site_function(text).text);
    }
}

static size_t add_static(survey *state, const trace_event *event)
{
    inventory *found = state->found;
    const char *name = g_intern_string(trace_reader_name(state->reader, event->object->name));
    if (inventory_static(found, name) == NULL) {
        const char *file = g_intern_string(trace_reader_name(state->reader, event->object->site));
        ARRAY_PUSH(&found->statics,
                   (static_object){name, file, .part = event->tag, .trace = found->traces});
        g_hash_table_insert(found->static_index, (char *)name,
                            GSIZE_TO_POINTER(found->statics.count));
    }
    const size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(found->static_index, name));
    static_object *object = &found->statics.items[number - 1];
    object->part = MAX(object->part, (region)event->tag);
    object->size += object->trace == found->traces ? event->object->size : 0;
    object->count += object->trace == found->traces;
    return number;
}

static bool take_event(void *context, const trace_event *event, failure *why)
{
    (void)why;
    survey *state = context;
    if (event->kind == TRACE_ALLOC || event->kind == TRACE_DEFINE || event->kind == TRACE_OUTSIDE) {
        list_name(state, event->object->site);
        list_name(state, event->object->name);
    }
    if (event->kind == TRACE_OUTSIDE) {
        const bool is_static = (event->tag == REGION_CONSTANTS || event->tag == REGION_DATA) &&
                               event->object->name != 0;
        state->has_outside = true;
        ARRAY_EXTEND(&state->static_of, (size_t)event->id + 1);
        state->static_of.items[event->id] = is_static ? add_static(state, event) : 0;
    } else if (event->kind == TRACE_USAGE && state->static_of.items[event->id] != 0) {
        state->found->statics.items[state->static_of.items[event->id] - 1].usage |= event->tag;
    }
    return true;
}

bool inventory_add(inventory *found, const char *trace, failure *why)
{
    if (found->traces++ == 0) {
        found->names = g_hash_table_new(g_str_hash, g_str_equal);
        found->static_index = g_hash_table_new(g_str_hash, g_str_equal);
    }
    survey state = {found, trace_reader_open(trace, why), .has_outside = false};
    if (state.reader == NULL) {
        return false;
    }
    trace_reader_limit(state.reader, TRACE_ONLY_CALLS);
    const bool read = trace_read_all(state.reader, take_event, &state, why);
    found->lacks_outside = state.has_outside ? found->lacks_outside : trace;
    trace_reader_free(state.reader);
    free(state.is_listed.items);
    free(state.static_of.items);
    return read;
}

const static_object *inventory_static(const inventory *found, const char *name)
{
    const size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(found->static_index, name));
    return number != 0 ? &found->statics.items[number - 1] : NULL;
}

void inventory_free(inventory *found)
{
    g_clear_pointer(&found->names, g_hash_table_destroy);
    g_clear_pointer(&found->static_index, g_hash_table_destroy);
    free(found->statics.items);
}
