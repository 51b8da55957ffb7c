#include "resize.h"

/* Joins a free block to the bytes beside it, which the caller gives a header. */
static void absorb(zone_pool *pool, zone_block *gap)
{
    (void)zonekit_take(pool, gap, gap, free_span(gap));
    store(&gap->head, 0);
}

static void give_back(zone_pool *pool, zone_block *start, const zone_block *end)
{
    if (start != end) {
        zonekit_release_remnant(pool, start, distance(start, end));
    }
}

static bool fits_at(const zone_block *at, zone_word span, zone_word end)
{
    return address_of(at) <= end && span <= end - address_of(at);
}

ZONE_COLD zone_block *zonekit_resize(const zone_search *search, zone_pool *pool, zone_block *block)
{
    const zone_request *const request = search->request;
    /* A block that became compact by gaining an owner may hold more than a new one would. */
    const bool is_kept = is_compact(block) &&
                         request->size + CHECK_BYTES <= zonekit_capacity(block) &&
                         search->own_span > zonekit_span(block);
    const zone_word wanted = is_kept ? zonekit_span(block) : search->own_span;
    zone_block *const next = next_block(block);
    zone_block *const end = is_free(next) ? next_block(next) : next;
    zone_block *start = block;
    zone_block *at = block;
    if (wanted > distance(block, next)) {
        const zone_word limit = lesser(address_of(end), zonekit_limit_in(search, pool));
        if (!fits_at(at, wanted, limit)) {
            start = gap_before(block);
            at = request->alignment > SPAN_UNIT
                     ? aligned_in_gap(start, (zone_word)request->alignment)
                     : start;
        }
        if (!fits_at(at, wanted, limit)) {
            return NULL;
        }
    }

    const zone_word kept = lesser(zonekit_payload_size(block), (zone_word)request->size);
    const zone_word history = head_of(block) & HEAD_HISTORY;
    if (end != next) {
        absorb(pool, next);
    }
    if (at != block) {
        absorb(pool, start);
        store(&block->head, 0);
        zonekit_open_range(payload_of(at), lesser(distance(at, block), kept));
        zonekit_copy_words(payload_of(at), payload_of(block), kept);
        store(&at->head, 0);
    }
    const zone_word span = distance(at, end) - wanted < MIN_SPAN ? distance(at, end) : wanted;
    keep_marks(pool, start, distance(start, end));
    zonekit_write_records(at, span, is_kept ? history : history | header_form(search->heap),
                          request);
    zonekit_open_payload(at, kept, (zone_word)request->size);
    give_back(pool, start, at);
    give_back(pool, block_at(at, span), end);
    return at;
}
