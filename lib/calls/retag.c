/* Changing a block's tag or owner. Neither moves a block. */
#include "call.h"

static zone_status retag(zone_heap *heap, zone_pool *pool, zone_block *block, int tag)
{
    if (!is_valid_tag(tag)) {
        return ZONE_BAD_TAG;
    }
    if (is_cache_tag(tag) && !is_owned(block)) {
        return ZONE_NEEDS_OWNER;
    }
    if (WITH_CACHE && is_owned(block)) {
        zonekit_retag(heap, pool, block, tag);
    } else {
        set_head(block, HEAD_TAG, tag_field(tag));
    }
    TRACE_CALL(heap, .kind = ZONE_CALL_CHANGE_TAG, .block = payload_of(block),
               .request = {.tag = tag, .owner = owner_of(block)});
    return ZONE_OK;
}

static zone_status reown(const zone_heap *heap, zone_block *block, void **owner)
{
    if (owner == NULL && is_cache(block)) {
        return ZONE_NEEDS_OWNER;
    }
    const zone_word size = zonekit_payload_size(block);
    zonekit_write_block(block, zonekit_span(block), head_of(block), owner);
    zonekit_open_payload(block, size, size);
    if (owner != NULL) {
        *owner = payload_of(block);
    }
    TRACE_CALL(heap, .kind = ZONE_CALL_CHANGE_OWNER, .block = payload_of(block),
               .request = {.owner = owner});
    return ZONE_OK;
}

/* Ends a call on a block that zonekit_check_block() gave `pool` for. */
static ZONE_COLD zone_status finish(zone_heap *heap, const zone_pool *pool, void *block,
                                    zone_status status)
{
    if (pool == NULL) {
        status = (zone_status)heap->error_status;
    } else {
        (void)ok_or_report(heap, status, block_of(block));
    }
    zonekit_leave(heap);
    return status;
}

static ZONE_COLD zone_status change_tag(zone_heap *heap, void *block, int tag)
{
    zonekit_enter(heap);
    zone_pool *const pool = zonekit_check_block(heap, block);
    return finish(heap, pool, block, pool ? retag(heap, pool, block_of(block), tag) : ZONE_OK);
}

#ifdef ZONE_NO_CACHE
#define change_tag_unlocked change_tag
#else
/* A block that has been cache can take any tag. Its header needs no check beyond its stamp if that
 * is this tick's, as between a pin and its release. */
static ZONE_APART zone_status change_tag_unlocked(zone_heap *heap, void *payload, int tag)
{
    zone_block *const block = block_of(payload);
    const zone_word change = (head_of(block) ^ heap->recency.fresh) & heap->recency.mask;
    zone_pool *const pool = zonekit_pool_of(heap, block);
    if (pool == NULL || (change & ~(zone_word)(HEAD_TAG | HEAD_STAMP)) != 0 || !is_owned(block) ||
        ((change & HEAD_STAMP) != 0 && !zonekit_has_header(pool, block))) {
        return change_tag(heap, payload, tag);
    }
    zonekit_retag(heap, pool, block, tag);
    return ZONE_OK;
}
#endif

zone_status zone_change_tag(zone_heap *heap, void *block, int tag)
{
    if (!WITH_CACHE || block == NULL || !is_valid_tag(tag) || heap->recency.mask == 0) {
        return change_tag(heap, block, tag);
    }
    return zone_use_again(heap, block, tag) ? ZONE_OK : change_tag_unlocked(heap, block, tag);
}

ZONE_COLD zone_status zone_change_owner(zone_heap *heap, void *block, void **owner)
{
    zonekit_enter(heap);
    const zone_pool *const pool = zonekit_check_block(heap, block);
    return finish(heap, pool, block, pool ? reown(heap, block_of(block), owner) : ZONE_OK);
}
