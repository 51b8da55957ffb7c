#include "common/board/cached_memory.h"

#include <strings.h>

#include "common/support/memory.h"
#include "common/support/printable.h"
#include "common/support/units.h"

/* Each memory starts on a boundary that is at least a way of any usual cache, as on a real chip. */
enum { MEMORY_ALIGNMENT = 1 << 20 };

#define NO_CACHE "none"

static bool is_given(const figure *it)
{
    return it->from.basis != BASIS_ABSENT;
}

/* A cache that a memory merely names has no figures. */
static bool is_defined(const board_cache *cache)
{
    return is_given(&cache->size) || is_given(&cache->ways) || is_given(&cache->line) ||
           is_given(&cache->writes_through) || is_given(&cache->hit) || is_given(&cache->fill) ||
           is_given(&cache->write_back);
}

static printable_text list_caches(const board *target, bool only_defined)
{
    printable_text list = {""};
    for (size_t i = 0; i < target->cache_count; i++) {
        if (!only_defined || is_defined(&target->caches[i])) {
            append_text(&list, "%s'%s'", *list.text ? ", " : "", target->caches[i].name);
        }
    }
    return list;
}

bool name_cache(board *target, const char *name, size_t *number, failure *why)
{
    for (*number = 1; *number <= target->cache_count; ++*number) {
        if (strcasecmp(target->caches[*number - 1].name, name) == 0) {
            return true;
        }
    }
    if (strcasecmp(name, NO_CACHE) == 0) {
        return fail(why, "a cache cannot be named '%s', which means no cache", name);
    }
    if (target->cache_count == BOARD_CACHES_MAX) {
        return fail(why, "more caches than the limit of %d: '%s' comes after %s", BOARD_CACHES_MAX,
                    name, list_caches(target, false).text);
    }
    board_cache *added = &target->caches[target->cache_count++];
    *added = (board_cache){.hit = {.value = 1}};
    return (*name != '\0' && g_strlcpy(added->name, name, sizeof added->name) <= BOARD_NAME_MAX) ||
           fail(why, "a cache's name has 1 to %d bytes", BOARD_NAME_MAX);
}

static const figure *own_or(const figure *own, const figure *shared)
{
    return is_given(own) ? own : shared;
}

miss_costs board_miss_costs(const board *target, const board_pool *memory)
{
    const board_cache *cache = &target->caches[memory->cache - 1];
    return (miss_costs){cache->hit.value, own_or(&memory->fill, &cache->fill)->value,
                        own_or(&memory->write_back, &cache->write_back)->value,
                        cache->writes_through.value != 0};
}

static void derive_cycles(const board *target, board_pool *memory)
{
    const board_cache *cache = &target->caches[memory->cache - 1];
    const miss_costs costs = board_miss_costs(target, memory);
    for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
        const bool bypasses = access_writes(kind) && costs.writes_through;
        const double miss =
            (bypasses ? 0 : costs.fill) + (access_writes(kind) ? costs.write_back : 0);
        const double share = bypasses ? 1 : access_bytes(kind) / MAX(cache->line.value, 4);
        memory->cycles[kind] = (cycle_range){costs.hit + miss * share, costs.hit + miss,
                                             own_or(&memory->fill, &cache->fill)->from};
    }
}

void derive_cached_cycles(board *target)
{
    for (size_t index = 0; index < board_memory_count(target); index++) {
        if (board_memory(target, index)->cache != 0) {
            derive_cycles(target, memory_to_change(target, index));
        }
    }
}

static void drop_cache(board_pool *memory)
{
    memory->cache = 0;
    memory->fill = memory->write_back = (figure){0};
}

void leave_cache(board_pool *memory, unsigned kinds)
{
    if (memory->cache != 0) {
        drop_cache(memory);
        memory->left_cache = true;
        memory->kept_ranges = ALL_ACCESS_KINDS;
    }
    memory->kept_ranges &= ~kinds;
}

bool set_memory_cache(board *target, board_pool *memory, const char *name, const provenance *from,
                      failure *why)
{
    const unsigned unpriced = memory->cache != 0 ? ALL_ACCESS_KINDS : memory->kept_ranges;
    memory->cache_from = *from;
    memory->left_cache = false;
    memory->kept_ranges = 0;
    if (strcasecmp(name, NO_CACHE) != 0) {
        return name_cache(target, name, &memory->cache, why);
    }
    if (memory->cache != 0) {
        drop_cache(memory);
    }
    for (access_kind kind = 0; kind < ACCESS_KINDS; kind++) {
        if (unpriced >> kind & 1) {
            memory->cycles[kind] = (cycle_range){.low = SLOW_CYCLES, .high = SLOW_CYCLES};
        }
    }
    return true;
}

void board_forget_caches(board *target)
{
    target->cache_count = 0;
    for (size_t index = 0; index < board_memory_count(target); index++) {
        drop_cache(memory_to_change(target, index));
    }
}

bool board_has_caches(const board *target)
{
    bool found = false;
    for (size_t index = 0; index < board_memory_count(target); index++) {
        found |= board_memory(target, index)->cache != 0;
    }
    return found;
}

uint32_t board_pool_cache_size(const board *target, size_t index)
{
    const size_t cache = target->pools[index].cache;
    return cache != 0 ? (uint32_t)target->caches[cache - 1].size.value : 0;
}

