#include "zonetrace/collect/outside_tally.h"

static void note(const outside_tally *tally, const tallied_block *block, int sign)
{
    if (block->is_outside) {
        outside_note(tally->use, block->part, tally->homes[block->part], block->size, sign);
    }
}

void outside_tally_add(outside_tally *tally, const trace_event *event)
{
    if (event->kind != TRACE_OUTSIDE && event->kind != TRACE_RESIZE && event->kind != TRACE_FREE) {
        return;
    }
    ARRAY_EXTEND(&tally->blocks, (size_t)event->id + 1);
    tallied_block *block = &tally->blocks.items[event->id];
    note(tally, block, -1);
    if (event->kind == TRACE_OUTSIDE) {
        *block = (tallied_block){true, event->tag, event->object->size};
    } else if (event->kind == TRACE_RESIZE) {
        block->size = event->value;
    } else {
        block->is_outside = false;
    }
    note(tally, block, 1);
}

void outside_tally_free(outside_tally *tally)
{
    free(tally->blocks.items);
}
