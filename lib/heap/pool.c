/* The blocks of one pool: finding, taking, releasing and describing them. */
#include "bins.h"
#include "checks.h"

ZONE_COLD zone_pool *zonekit_pool_of(const zone_heap *heap, const void *address)
{
    zone_pool *pool = first_pool(heap);
    while (pool != NULL && !pool_holds(pool, address)) {
        pool = next_pool(pool);
    }
    return pool;
}

ZONE_COLD bool zonekit_has_header(const zone_heap *heap, const zone_pool *pool,
                                  const zone_block *block)
{
    const zone_word span = zonekit_span(block);
    if (span < MIN_SPAN || span % SPAN_UNIT != 0 || span > pool->end - address_of(block)) {
        return false;
    }
    const zone_block *const next = block_at(block, span);
    if (head_of(next) & HEAD_PREV_FREE) {
        return is_free(block) && load(word_before(next, 1)) == span;
    }
    const zone_word form = head_of(block) & ~(zone_word)~HEAD_FORM;
    return !is_free(block) && (form == FORM_PLAIN || form == FORM_OWNED ||
                               (span <= MAX_COMPACT_SPAN && is_compact(block) &&
                                (heap->has_compact || !(head_of(block) & HEAD_TAG))));
}

ZONE_COLD zone_block *zonekit_take(zone_pool *pool, zone_block *gap, zone_block *at, zone_word span)
{
    const zone_word lead = distance(gap, at);
    (void)zonekit_split(pool, link_before(block_at(gap, free_span(gap))), lead + span);
    if (lead != 0) {
        store(&at->head, PLAIN_STATIC_HEAD);
        store(&at->span_or_owner, load(&gap->span_or_owner) - lead);
        (void)zonekit_merge(pool, gap, lead);
    }
    return at;
}

ZONE_COLD zone_block *zonekit_release(zone_pool *pool, zone_block *block)
{
    block = zonekit_merge(pool, block, zonekit_span(block));
    keep_marks(pool, block, free_span(block));
    note_unpinned(pool, block);
    return block;
}

ZONE_COLD void zonekit_describe(const zone_pool *pool, const zone_block *block,
                                zone_block_info *info)
{
    info->tag = tag_of(block);
    info->payload = payload_of(block);
    info->span = zonekit_span(block);
    info->offset = address_of(block) - pool->base;
    info->pool = pool->index;
    if (info->tag != ZONE_TAG_FREE) {
        info->owner = owner_of(block);
        info->size = zonekit_payload_size(block);
    } else {
        info->owner = NULL;
        info->size = capacity_of_span((zone_word)info->span);
    }
}
