#include "zonereplay/sim/supposed.h"

#include "zonereplay/sim/site.h"

/* The last suppositions of each kind that apply; either may be NULL. */
typedef struct named {
    const supposition *place, *size;
    bool is_known;
} named;

/* Both give the last supposition about each name. */
struct supposed_names {
    GHashTable *places, *sizes;
    ARRAY_OF(named) by_site, by_name; /* by the trace's name id */
};

supposed_names *supposed_create(const supposition_list *list)
{
    if (list->count == 0) {
        return NULL;
    }
    supposed_names *names = allocate(1, sizeof *names);
    names->places = g_hash_table_new(g_str_hash, g_str_equal);
    names->sizes = g_hash_table_new(g_str_hash, g_str_equal);
    for (supposition *item = list->items; item < list->items + list->count; item++) {
        g_hash_table_insert(item->kind == SUPPOSE_SHRUNK ? names->sizes : names->places,
                            (char *)item->name, item);
    }
    return names;
}

void supposed_free(supposed_names *names)
{
    if (names != NULL) {
        g_hash_table_destroy(names->places);
        g_hash_table_destroy(names->sizes);
        free(names->by_site.items);
        free(names->by_name.items);
        free(names);
    }
}

size_t memory_named(const board *target, const char *name)
{
    const size_t pool = find_pool(target, name);
    return pool < target->pool_count || g_ascii_strcasecmp(name, target->flash.name) == 0
               ? pool
               : NO_MEMORY;
}

static const supposition *later_of(const supposition *a, const supposition *b)
{
    return a == NULL || (b != NULL && b > a) ? b : a;
}

static named combined(named a, named b)
{
    return (named){later_of(a.place, b.place), later_of(a.size, b.size), true};
}

static named about_name(const supposed_names *names, const char *name)
{
    return (named){g_hash_table_lookup(names->places, name),
                   g_hash_table_lookup(names->sizes, name), true};
}

static named about_site(const supposed_names *names, const char *site)
{
    return combined(about_name(names, site), about_name(names, site_function(site).text));
}

static void apply(named supposed, const board *target, whereabouts *where)
{
    const supposition *place = supposed.place;
    where->size_limit = supposed.size != NULL ? supposed.size->size : UINT32_MAX;
    if (place != NULL) {
        where->is_supposed = true;
        where->is_left_out = place->kind == SUPPOSE_LEFT_OUT;
        where->memory = where->is_left_out ? NO_MEMORY : memory_named(target, place->memory);
        const bool in_flash = where->memory == target->pool_count;
        where->in_heap &= !where->is_left_out && !in_flash;
        where->part = in_flash && where->part != REGION_ZONE ? REGION_CONSTANTS : where->part;
    }
}

void supposed_apply(const supposed_names *names, const board *target, const char *site,
                    const char *name, whereabouts *where)
{
    apply(names != NULL ? combined(about_site(names, site), about_name(names, name)) : (named){0},
          target, where);
}

static named about_object(supposed_names *names, const trace_reader *reader,
                          const trace_object *object)
{
    ARRAY_EXTEND(&names->by_site, (size_t)object->site + 1);
    ARRAY_EXTEND(&names->by_name, (size_t)object->name + 1);
    named *const site = &names->by_site.items[object->site];
    named *const name = &names->by_name.items[object->name];
    if (!site->is_known) {
        *site = about_site(names, trace_reader_name(reader, object->site));
    }
    if (!name->is_known) {
        *name = about_name(names, trace_reader_name(reader, object->name));
    }
    return combined(*site, *name);
}

void supposed_apply_to(const simulation *sim, const trace_object *object, whereabouts *where)
{
    apply(sim->supposed != NULL ? about_object(sim->supposed, sim->names, object) : (named){0},
          &sim->out->board, where);
}

whereabouts supposed_block(const simulation *sim, const trace_object *object, bool cached)
{
    const bool mapped =
        object->mapped || (sim->config->variant.mapped && cached && !object->rebuilt);
    whereabouts where = {.in_heap = !mapped,
                         .memory = mapped ? sim->out->board.pool_count : NO_MEMORY,
                         .part = REGION_ZONE};
    supposed_apply_to(sim, object, &where);
    /* A lump that is given a pool is loaded there, unless the program itself maps it. */
    where.in_heap |= !object->mapped && where.memory < sim->out->board.pool_count;
    return where;
}
