#include "zonereplay/sim/image_match.h"

#include <fnmatch.h>
#include <string.h>

#include "common/support/text.h"

/* Smaller arrays may have a pool's size by chance. */
enum { LEAST_POOL_ARRAY = 1024 };

short_name pool_identifier(const board_pool *pool)
{
    short_name name = {""};
    for (size_t i = 0; pool->name[i] != '\0'; i++) {
        name.text[i] = g_ascii_isalnum(pool->name[i]) ? g_ascii_tolower(pool->name[i]) : '_';
    }
    return name;
}

/* `taken` has a bit for each pool that has found its array. */
static bool takes_a_pool(const image_symbol *symbol, const board *target, unsigned *taken)
{
    if (fnmatch("zonekit_*_pool_start", symbol->name, 0) == 0) {
        return true; /* of an earlier plan */
    }
    for (size_t pool = 0; pool < target->pool_count && symbol->size >= LEAST_POOL_ARRAY; pool++) {
        if (!(*taken >> pool & 1) && symbol->size == target->pools[pool].size) {
            *taken |= 1U << pool;
            return true;
        }
    }
    return false;
}

static bool is_supposed(const image_symbol *symbol, const supposition_list *supposed)
{
    bool found = false;
    for (size_t i = 0; i < supposed->count; i++) {
        found |= g_ascii_strcasecmp(supposed->items[i].name, symbol->name) == 0;
    }
    return found;
}

void image_match(firmware_image *image, GHashTable *recorded, supposition_list *supposed,
                 const board *target)
{
    symbol_match *match = &image->match;
    printable_text pools = {""};
    unsigned taken = 0;
    *match = (symbol_match){.recorded = g_hash_table_size(recorded)};
    for (size_t i = 0; i < image->symbols.count; i++) {
        image_symbol *symbol = &image->symbols.items[i];
        const char *file = g_hash_table_lookup(recorded, symbol->name);
        if (file != NULL) {
            symbol->file = file;
            match->found += image_find(image, symbol->name) == symbol;
        } else if (image->sections.items[symbol->section].part != REGION_DATA ||
                   is_supposed(symbol, supposed)) {
            continue;
        } else if (takes_a_pool(symbol, target, &taken)) {
            ARRAY_PUSH(supposed, (supposition){SUPPOSE_LEFT_OUT, .name = symbol->name});
            append_text(&pools, "%s%s", *pools.text != '\0' ? ", " : "", symbol->name);
        } else {
            match->unrecorded_bytes += symbol->size;
            if (symbol->size > match->largest_unrecorded_bytes) {
                match->largest_unrecorded = symbol->name;
                match->largest_unrecorded_bytes = symbol->size;
            }
        }
    }
    match->pools = *pools.text != '\0' ? g_intern_string(pools.text) : NULL;
}

static bool claims_by_name(const board_pool *memory, const char *section)
{
    g_autofree char *planned = format_text(PLANNED_SECTION "%s.", pool_identifier(memory).text);
    g_autofree char *patterns = g_strdelimit(g_strdup(memory->sections), ",", ' ');
    bool claims = g_str_has_prefix(section, planned);
    for (char *cursor = patterns, *pattern; (pattern = next_word(&cursor)) != NULL;) {
        claims |= fnmatch(pattern, section, 0) == 0;
    }
    return claims;
}

size_t image_memory_of(const image_section *section, const board *target)
{
    for (size_t memory = 0; memory < board_memory_count(target); memory++) {
        if (claims_by_name(board_memory(target, memory), section->name)) {
            return memory;
        }
    }
    for (size_t index = 0; index < target->pool_count; index++) {
        const board_pool *pool = &target->pools[index];
        const uint64_t bytes = MAX((uint64_t)pool->ram.value, pool->size);
        if (pool->address.from.basis != BASIS_ABSENT &&
            section->address - (uint64_t)pool->address.value < bytes) {
            return index;
        }
    }
    return board_home(target, section->part);
}

/* A section of the fragment, or with ESP-IDF an array of the header. 0 if there is neither. */
static uint64_t planned_pool_bytes(const firmware_image *image, const board_pool *pool)
{
    g_autofree char *array = format_text("zonekit_%s_pool_start", pool_identifier(pool).text);
    for (size_t i = 0; i < image->sections.count; i++) {
        const image_section *section = &image->sections.items[i];
        if (section->part == REGION_ZONE && claims_by_name(pool, section->name)) {
            return section->size;
        }
    }
    const image_symbol *symbol = image_find(image, array);
    return symbol != NULL ? symbol->size : 0;
}

void image_fit_board(const firmware_image *image, board *target)
{
    for (size_t i = 0; i < image->sections.count; i++) {
        const image_section *section = &image->sections.items[i];
        const bool is_room = section->part == REGION_HEAP || section->part == REGION_STACK;
        if (is_room && image_memory_of(section, target) < target->pool_count) {
            board_move_home(target, section->part, image_memory_of(section, target));
        }
    }
    for (board_pool *pool = target->pools; pool < target->pools + target->pool_count; pool++) {
        const uint64_t bytes = planned_pool_bytes(image, pool);
        if (bytes >= BOARD_POOL_SIZE_MIN && bytes <= BOARD_POOL_SIZE_MAX &&
            !is_typed(&pool->size_from)) {
            pool->size = (uint32_t)bytes;
            pool->size_from = (provenance){BASIS_GIVEN, "--elf"};
        }
    }
}

uint64_t image_heap_limit(const firmware_image *image)
{
    for (size_t i = 0; i < image->sections.count; i++) {
        const image_section *section = &image->sections.items[i];
        if (section->part == REGION_HEAP && g_str_has_prefix(section->name, PLANNED_SECTION)) {
            return section->size;
        }
    }
    return 0;
}
