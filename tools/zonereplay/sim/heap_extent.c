#include "zonereplay/sim/heap_extent.h"

#include "common/support/memory.h"

typedef struct hole {
    uint64_t offset, bytes;
} hole;

/* Each tree has every hole, as key and as value. */
struct heap_extent {
    GTree *by_offset, *by_size;
    uint64_t top;
};

static int lowest_first(const void *a, const void *b)
{
    return COMPARE(((const hole *)a)->offset, ((const hole *)b)->offset);
}

static int smallest_first(const void *a, const void *b)
{
    const uint64_t left = ((const hole *)a)->bytes;
    const uint64_t right = ((const hole *)b)->bytes;
    return left != right ? COMPARE(left, right) : lowest_first(a, b);
}

heap_extent *extent_create(void)
{
    heap_extent *heap = allocate(1, sizeof *heap);
    heap->by_offset = g_tree_new(lowest_first);
    heap->by_size = g_tree_new(smallest_first);
    return heap;
}

static void open_hole(heap_extent *heap, hole room)
{
    hole *kept = g_memdup2(&room, sizeof room);
    g_tree_insert(heap->by_offset, kept, kept);
    g_tree_insert(heap->by_size, kept, kept);
}

static hole close_hole(heap_extent *heap, hole *kept)
{
    const hole room = *kept;
    g_tree_remove(heap->by_offset, kept);
    g_tree_remove(heap->by_size, kept);
    free(kept);
    return room;
}

static hole *hole_at(GTreeNode *node)
{
    return node != NULL ? g_tree_node_value(node) : NULL;
}

void extent_free(heap_extent *heap)
{
    if (heap == NULL) {
        return;
    }
    for (hole *first; (first = hole_at(g_tree_node_first(heap->by_offset))) != NULL;) {
        close_hole(heap, first);
    }
    g_tree_destroy(heap->by_offset);
    g_tree_destroy(heap->by_size);
    free(heap);
}

uint64_t extent_take(heap_extent *heap, uint64_t bytes)
{
    hole *best = hole_at(g_tree_lower_bound(heap->by_size, &(hole){0, bytes}));
    if (best == NULL) {
        heap->top += bytes;
        return heap->top - bytes;
    }
    const hole room = close_hole(heap, best);
    if (room.bytes > bytes) {
        open_hole(heap, (hole){room.offset + bytes, room.bytes - bytes});
    }
    return room.offset;
}

void extent_give(heap_extent *heap, uint64_t offset, uint64_t bytes)
{
    hole room = {offset, bytes};
    GTreeNode *next = g_tree_lower_bound(heap->by_offset, &room);
    hole *after = hole_at(next);
    hole *before =
        hole_at(next != NULL ? g_tree_node_previous(next) : g_tree_node_last(heap->by_offset));
    if (after != NULL && after->offset == offset + bytes) {
        room.bytes += close_hole(heap, after).bytes;
    }
    if (before != NULL && before->offset + before->bytes == offset) {
        room.offset = before->offset;
        room.bytes += close_hole(heap, before).bytes;
    }
    if (room.offset + room.bytes == heap->top) {
        heap->top = room.offset;
    } else {
        open_hole(heap, room);
    }
}
