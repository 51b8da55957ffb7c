/* Changing a block's tag or owner. Neither moves a block. */
#include "checks.h"

ZONE_OUT_OF_LINE static zone_status retag(zone_heap *heap, void *payload, int tag)
{
    zone_pool *const pool = zonekit_accept(heap, payload);
    if (pool == NULL) {
        return (zone_status)heap->error_status;
    }
    const zone_word block = block_of(payload);
    zone_word bits = (peek(block) & ~(zone_word)(TAG_MASK | AGE_MASK)) | tag_bits(tag);
    if (!is_valid_tag(tag)) {
        return zonekit_report(heap, ZONE_BAD_TAG, payload, 0);
    }
    if (is_cache(block)) {
        bits &= ~(zone_word)BLOCK_WATCHED;
    } else if (tag >= ZONE_TAG_PURGE_LEVEL) {
        if (!(bits & BLOCK_OWNED)) {
            return zonekit_report(heap, ZONE_NEEDS_OWNER, payload, 0);
        }
        if (bits & BLOCK_WATCHED) {
            heap->has_cache = true;
            zonekit_note_stray(pool, block);
            bits |= block != heap->newest_pinned ? BLOCK_STICKY : 0;
        }
    }
    poke(block, bits);
    TRACE_CALL(heap, .kind = ZONE_CALL_CHANGE_TAG, .block = payload,
               .request = {.tag = tag, .owner = owner_of(block)});
    return ZONE_OK;
}

zone_status zone_change_tag(zone_heap *heap, void *block, int tag)
{
#ifdef ZONE_SHORT_CUTS
    if (!heap->guarded && block != NULL && retag_quickly(block_of(block), tag)) {
        return ZONE_OK;
    }
#endif
    zonekit_enter(heap);
    const zone_status status = retag(heap, block, tag);
    zonekit_leave(heap);
    return status;
}

static zone_status reown(zone_heap *heap, void *payload, void **owner)
{
    const zone_pool *const pool = zonekit_accept(heap, payload);
    if (pool == NULL) {
        return (zone_status)heap->error_status;
    }
    const zone_word block = block_of(payload);
    if (owner != NULL) {
        set_bits(block, is_cache(block) ? BLOCK_OWNED : BLOCK_OWNED | BLOCK_WATCHED);
        poke(link_slot(block), address_of((void *)owner));
        *owner = payload;
    } else if (is_cache(block)) {
        return zonekit_report(heap, ZONE_NEEDS_OWNER, payload, 0);
    } else {
        clear_bits(block, BLOCK_OWNED | BLOCK_WATCHED);
        poke(link_slot(block), address_of(pool));
    }
    TRACE_CALL(heap, .kind = ZONE_CALL_CHANGE_OWNER, .block = payload, .request = {.owner = owner});
    return ZONE_OK;
}

zone_status zone_change_owner(zone_heap *heap, void *block, void **owner)
{
    zonekit_enter(heap);
    const zone_status status = reown(heap, block, owner);
    zonekit_leave(heap);
    return status;
}
