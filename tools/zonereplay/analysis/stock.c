#include "zonereplay/analysis/stock.h"

#include <fnmatch.h>
#include <string.h>

#include "trace/event.h"
#include "zonereplay/analysis/inventory.h"
#include "zonereplay/sim/image_match.h"
#include "zonereplay/sim/supposed.h"

/* A smaller object is not worth a line of the linker's script, unless it is hot. */
enum { LEAST_MOVED = 64 };

/* Up to this size, an object that code reaches at fixed addresses is taken to be hot. */
enum { MOST_UNSEEN = 512 };

/* Beside a quarter of the peak: for the C library's own blocks, and for interrupts. */
enum { HEAP_MARGIN = 4096, STACK_MARGIN = 1024, MARGIN_SHARE = 4, RESERVE_GRAIN = 256 };

/* For aligning sections; and, where only the host's sizes are known, for the C library. */
enum { LINK_SLACK = 512, LIBC_DATA = 8192, LIBC_CODE = 49152, LIBC_SHARE = 16 };

enum { WORD = 4, DOUBLE_WORD = 8 };

static const char heap_name[] = "the C heap";

size_t last_ram(const board *target)
{
    size_t index = target->pool_count - 1;
    while (index > 0 && !takes_objects(&target->pools[index])) {
        index--;
    }
    return index;
}

sim_config config_with(const stock *found, const uint8_t *memories, const sim_config *base)
{
    sim_config config = *base;
    config.variant.supposed = suppositions_copy(&base->variant.supposed);
    for (size_t i = 0; i < found->movables.count; i++) {
        const char *name = found->movables.items[i].name;
        if (found->movables.items[i].part == REGION_HEAP) {
            board_move_home(&config.board, REGION_HEAP, memories[i]);
        } else if (memories[i] == NO_MEMORY) {
            ARRAY_PUSH(&config.variant.supposed, (supposition){SUPPOSE_LEFT_OUT, .name = name});
        } else {
            const char *memory = g_intern_string(board_memory(&base->board, memories[i])->name);
            ARRAY_PUSH(&config.variant.supposed,
                       (supposition){SUPPOSE_PLACED, name, .memory = memory});
        }
    }
    return config;
}

/* GCC keeps literals in sections such as .rodata.str1.1 and .rodata.cst8. */
static bool can_be_named(const char *name)
{
    if (fnmatch("str[124]", name, 0) == 0 || fnmatch("cst[1-9]*", name, 0) == 0) {
        return false;
    }
    while (g_ascii_isalnum(*name) || *name == '_' || *name == '.' || *name == '-') {
        name++;
    }
    return *name == '\0';
}

/* A fragment moves every object of a name, so the firmware must have no more than the trace, and
 * they must lie where a plain link or an earlier plan has put them. */
static bool measure_in_image(movable *item, const static_object *object, const sim_config *base,
                             bool *is_blank)
{
    const firmware_image *image = base->variant.image;
    size_t count = 0;
    bool is_plain = true;
    item->size = 0;
    *is_blank = true;
    for (const image_symbol *symbol = image_find(image, object->name); symbol != NULL;
         symbol = symbol->next) {
        const image_section *section = &image->sections.items[symbol->section];
        const bool is_planned = g_str_has_prefix(section->name, PLANNED_SECTION);
        item->part = is_planned ? item->part : section->part;
        item->size += symbol->size;
        is_plain &= is_planned ||
                    image_memory_of(section, &base->board) == board_home(&base->board, item->part);
        *is_blank &= section->is_blank;
        count++;
    }
    return count > 0 && count <= object->count && is_plain && item->part != REGION_CODE;
}

static uint64_t span_of(uint64_t size, const static_object *object)
{
    const uint64_t alignment = MAX(object->alignment, size % DOUBLE_WORD == 0 ? DOUBLE_WORD : WORD);
    return (size + WORD - 1) / WORD * WORD + (alignment - WORD) * object->count;
}

/* ESP-IDF gives no first values to PSRAM. Where a program is loaded into RAM, they would take their
 * room there all the same. */
