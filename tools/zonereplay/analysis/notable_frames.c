#include "zonereplay/analysis/notable_frames.h"

static void keep_worse(ranked_frame *kept, const ranked_frame *other)
{
    if (other->seconds > kept->seconds) {
        *kept = *other;
    }
}

static void halve(ranked_frames *listed)
{
    for (size_t i = 0; i < listed->count; i++) {
        if (i % 2 == 0) {
            listed->items[i / 2] = listed->items[i];
        }
        keep_worse(&listed->items[i / 2], &listed->items[i]);
    }
    listed->count = (listed->count + 1) / 2;
}

void notable_add(notable_frames *notable, const simulation *sim, const frame_record *frame)
{
    ranked_frame next = {frame->number, stall_total(&frame->stall.low), RANK_LISTED};
    while (notable->frames >> notable->halvings == LISTED_FRAMES_MAX ||
           sim_block_count(sim) >> notable->halvings > BLOCKS_WALKED_A_FRAME) {
        halve(&notable->listed);
        notable->halvings++;
    }
    if (notable->frames >> notable->halvings == notable->listed.count) {
        ARRAY_PUSH(&notable->listed, next);
    }
    keep_worse(ARRAY_LAST(&notable->listed), &next);

    const bool starts_level =
        frame->level != notable->latest.level || frame->number != notable->latest.number + 1;
    if (starts_level && notable->level_starts.count < LEVEL_STARTS_MAX) {
        next.rank = RANK_LEVEL_START;
        ARRAY_PUSH(&notable->level_starts, next);
    }
    if (sim_results(sim)->peak_pinned_bytes > notable->peak_bytes || notable->frames == 0) {
        notable->peak_bytes = sim_results(sim)->peak_pinned_bytes;
        notable->peak_frame = frame->number;
    }
    notable->latest = *frame;
    notable->frames++;
}

static void mark_spikes(ranked_frames *listed)
{
    const size_t stretch = (listed->count + SPIKES_MAX - 1) / SPIKES_MAX;
    for (size_t first = 0; first < listed->count; first += stretch) {
        ranked_frame *spike = &listed->items[first];
        for (size_t i = first; i < first + stretch && i < listed->count; i++) {
            spike = listed->items[i].seconds > spike->seconds ? &listed->items[i] : spike;
        }
        spike->rank = RANK_SPIKE;
    }
}

static int by_number_then_highest_rank(const void *a, const void *b)
{
    const ranked_frame *left = a;
    const ranked_frame *right = b;
    return left->number != right->number ? COMPARE(left->number, right->number)
                                         : COMPARE(right->rank, left->rank);
}

void notable_finish(notable_frames *notable, const results *run)
{
    ranked_frames *listed = &notable->listed;
    mark_spikes(listed);
    for (size_t i = 0; i < notable->level_starts.count; i++) {
        ARRAY_PUSH(listed, notable->level_starts.items[i]);
    }
    for (size_t i = 0; i < run->worst_frame_count; i++) {
        ARRAY_PUSH(listed, (ranked_frame){run->worst_frames[i].number, .rank = RANK_WORST});
    }
    if (notable->frames > 0) {
        ARRAY_PUSH(listed, (ranked_frame){notable->peak_frame, .rank = RANK_WORST});
        ARRAY_PUSH(listed, (ranked_frame){notable->latest.number, .rank = RANK_WORST});
    }
    ARRAY_SORT(listed, by_number_then_highest_rank);
}

frame_rank notable_rank(notable_frames *notable, uint64_t number)
{
    const ranked_frames *listed = &notable->listed;
    while (notable->passed < listed->count && listed->items[notable->passed].number < number) {
        notable->passed++;
    }
    return notable->passed < listed->count && listed->items[notable->passed].number == number
               ? listed->items[notable->passed].rank
               : RANK_NONE;
}

void notable_free(notable_frames *notable)
{
    free(notable->listed.items);
    free(notable->level_starts.items);
}
