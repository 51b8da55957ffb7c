#include "trace/import/esp_idf_blocks.h"

enum { INTERNAL_POOL, PSRAM_POOL };

static int compare_addresses(const void *a, const void *b, void *unused)
{
    (void)unused;
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

GTree *esp_blocks_new(void)
{
    return g_tree_new_full(compare_addresses, NULL, NULL, g_free);
}

/* Before release 5.1 there are no labels. These ranges hold the PSRAM of the ESP32-S3, and of the
 * ESP32 and S2 as far as no other chip has internal RAM there. */
static bool lies_in_psram(const esp_block *block)
{
    const uint64_t at = block->address;
    return block->memory == ESP_UNLABELLED
               ? (at >= 0x3C000000 && at < 0x3E000000) || (at >= 0x3F500000 && at < 0x3FC00000)
               : block->memory == ESP_PSRAM;
}

static uint64_t end_of(const esp_block *block)
{
    return block->address + MAX(block->size, 1);
}

/* Live blocks never overlap, so only the last that starts before its end can reach into `block`. */
static const esp_block *find_overlap(GTree *live, const esp_block *block)
{
    const uint64_t end = end_of(block);
    GTreeNode *after = g_tree_lower_bound(live, &end);
    GTreeNode *before = after ? g_tree_node_previous(after) : g_tree_node_last(live);
    const esp_block *other = before ? g_tree_node_value(before) : NULL;
    return other && end_of(other) > block->address ? other : NULL;
}

static bool write_free(import_job *job, uint64_t address, failure *why)
{
    return import_malloc_call(job, (heap_call){ZONE_CALL_FREE, .block = address}, why);
}

bool esp_blocks_add(GTree *live, import_job *job, const esp_block *block, const char *site,
                    failure *why)
{
    for (const esp_block *other; (other = find_overlap(live, block)) != NULL;) {
        const uint64_t address = other->address;
        g_tree_remove(live, &address);
        if (!write_free(job, address, why)) {
            return false;
        }
    }
    esp_block *kept = g_memdup2(block, sizeof *block);
    g_tree_insert(live, &kept->address, kept);
    const bool is_external = lies_in_psram(block);
    job->header.gaps |= is_external ? 0 : 1U << GAP_CAPABILITIES;
    const heap_call call = {ZONE_CALL_ALLOC,
                            block->address,
                            .size = block->size,
                            .placement = is_external ? ZONE_PLACE_PREFER : ZONE_PLACE_REQUIRE,
                            .pool = is_external ? PSRAM_POOL : INTERNAL_POOL,
                            .site = site};
    return import_malloc_call(job, call, why);
}

bool esp_blocks_finish(GTree *live, import_job *job, failure *why)
{
    for (GTreeNode *node = g_tree_node_first(live); node; node = g_tree_node_next(node)) {
        const esp_block *block = g_tree_node_value(node);
        if (block->was_freed && !write_free(job, block->address, why)) {
            return false;
        }
    }
    return true;
}
