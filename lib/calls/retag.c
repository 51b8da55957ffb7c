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

zone_status zone_change_tag(zone_heap *heap, void *block, int tag)
{
    return WITH_CACHE && block != NULL && is_valid_tag(tag) && zone_use_again(heap, block, tag)
               ? ZONE_OK
               : change_tag(heap, block, tag);
}

ZONE_COLD zone_status zone_change_owner(zone_heap *heap, void *block, void **owner)
{
    zonekit_enter(heap);
    const zone_pool *const pool = zonekit_check_block(heap, block);
    return finish(heap, pool, block, pool ? reown(heap, block_of(block), owner) : ZONE_OK);
}
