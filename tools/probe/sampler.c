/* Touches are gathered in windows of a few different grains. Order within a window matters little
 * to a cache that is many times larger, so a window is sent by address, folded into runs. */
#include "probe/sampler.h"

#include <stdlib.h>

#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/memory.h"

/* In grains. Of a frame that warms, only the state that it leaves matters. */
enum { WINDOW = 128, WARMING_WINDOW = 1024 };

/* After its first windows, a long frame is only sampled: two stretches in each cycle, the first to
 * warm and the second for the whole cycle. The cycles grow, so that any frame takes little room.
 * A change of behaviour can be misplaced by one cycle: at most a sixteenth of the frame. */
enum { WHOLE_WINDOWS = 4096, STRETCH_WINDOWS = 128, FIRST_CYCLE = 8, CYCLES_OF_A_LENGTH = 32 };

/* In frames. */
enum { FIRST_GAP = 8, GAP_GROWTH = 2, LEAST_GAP = 4 };

enum { SPARE_SAMPLES_MAX = 4, SKIPPED = -1 };

typedef enum frame_role { ROLE_UNSAMPLED, ROLE_WARMING, ROLE_TYPICAL, ROLE_LOADING } frame_role;

static struct {
    block_finder *find;
    frame_role role;
    bool suspended;

    uint32_t words[WARMING_WINDOW]; /* those of sampler_seen that are not 0 */
    uint32_t word_count;
    uint32_t room; /* for more grains in this window */

    uint32_t windows; /* of this frame */
    int32_t weight_sent;
    uint32_t phase; /* differs from frame to frame, so that no part of a frame is always skipped */

    uint32_t gap; /* frames between routine samples */
    uint32_t frames_since;
    uint32_t typical_lines;
    uint32_t spare_samples;
} sampler;

uint32_t *sampler_seen;

static void open_window(void)
{
    sampler.word_count = 0;
    sampler.room = sampler.role == ROLE_WARMING ? WARMING_WINDOW : WINDOW;
}

static void take_role(frame_role role)
{
    sampler.role = role;
    sampler.windows = 0;
    sampler.phase = sampler.phase * 5 + 3;
    sampler.weight_sent = SKIPPED;
    open_window();
}

void sampler_start(block_finder *find)
{
    sampler.find = find;
    sampler_seen = probe_map(2 * SAMPLER_GRAINS / 8);
    sampler.gap = FIRST_GAP;
    sampler.spare_samples = SPARE_SAMPLES_MAX;
    take_role(ROLE_LOADING);
}

bool sampler_is_on(void)
{
    return sampler.role != ROLE_UNSAMPLED;
}

/* What the next window stands for, or SKIPPED. */
static int32_t next_weight(void)
{
    const uint32_t window = sampler.windows++;
    if (window < WHOLE_WINDOWS) {
        return sampler.role != ROLE_WARMING;
    }
    uint32_t stretch = (window - WHOLE_WINDOWS) / STRETCH_WINDOWS;
    uint32_t cycle = FIRST_CYCLE;
    for (; stretch >= cycle * CYCLES_OF_A_LENGTH; cycle *= 2) {
        stretch -= cycle * CYCLES_OF_A_LENGTH;
    }
    const uint32_t place = stretch % cycle - sampler.phase % (cycle - 1);
    if (place == 1 && sampler.role != ROLE_WARMING) {
        return (int32_t)cycle;
    }
    return place == 0 ? 0 : SKIPPED;
}

/* They come nearly in order, which suits an insertion sort. */
static void sort_words(void)
{
    for (uint32_t i = 1; i < sampler.word_count; i++) {
        const uint32_t word = sampler.words[i];
        uint32_t place = i;
        for (; place > 0 && sampler.words[place - 1] > word; place--) {
            sampler.words[place] = sampler.words[place - 1];
        }
        sampler.words[place] = word;
    }
}

/* A touch that may yet gain more runs. */
typedef struct folding {
    uint32_t id;
    wire_kind kind;
    bool write;
    trace_touch touch;
} folding;

static void send_touch(const folding *open)
{
    if (open->id != 0) {
        probe_send_data(open->kind, open->write, open->id, &open->touch, sizeof open->touch);
    }
}

