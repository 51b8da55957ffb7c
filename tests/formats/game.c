#include "game.h"

#include <stdlib.h>

#include "common/support/memory.h"
#include "zonekit/emit.h"

typedef struct game {
    zone_heap *heap;
    zone_emitter emitter;
    void *images[GAME_IMAGES];
    unsigned loads;
} game;

static void write_line(void *log, const char *line, size_t length)
{
    fwrite(line, 1, length, log);
}

static void use_image(game *state, unsigned number)
{
    void **owner = &state->images[number];
    if (*owner) {
        zone_change_tag(state->heap, *owner, ZONE_TAG_CACHE);
        return;
    }
    const char name[] = {'I', 'M', 'G', (char)('A' + number)};
    must_have(zone_alloc(state->heap, GAME_IMAGE_SIZE, ZONE_TAG_CACHE, owner));
    zone_emit_name(&state->emitter, *owner, name, sizeof name);
    zone_emit_load(&state->emitter, *owner, GAME_IMAGE_SIZE);
    state->loads++;
}

static void start_level(game *state, const char *name)
{
    zone_free_tags(state->heap, ZONE_TAG_LEVEL, ZONE_TAG_PURGE_LEVEL - 1);
    zone_emit_level(&state->emitter, name);
    void *map = zone_alloc(state->heap, 300, ZONE_TAG_LEVEL, NULL);
    zone_emit_load(&state->emitter, map, 300);
    map = must_have(zone_realloc(state->heap, map, 2000));
    zone_change_tag(state->heap, map, ZONE_TAG_LEVEL + 1);
    zone_free(state->heap, zone_alloc_aligned(state->heap, 64, 100, ZONE_TAG_STATIC, NULL));
}

unsigned play_game(size_t fast_size, size_t slow_size, FILE *log)
{
    const zone_pool_config pools[] = {{.base = allocate(fast_size, 1), .size = fast_size},
                                      {.base = allocate(slow_size, 1), .size = slow_size}};
    zone_config config = {.pools = pools, .pool_count = COUNT_OF(pools)};
    game state = {0};
    fputs("booting\n", log);
    zone_emit_init(&state.emitter, write_line, log);
    zone_emit_attach(&state.emitter, &config);
    state.heap = must_have(zone_init(&config));
    for (unsigned frame = 0; frame < GAME_FRAMES; frame++) {
        if (frame % (GAME_FRAMES / 2) == 0) {
            start_level(&state, frame == 0 ? "cellar" : "roof");
        }
        for (unsigned i = 0; i < GAME_USES_PER_FRAME; i++) {
            use_image(&state, (frame + i * 5) % GAME_IMAGES);
        }
        zone_upkeep(state.heap, ZONE_DEFAULT_UPKEEP_BYTES);
        fprintf(log, frame % 2 ? "frame %u done\r\n" : "[%u.000] ~no line break: ", frame);
    }
    zone_emit_finish(&state.emitter);
    free(pools[0].base);
    free(pools[1].base);
    return state.loads;
}
