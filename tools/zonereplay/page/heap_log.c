#include "zonereplay/page/heap_log.h"

#include "zonereplay/view/palette.h"

typedef struct logged_id {
    sim_block block;
    int64_t placement;
    bool is_placed;
    bool has_changed;
} logged_id;

void heap_log_note_change(heap_log *log, uint32_t id)
{
    ARRAY_EXTEND(&log->ids, (size_t)id + 1);
    if (!log->ids.items[id].has_changed) {
        log->ids.items[id].has_changed = true;
        ARRAY_PUSH(&log->changed, id);
    }
}

static bool looks_the_same(const sim_block *a, const sim_block *b)
{
    return a->pool == b->pool && a->offset == b->offset && a->span == b->span &&
           a->size == b->size && a->tag == b->tag && a->row == b->row;
}

static void update_id(heap_log *log, const simulation *sim, uint32_t id, int64_t row)
{
    logged_id *logged = &log->ids.items[id];
    sim_block block = {0};
    const bool is_placed = sim_find_block(sim, id, &block);
    logged->has_changed = false;
    if (is_placed && logged->is_placed && looks_the_same(&block, &logged->block)) {
        return;
    }
    if (logged->is_placed) {
        COLUMNS_ADD(&log->ends, {"at", row}, {"placement", logged->placement});
    }
    *logged = (logged_id){block, (int64_t)log->placements.rows, .is_placed = is_placed};
    if (is_placed) {
        COLUMNS_ADD(&log->placements, {"at", row}, {"pool", block.pool}, {"offset", block.offset},
                    {"size", block.size}, {"overhead", (int64_t)block.span - block.size},
                    {"tag", block.tag}, {"tagClass", class_of_tag(block.tag)},
                    {"object", block.row});
    }
}

static void add_heats(heap_log *log, simulation *sim, int64_t row)
{
    const bool of_misses = board_has_caches(&sim_results(sim)->board);
    size_t count = 0;
    const sim_block *blocks = sim_blocks_by_id(sim, &count);
    for (const sim_block *block = blocks; block < blocks + count; block++) {
        const uint8_t grade = heat_grade(block->heat, block->span, of_misses);
        if (grade > 0) {
            COLUMNS_ADD(&log->heats, {"at", row},
                        {"placement", log->ids.items[block->id].placement}, {"grade", grade});
        }
    }
}

frame_detail heap_log_add(heap_log *log, simulation *sim, const run_position *now)
{
    if (!allowance_covers(now, log->placements.rows)) {
        return DETAIL_NONE;
    }
    for (size_t i = 0; i < log->changed.count; i++) {
        update_id(log, sim, log->changed.items[i], now->row);
    }
    log->changed.count = 0;
    if (now->rank < RANK_SPIKE || !sim_results(sim)->run.has_accesses ||
        !allowance_covers(now, log->heats.rows)) {
        return DETAIL_BLOCKS;
    }
    add_heats(log, sim, now->row);
    return DETAIL_ACCESSES;
}

void heap_log_free(heap_log *log)
{
    columns_free(&log->placements);
    columns_free(&log->ends);
    columns_free(&log->heats);
    free(log->ids.items);
    free(log->changed.items);
}
