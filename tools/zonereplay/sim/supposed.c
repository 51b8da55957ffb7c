#include "zonereplay/sim/supposed.h"

#include "zonereplay/sim/site.h"

struct supposed_names {
    GHashTable *by_name; /* a GPtrArray of the suppositions about each */
};

supposed_names *supposed_create(const supposition_list *list)
{
    if (list->count == 0) {
        return NULL;
    }
    supposed_names *names = allocate(1, sizeof *names);
    names->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (supposition *item = list->items; item < list->items + list->count; item++) {
        if (!g_hash_table_contains(names->by_name, item->name)) {
            g_hash_table_insert(names->by_name, (char *)item->name, g_ptr_array_new());
        }
        g_ptr_array_add(g_hash_table_lookup(names->by_name, item->name), item);
    }
    return names;
}

void supposed_free(supposed_names *names)
{
    if (names != NULL) {
        g_hash_table_destroy(names->by_name);
        free(names);
    }
}

/* A replay may leave out some of the board's pools. */
static size_t memory_named(const board *target, const char *name)
{
    const size_t pool = find_pool(target, name);
    return pool < target->pool_count || g_ascii_strcasecmp(name, target->flash.name) == 0
               ? pool
               : NO_MEMORY;
}

static void apply_one(const board *target, const supposition *item, whereabouts *where)
{
    if (item->kind == SUPPOSE_SHRUNK) {
        where->size_limit = item->size;
        return;
    }
    where->is_left_out |= item->kind == SUPPOSE_LEFT_OUT;
    where->memory = where->is_left_out ? NO_MEMORY : memory_named(target, item->memory);
    const bool in_flash = where->memory == target->pool_count;
    where->in_heap &= !where->is_left_out && !in_flash;
    where->part = in_flash && where->part != REGIONS ? REGION_CONSTANTS : where->part;
}

void supposed_apply(const simulation *sim, const char *name, whereabouts *where)
{
    const GPtrArray *items =
        sim->supposed != NULL ? g_hash_table_lookup(sim->supposed->by_name, name) : NULL;
    for (size_t i = 0; items != NULL && i < items->len; i++) {
        apply_one(&sim->out->board, items->pdata[i], where);
    }
}

void supposed_apply_to(const simulation *sim, const trace_object *object, whereabouts *where)
{
    if (sim->supposed != NULL) {
        const char *site = trace_reader_name(sim->names, object->site);
        supposed_apply(sim, site_function(site).text, where);
        supposed_apply(sim, site, where);
        supposed_apply(sim, trace_reader_name(sim->names, object->name), where);
    }
}

whereabouts supposed_block(const simulation *sim, const trace_object *object, bool cached)
{
    const bool mapped =
        object->mapped || (sim->config->variant.mapped && cached && !object->rebuilt);
    whereabouts where = {.in_heap = !mapped,
                         .memory = mapped ? sim->out->board.pool_count : NO_MEMORY,
                         .part = REGIONS,
                         .size_limit = UINT32_MAX};
    supposed_apply_to(sim, object, &where);
    /* A lump that is given a pool is loaded there, unless the program itself maps it. */
    where.in_heap |= !object->mapped && where.memory < sim->out->board.pool_count;
    return where;
}