static void add_piece(folding *open, sampled_block block, uint32_t bit, uint32_t length)
{
    const bool write = bit >= SAMPLER_GRAINS;
    const wire_kind kind = block.outside_end != 0 ? WIRE_OUTSIDE_TOUCH : WIRE_TOUCH;
    const uint32_t first = bit % SAMPLER_GRAINS - block.start / TRACE_GRAIN;
    trace_touch *const touch = &open->touch;
    const uint32_t distance = first - touch->first;
    if (block.id == open->id && kind == open->kind && write == open->write &&
        length == touch->length && touch->times < UINT8_MAX &&
        (touch->times == 1 ? distance <= UINT16_MAX
                           : distance == (uint32_t)touch->stride * touch->times)) {
        touch->stride = touch->times++ == 1 ? (uint16_t)distance : touch->stride;
        return;
    }
    send_touch(open);
    *open = (folding){block.id, kind, write, {first, .length = (uint8_t)length, .times = 1}};
}

static void add_run(folding *open, uint32_t bit, uint32_t length)
{
    while (length > 0) {
        const uintptr_t address = bit % SAMPLER_GRAINS * TRACE_GRAIN;
        const sampled_block block = sampler.find(address);
        const uint32_t room = block.outside_end > address
                                  ? (block.outside_end - address - 1) / TRACE_GRAIN + 1
                                  : length;
        const uint32_t piece = room < length ? room : length;
        add_piece(open, block, bit, piece);
        bit += piece;
        length -= piece;
    }
}

static void send_window(void)
{
    folding open = {0};
    uint32_t start = 0;
    uint32_t length = 0;
    sort_words();
    for (uint32_t i = 0; i < sampler.word_count; i++) {
        for (uint32_t bits = sampler_seen[sampler.words[i]]; bits != 0; bits &= bits - 1) {
            const uint32_t bit = sampler.words[i] * GRAINS_PER_WORD + (uint32_t)__builtin_ctz(bits);
            if (length > 0 && (bit != start + length || length == UINT8_MAX)) {
                add_run(&open, start, length);
                length = 0;
            }
            start = length++ == 0 ? bit : start;
        }
    }
    add_run(&open, start, length);
    send_touch(&open);
}

void sampler_flush(void)
{
    if (sampler.word_count == 0) {
        return;
    }
    const int32_t weight = next_weight();
    if (weight != SKIPPED) {
        if (weight != sampler.weight_sent) {
            probe_send(WIRE_SAMPLE, sampler.role == ROLE_TYPICAL, (uint32_t)weight);
            sampler.weight_sent = weight;
        }
        send_window();
    }
    for (uint32_t i = 0; i < sampler.word_count; i++) {
        sampler_seen[sampler.words[i]] = 0;
    }
    open_window();
}

void sampler_suspend(bool suspended)
{
    sampler.suspended = suspended;
}

void sampler_add(uintptr_t address, size_t size, bool write)
{
    if (sampler.suspended || !is_thread_followed()) {
        return;
    }
    const uint32_t side = write ? SAMPLER_GRAINS : 0;
    const uint32_t last = side + (address + size - 1) / TRACE_GRAIN;
    for (uint32_t bit = side + address / TRACE_GRAIN; bit <= last; bit++) {
        uint32_t *const word = &sampler_seen[bit / GRAINS_PER_WORD];
        const uint32_t mask = 1U << bit % GRAINS_PER_WORD;
        if ((*word & mask) != 0) {
            continue;
        }
        if (*word == 0) {
            sampler.words[sampler.word_count++] = bit / GRAINS_PER_WORD;
        }
        *word |= mask;
        if (--sampler.room == 0) {
            sampler_flush();
        }
    }
}

void sampler_note_load(void)
{
    if (sampler.role != ROLE_LOADING) {
        sampler_flush();
        take_role(ROLE_LOADING);
    }
}

static bool differs_much(uint32_t a, uint32_t b)
{
    return a > b + b / 2 || b > a + a / 2;
}

/* Each gap is longer than the last, so samples grow with the root of the frames. A change of
 * scene gets one sooner, if that has not happened too often. */
static bool is_sample_due(uint32_t lines)
{
    if (++sampler.frames_since >= sampler.gap) {
        sampler.gap += GAP_GROWTH;
        sampler.spare_samples += sampler.spare_samples < SPARE_SAMPLES_MAX;
        return true;
    }
    const bool is_early = sampler.frames_since >= LEAST_GAP && sampler.spare_samples > 0 &&
                          differs_much(lines, sampler.typical_lines);
    sampler.spare_samples -= is_early;
    return is_early;
}

void sampler_next_frame(uint32_t lines)
{
    if (sampler.role == ROLE_TYPICAL) {
        sampler.typical_lines = lines;
        sampler.frames_since = 0;
    }
    take_role(sampler.role == ROLE_WARMING                           ? ROLE_TYPICAL
              : sampler.role == ROLE_LOADING || is_sample_due(lines) ? ROLE_WARMING
                                                                     : ROLE_UNSAMPLED);
}