static cache_shape shape_of(const board_cache *cache)
{
    return (cache_shape){(uint32_t)cache->size.value, (uint32_t)cache->ways.value,
                         (uint32_t)cache->line.value, (uint32_t)cache->writes_through.value};
}

memory_layout board_layout(const board *target)
{
    memory_layout layout = {.pool_count = (uint32_t)target->pool_count,
                            .cache_count = (uint32_t)target->cache_count};
    for (size_t index = 0; index < target->cache_count; index++) {
        layout.caches[index] = shape_of(&target->caches[index]);
    }
    uint32_t address = 0;
    for (size_t index = 0; index < board_memory_count(target); index++) {
        const board_pool *memory = board_memory(target, index);
        layout.memories[index].cache = (uint32_t)memory->cache;
        layout.memories[index].address = address;
        address += (memory->size / MEMORY_ALIGNMENT + 1) * MEMORY_ALIGNMENT + OUTSIDE_BYTES_MAX;
    }
    for (region part = 0; part < REGIONS; part++) {
        layout.homes[part] = (uint32_t)board_home(target, part);
    }
    return layout;
}

static bool is_power_of_two(uint32_t number)
{
    return number != 0 && (number & (number - 1)) == 0;
}

static bool check_shape(const board_cache *cache, failure *why)
{
    if (!is_given(&cache->size) || !is_given(&cache->ways) || !is_given(&cache->line)) {
        return fail(why, "cache '%s' needs 'size', 'ways' and 'line'", cache->name);
    }
    const cache_shape shape = shape_of(cache);
    const uint32_t set_bytes = shape.ways * shape.line;
    if (!is_power_of_two(shape.line)) {
        return fail(why, "cache '%s': a line of %u bytes is not a power of two", cache->name,
                    shape.line);
    }
    return (shape.size % set_bytes == 0 && is_power_of_two(shape.size / set_bytes)) ||
           fail(why, "cache '%s': %s is not a power of two times %u ways of %u bytes", cache->name,
                format_size(shape.size).text, shape.ways, shape.line);
}

static bool check_defined(const board *target, const board_cache *cache, failure *why)
{
    const printable_text defined = list_caches(target, true);
    return is_defined(cache) || fail(why, "no cache named '%s' is defined; the board has %s",
                                     cache->name, *defined.text ? defined.text : "none");
}

bool check_has_costs(const board *target, const board_pool *memory, failure *why)
{
    const bool is_flash = memory == &target->flash;
    bool has_all = true;
    for (access_kind kind = 0; kind < (is_flash ? ACCESS_WRITE_8 : ACCESS_KINDS); kind++) {
        has_all &= memory->cycles[kind].from.basis != BASIS_ABSENT;
    }
    if (has_all || memory->cache != 0) {
        return true;
    }
    const printable_text who =
        is_flash ? printable("the flash") : printable_format("pool '%s'", memory->name);
    return fail(why, "%s %s or a cost for every kind of %s", who.text,
                memory->cache_from.basis != BASIS_ABSENT ? "has no cache, so it needs 'cycles'"
                                                         : "needs 'cycles', 'cache',",
                is_flash ? "read" : "access");
}

bool check_flash_name(const board *target, failure *why)
{
    for (const board_pool *pool = target->pools; pool < target->pools + target->pool_count;
         pool++) {
        if (strcasecmp(pool->name, target->flash.name) == 0) {
            return fail(
                why, "a pool named '%s' hides the keys of the memory-mapped flash; rename the pool",
                pool->name);
        }
    }
    return true;
}

static bool check_costs(const board *target, const board_pool *memory, failure *why)
{
    if (memory->cache_from.basis != BASIS_ABSENT && !check_has_costs(target, memory, why)) {
        return false;
    }
    if (memory->cache == 0) {
        return (!is_given(&memory->fill) && !is_given(&memory->write_back)) ||
               fail(why, "'%s' has a 'fill' or 'write_back', but no cache", memory->name);
    }
    const board_cache *cache = &target->caches[memory->cache - 1];
    const char *missing = NULL;
    if (!is_given(own_or(&memory->fill, &cache->fill))) {
        missing = "fill";
    } else if (memory != &target->flash &&
               !is_given(own_or(&memory->write_back, &cache->write_back))) {
        missing = "write_back";
    }
    return missing == NULL ||
           fail(why, "'%s' or its cache '%s' needs '%s'", memory->name, cache->name, missing);
}

bool board_check(const board *target, failure *why)
{
    for (const board_cache *cache = target->caches; cache < target->caches + target->cache_count;
         cache++) {
        if (!check_defined(target, cache, why)) {
            return false;
        }
        for (size_t index = 0; index < board_memory_count(target); index++) {
            if (strcasecmp(board_memory(target, index)->name, cache->name) == 0) {
                return fail(why, "a cache and a memory are both named '%s'", cache->name);
            }
        }
        if (!check_shape(cache, why)) {
            return false;
        }
    }
    bool sound = !board_has_flash(target) || check_flash_name(target, why);
    for (size_t index = 0; sound && index < board_memory_count(target); index++) {
        sound = check_costs(target, board_memory(target, index), why);
    }
    return sound;
}