static bool can_move_first_values(const board *target, const movable *item)
{
    return target->sdk.value != SDK_ESP_IDF &&
           (board_has_flash(target) || board_home(target, REGION_CODE) != item->home);
}

static void add_static(stock *found, const static_object *object, const sim_config *base,
                       const supposed_names *supposed)
{
    const board *target = &base->board;
    movable item = {object->name, object->file, object->size, .part = object->part};
    bool is_blank = object->usage & USAGE_ZEROED;
    /* ESP-IDF names an object by its file. */
    const bool is_known =
        target->sdk.value != SDK_ESP_IDF ||
        (object->count == 1 && *object->file != '\0' && can_be_named(object->file));
    if (!can_be_named(object->name) || !is_known ||
        (base->variant.image != NULL && !measure_in_image(&item, object, base, &is_blank))) {
        return;
    }
    whereabouts where = {.memory = NO_MEMORY, .part = item.part};
    supposed_apply(supposed, target, object->file, object->name, &where);
    item.size = MIN(item.size, (uint64_t)where.size_limit * object->count);
    item.span = span_of(item.size, object);
    item.shares_name = object->count > 1;
    item.is_fixed = where.is_supposed;
    item.is_hot =
        item.part == REGION_DATA && (object->usage & USAGE_DIRECT) && item.size <= MOST_UNSEEN;
    item.home = board_home(target, item.part);
    item.slowest = is_blank || can_move_first_values(target, &item)
                       ? last_ram(target)
                       : board_home(target, REGION_DATA);
    const bool stays = item.home == target->pool_count || item.size < LEAST_MOVED;
    item.rest = item.is_fixed ? where.memory : stays ? item.home : item.slowest;
    if (item.home != NO_MEMORY && item.slowest != NO_MEMORY &&
        (!item.is_fixed || where.memory < target->pool_count)) {
        ARRAY_PUSH(&found->movables, item);
    }
}

static void add_losses(stock *found, const results *slowest)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < found->movables.count; i++) {
        g_hash_table_insert(by_name, (char *)found->movables.items[i].name,
                            &found->movables.items[i]);
    }
    for (size_t i = 0; i < slowest->objects.count; i++) {
        const object_result *row = &slowest->objects.items[i];
        movable *item =
            row->part != REGION_ZONE
                ? g_hash_table_lookup(by_name, row->part == REGION_HEAP ? heap_name : row->name)
                : NULL;
        if (item != NULL) {
            item->density += row->stall.slow_tier / (double)MAX(item->size, 1);
        }
    }
}

static void keep_most(outside_use *most, const outside_use *use)
{
    raise_to(&most->heap_extent, use->heap_extent);
    for (size_t memory = 0; memory <= NO_MEMORY; memory++) {
        for (region part = 0; part < REGIONS; part++) {
            raise_to(&most->taken[memory][part].peak, use->taken[memory][part].peak);
        }
    }
}

static uint64_t with_margin(uint64_t peak, uint64_t margin)
{
    return (peak + peak / MARGIN_SHARE + margin + RESERVE_GRAIN - 1) / RESERVE_GRAIN *
           RESERVE_GRAIN;
}

static uint64_t libc_bytes(const board *target, size_t pool)
{
    const uint64_t most = (uint64_t)target->pools[pool].ram.value / LIBC_SHARE;
    return (pool == board_home(target, REGION_DATA) ? MIN(LIBC_DATA, most) : 0) +
           (pool == board_home(target, REGION_CODE) ? MIN(LIBC_CODE, most) : 0);
}

/* `fixed` is the use of each memory without any movable. */
static void find_room(stock *found, const outside_use *fixed, const sim_config *base)
{
    const firmware_image *image = base->variant.image;
    found->stack_bytes = with_margin(
        fixed->taken[board_home(&base->board, REGION_STACK)][REGION_STACK].peak, STACK_MARGIN);
    for (size_t i = 0; image != NULL && i < image->sections.count; i++) {
        const image_section *section = &image->sections.items[i];
        raise_to(&found->stack_bytes, section->part == REGION_STACK ? section->size : 0);
    }
    for (size_t index = 0; index < base->board.pool_count; index++) {
        const board_pool *pool = &base->board.pools[index];
        uint64_t taken = (uint64_t)pool->system.value + (takes_objects(pool) ? LINK_SLACK : 0);
        taken += image == NULL ? libc_bytes(&base->board, index) : 0;
        taken += index == board_home(&base->board, REGION_STACK) ? found->stack_bytes : 0;
        for (region part = 0; part <= REGION_HEAP; part++) {
            taken += fixed->taken[index][part].peak;
        }
        found->room[index] = (int64_t)pool->ram.value - (int64_t)taken;
    }
}

