/* Turns the records of an ESP-IDF heap trace into calls. A record says whether its block was freed,
 * but not when, so a block lives as long as it can have: until a later one takes any of its bytes.
 */
#ifndef ZONEKIT_IMPORT_ESP_IDF_BLOCKS_H
#define ZONEKIT_IMPORT_ESP_IDF_BLOCKS_H

#include "trace/import/job.h"

typedef enum esp_memory { ESP_UNLABELLED, ESP_INTERNAL, ESP_PSRAM } esp_memory;

typedef struct esp_block {
    uint64_t address; /* not 0 */
    uint64_t size;
    esp_memory memory;
    bool was_freed;
} esp_block;

/* The live blocks, by address. */
GTree *esp_blocks_new(void);

bool esp_blocks_add(GTree *live, import_job *job, const esp_block *block, const char *site,
                    failure *why);

/* Frees those that were freed, and whose bytes were never used again. */
bool esp_blocks_finish(GTree *live, import_job *job, failure *why);

#endif
