/* A board's figures as keys and values, for reports. */
#include "common/board/keys.h"
#include "common/support/memory.h"

enum { VALUE_TEXT_SIZE = 96, KEY_TEXT_SIZE = BOARD_NAME_MAX + 16 };

typedef struct visit_target {
    board_visitor *visit;
    void *context;
} visit_target;

static void visit_pool_figure(const visit_target *to, const board_pool *pool, size_t index,
                              const char *value, const provenance *from)
{
    if (from->basis != BASIS_ABSENT) {
        char key[KEY_TEXT_SIZE];
        snprintf(key, sizeof key, "%s.%s", pool->name, pool_keys[index].name);
        to->visit(to->context, key, value, from);
    }
}

static bool share_cycles(const board_pool *pool, unsigned kinds)
{
    const cycle_range *first = &pool->cycles[__builtin_ctz(kinds)];
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++) {
        const cycle_range *other = &pool->cycles[kind];
        if ((kinds >> kind & 1) && (other->low != first->low || other->high != first->high ||
                                    other->from.basis != first->from.basis)) {
            return false;
        }
    }
    return true;
}

static void visit_cycles(const visit_target *to, const board_pool *pool)
{
    unsigned visited = 0;
    for (size_t key = FIRST_CYCLES_KEY; key < COUNT_OF(pool_keys); key++) {
        const unsigned kinds = pool_keys[key].kinds;
        if ((visited & kinds) == 0 && share_cycles(pool, kinds)) {
            const cycle_range *cycles = &pool->cycles[__builtin_ctz(kinds)];
            char value[VALUE_TEXT_SIZE];
            const int length = snprintf(value, sizeof value, "%.10g", cycles->low);
            if (cycles->high != cycles->low) {
                snprintf(value + length, sizeof value - (size_t)length, "..%.10g", cycles->high);
            }
            visit_pool_figure(to, pool, key, value, &cycles->from);
            visited |= kinds;
        }
    }
}

/* As "dma+exec": name n is that of bit n. */
static void visit_set(const visit_target *to, const board_pool *pool, size_t key, uint32_t bits,
                      const char *const *names, size_t count, const provenance *from)
{
    char value[VALUE_TEXT_SIZE] = " none";
    size_t length = 0;
    for (size_t bit = 0; bit < count; bit++) {
        if (bits >> bit & 1) {
            length += (size_t)snprintf(value + length, sizeof value - length, "+%s", names[bit]);
            bits ^= 1U << bit;
        }
    }
    if (bits != 0) {
        snprintf(value + length, sizeof value - length, "+%#x", bits);
    }
    visit_pool_figure(to, pool, key, value + 1, from);
}

static void visit_figures(const visit_target *to, const char *name, const void *owner,
                          const figure_key *keys, size_t count)
{
    for (const figure_key *key = keys; key < keys + count; key++) {
        const figure *slot = (const figure *)((const char *)owner + key->offset);
        if (slot->from.basis == BASIS_ABSENT) {
            continue;
        }
        char full_key[KEY_TEXT_SIZE];
        snprintf(full_key, sizeof full_key, "%s%s%s", name, *name ? "." : "", key->name);
        to->visit(to->context, full_key, format_figure(key, slot->value).text, &slot->from);
    }
}

void board_visit_figures(const board *target, board_visitor *visit, void *context)
{
    const visit_target to = {visit, context};
    for (size_t i = 0; i < board_memory_count(target); i++) {
        const board_pool *pool = board_memory(target, i);
        visit_pool_figure(&to, pool, KEY_POOL_SIZE, format_size(pool->size).text, &pool->size_from);
        if (pool->cache != 0) {
            visit_pool_figure(&to, pool, KEY_CACHE, target->caches[pool->cache - 1].name,
                              &pool->cache_from);
        } else {
            visit_cycles(&to, pool);
        }
        visit_set(&to, pool, KEY_CAPS, pool->caps, cap_names + 1, CAP_NAMES - 1, &pool->caps_from);
        /* A setting only draws parts to a pool, so none says that a pool holds nothing. */
        if (pool->holds != 0) {
            visit_set(&to, pool, KEY_HOLDS, pool->holds, region_names, REGIONS, &pool->holds_from);
        }
        visit_pool_figure(&to, pool, KEY_RESERVE, format_size(pool->reserve).text,
                          &pool->reserve_from);
        visit_pool_figure(&to, pool, KEY_EXCLUSIVE, pool->exclusive ? "yes" : "no",
                          &pool->exclusive_from);
        visit_figures(&to, pool->name, pool, pool_figure_keys, COUNT_OF(pool_figure_keys));
    }
    for (size_t i = 0; i < target->cache_count; i++) {
        visit_figures(&to, target->caches[i].name, &target->caches[i], cache_keys,
                      COUNT_OF(cache_keys));
    }
    visit_figures(&to, "", target, board_keys, COUNT_OF(board_keys));
}