/* What is left once every movable is gone. */
static bool replay_bare(stock *found, const sim_scope *scopes, size_t count, const sim_config *base,
                        outside_use *most, failure *why)
{
    g_autofree uint8_t *memories = allocate(found->movables.count + 1, 1);
    memset(memories, NO_MEMORY, found->movables.count);
    sim_config bare = config_with(found, memories, base);
    bare.allocator = SIM_UNBOUNDED;
    bare.skip_accesses = bare.want_extent = true;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        g_auto(results) run = {0};
        ok = sim_run(&scopes[i], &bare, 1, &run, why);
        keep_most(most, &run.outside);
        found->malloc_in_zone = run.run.malloc_in_zone || run.run.malloc_only;
    }
    free(bare.variant.supposed.items);
    return ok;
}

/* Each is priced beside all the others and the zone, which share any cache with it. */
static bool find_densities(stock *found, const sim_scope *scopes, size_t count,
                           const sim_config *base, failure *why)
{
    g_autofree uint8_t *memories = allocate(found->movables.count + 1, 1);
    for (size_t i = 0; i < found->movables.count; i++) {
        const size_t home = found->movables.items[i].home;
        memories[i] = (uint8_t)(home == base->board.pool_count ? home : last_ram(&base->board));
    }
    const sim_seating in_last = {.other_pool = last_open_pool(&base->board)};
    sim_config slowest = config_with(found, memories, base);
    slowest.allocator = SIM_UNBOUNDED;
    slowest.seating = &in_last;
    slowest.want_objects = true;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        g_auto(results) run = {0};
        ok = sim_run(&scopes[i], &slowest, 1, &run, why) &&
             (run.run.has_accesses ||
              fail(why, "%s: has no access counts to plan by", scopes[i].trace));
        add_losses(found, &run);
    }
    free(slowest.variant.supposed.items);
    return ok;
}

static bool list_statics(stock *found, const sim_scope *scopes, size_t count,
                         const sim_config *base, failure *why)
{
    g_auto(inventory) recorded = {0};
    for (size_t i = 0; i < count; i++) {
        if (!inventory_add(&recorded, scopes[i].trace, why)) {
            return false;
        }
    }
    supposed_names *supposed = supposed_create(&base->variant.supposed);
    for (size_t i = 0; i < recorded.statics.count; i++) {
        add_static(found, &recorded.statics.items[i], base, supposed);
    }
    supposed_free(supposed);
    return recorded.lacks_outside == NULL ||
           fail(why,
                "%s: has no record of static data, the C heap and the stack; record the program "
                "with this release's 'zonetrace record'",
                recorded.lacks_outside);
}

bool take_stock(stock *found, const sim_scope *scopes, size_t scope_count, const sim_config *base,
                failure *why)
{
    outside_use fixed = {0};
    if (!list_statics(found, scopes, scope_count, base, why) ||
        !replay_bare(found, scopes, scope_count, base, &fixed, why)) {
        return false;
    }
    find_room(found, &fixed, base);
    if (!found->malloc_in_zone) {
        const size_t last = last_ram(&base->board);
        found->heap_bytes = with_margin(fixed.heap_extent, HEAP_MARGIN);
        ARRAY_PUSH(&found->movables, (movable){heap_name, "", found->heap_bytes, REGION_HEAP,
                                               board_home(&base->board, REGION_HEAP), .rest = last,
                                               .slowest = last, .span = found->heap_bytes});
    }
    return find_densities(found, scopes, scope_count, base, why);
}
