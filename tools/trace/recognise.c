/* Which program a trace is of. */
#include <string.h>

#include "common/support/memory.h"
#include "trace/trace.h"

/* A capture need not name anything, and its WAD may lie in flash, so only the sizes of blocks can
 * tell. R_Init() allocates 7 tables with a word for each texture, 3 blocks for each texture,
 * 3 tables with a word for each sprite, and right after them the colour translations. */
enum { TEXTURE_TABLES = 7, BLOCKS_PER_TEXTURE = 3, SPRITE_TABLES = 3, LEAST_TEXTURES = 16 };
enum { TRANSLATION_BYTES = 3 * 256, PADDED_TRANSLATION_BYTES = TRANSLATION_BYTES + 255 };

typedef struct start_up {
    uint64_t blocks;
    uint64_t textures_end; /* the count of blocks when all textures have theirs */
    uint32_t size;         /* of the latest block */
    uint32_t run;          /* of blocks with that size */
} start_up;

static bool completes_renderer(start_up *seen, uint32_t size)
{
    const bool completes = (size == TRANSLATION_BYTES || size == PADDED_TRANSLATION_BYTES) &&
                           seen->run == SPRITE_TABLES && seen->blocks >= seen->textures_end;
    const uint64_t textures = seen->size / sizeof(uint32_t);
    if (size != seen->size && seen->run == TEXTURE_TABLES && textures >= LEAST_TEXTURES) {
        /* The textures' own blocks may come in such runs too, so the earliest end counts. */
        seen->textures_end = MIN(seen->textures_end, seen->blocks + BLOCKS_PER_TEXTURE * textures);
    }
    seen->run = size == seen->size ? seen->run + 1 : 1;
    seen->size = size;
    seen->blocks++;
    return completes;
}

static bool starts_as_doom(trace_reader *reader, bool *is_doom, failure *why)
{
    start_up seen = {.textures_end = UINT64_MAX};
    trace_reader_limit(reader, TRACE_ONLY_CALLS);
    for (trace_batch batch; trace_read(reader, &batch, why);) {
        for (const trace_event *event = batch.events; event < batch.events + batch.count; event++) {
            *is_doom = event->kind == TRACE_ALLOC && completes_renderer(&seen, event->object->size);
            if (*is_doom || event->kind == TRACE_FRAME) {
                return true;
            }
        }
        if (batch.count == 0) {
            return true;
        }
    }
    return false;
}

/* The recorder describes any engine's run as "doom2.wad + mod.wad, tour" or the like. */
static bool is_headed_as_doom(const trace_header *header)
{
    return header->doom_policy || strcmp(header->program, TRACE_BUNDLED_ENGINE) == 0 ||
           g_regex_match_simple("^\\S+\\.wad(,| \\+) ", header->description,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool trace_is_doom(const char *path, bool *is_doom, failure *why)
{
    trace_reader *reader = trace_reader_open(path, why);
    *is_doom = reader != NULL && is_headed_as_doom(trace_reader_header(reader));
    const bool read = reader != NULL && (*is_doom || trace_reader_header(reader)->malloc_only ||
                                         starts_as_doom(reader, is_doom, why));
    trace_reader_free(reader);
    return read;
}
