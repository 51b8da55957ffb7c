#include "probe/lasting.h"

#include <sys/queue.h>

#include "probe/channel.h"
#include "probe/memory.h"

enum { BUCKET_BITS = 16 };

static const uint32_t golden_ratio = 0x9e3779b1;

typedef struct record {
    lasting_block block;
    uint32_t checksum; /* at the end of the first frame */
    bool changed;
    LIST_ENTRY(record) link; /* in its bucket, or among the spares */
    TAILQ_ENTRY(record) order;
} record;

LIST_HEAD(record_list, record);

static struct record_list buckets[1 << BUCKET_BITS];
static struct record_list spares;
/* By age, as an order by address would differ from run to run. */
static TAILQ_HEAD(, record) records = TAILQ_HEAD_INITIALIZER(records);
static uint32_t frames;

static struct record_list *bucket_of(uint32_t id)
{
    return &buckets[id * golden_ratio >> (32 - BUCKET_BITS)];
}

static record *find(uint32_t id)
{
    record *it = LIST_FIRST(bucket_of(id));
    while (it != NULL && it->block.id != id) {
        it = LIST_NEXT(it, link);
    }
    return it;
}

/* Each step can be undone, so a change of one word always shows. */
static uint32_t mix(uint32_t sum, uint32_t word)
{
    const uint32_t product = (sum ^ word) * golden_ratio;
    return product ^ product >> 15;
}

static uint32_t checksum_of(const lasting_block *block)
{
    const unsigned char *const bytes = block->start;
    uint32_t sum = golden_ratio;
    uint32_t at = 0;
    for (uint32_t word; block->size - at >= sizeof word; at += sizeof word) {
        __builtin_memcpy(&word, bytes + at, sizeof word);
        sum = mix(sum, word);
    }
    for (; at < block->size; at++) {
        sum = mix(sum, bytes[at]);
    }
    return sum;
}

static void compare(record *it)
{
    it->changed = it->changed || checksum_of(&it->block) != it->checksum;
}

void lasting_begin(lasting_block block)
{
    if (frames > 0) {
        return;
    }
    record *it = LIST_FIRST(&spares);
    if (it != NULL) {
        LIST_REMOVE(it, link);
    } else {
        it = probe_reallocate(NULL, 1, sizeof *it);
    }
    *it = (record){.block = block};
    LIST_INSERT_HEAD(bucket_of(block.id), it, link);
    TAILQ_INSERT_TAIL(&records, it, order);
}

void lasting_resize(uint32_t id, uint32_t new_id, const void *start, uint32_t size)
{
    record *const it = find(id);
    if (it != NULL) {
        it->block.id = new_id;
        it->block.start = start;
        it->block.size = size;
        it->changed = frames > 0;
        LIST_REMOVE(it, link);
        LIST_INSERT_HEAD(bucket_of(new_id), it, link);
    }
}

void lasting_retag(uint32_t id, int tag)
{
    record *const it = find(id);
    if (it != NULL) {
        it->block.tag = tag;
    }
}

void lasting_note_accesses(uint32_t id, const trace_counts *counts)
{
    record *const it = frames > 0 && has_writes(counts) ? find(id) : NULL;
    if (it != NULL) {
        it->changed = true;
    }
}

/* Comparisons grow rarer, so that large blocks do not slow a long run. */
void lasting_end_frame(void)
{
    const bool is_due = (frames & (frames - 1)) == 0;
    for (record *it = TAILQ_FIRST(&records); is_due && it != NULL; it = TAILQ_NEXT(it, order)) {
        if (frames == 0) {
            it->checksum = checksum_of(&it->block);
        } else {
            compare(it);
        }
    }
    frames++;
}

static void end(record *it)
{
    if (frames > 0) {
        compare(it);
        probe_send_data(it->block.usage, it->changed ? USAGE_CHANGED : 0, it->block.id,
                        &it->block.size, sizeof it->block.size);
    }
    TAILQ_REMOVE(&records, it, order);
    LIST_REMOVE(it, link);
    LIST_INSERT_HEAD(&spares, it, link);
}

void lasting_end(uint32_t id)
{
    record *const it = find(id);
    if (it != NULL) {
        end(it);
    }
}

void lasting_end_tags(int low, int high)
{
    for (record *it = TAILQ_FIRST(&records), *next; it != NULL; it = next) {
        next = TAILQ_NEXT(it, order);
        if (it->block.tag != 0 && it->block.tag >= low && it->block.tag <= high) {
            end(it);
        }
    }
}

void lasting_end_all(void)
{
    while (!TAILQ_EMPTY(&records)) {
        end(TAILQ_FIRST(&records));
    }
}
