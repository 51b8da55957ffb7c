#include "zonereplay/sim/supposed.h"

#include "zonereplay/sim/site.h"

enum { NAMES_OF_AN_OBJECT = 3 };

/* Both give the last supposition about each name. */
struct supposed_names {
    GHashTable *places, *sizes;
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

static const supposition *last_about(GHashTable *table, const char *const names[NAMES_OF_AN_OBJECT])
{
    const supposition *last = NULL;
    for (size_t i = 0; i < NAMES_OF_AN_OBJECT; i++) {
        const supposition *item = g_hash_table_lookup(table, names[i]);
        last = item != NULL && (last == NULL || item > last) ? item : last;
    }
    return last;
}

void supposed_apply(const supposed_names *names, const board *target, const char *site,
                    const char *name, whereabouts *where)
{
    where->size_limit = UINT32_MAX;
    if (names == NULL) {
        return;
    }
    const site_part function = site_function(site);
    const char *const its_names[NAMES_OF_AN_OBJECT] = {function.text, site, name};
    const supposition *size = last_about(names->sizes, its_names);
    const supposition *place = last_about(names->places, its_names);
    if (size != NULL) {
        where->size_limit = size->size;
    }
    if (place != NULL) {
        where->is_supposed = true;
        where->is_left_out = place->kind == SUPPOSE_LEFT_OUT;
        where->memory = where->is_left_out ? NO_MEMORY : memory_named(target, place->memory);
        const bool in_flash = where->memory == target->pool_count;
        where->in_heap &= !where->is_left_out && !in_flash;
        where->part = in_flash && where->part != REGION_ZONE ? REGION_CONSTANTS : where->part;
    }
}

void supposed_apply_to(const simulation *sim, const trace_object *object, whereabouts *where)
{
    supposed_apply(sim->supposed, &sim->out->board, trace_reader_name(sim->names, object->site),
                   trace_reader_name(sim->names, object->name), where);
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
