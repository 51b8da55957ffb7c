/* Usage: game POOL_K FRAMES [--mapped|--precache]
 * Plays a title page and two levels, and prints what it loaded, rebuilt and purged, as JSON. */
#include <stdlib.h>
#include <string.h>

#include "engine.h"
#include "zonekit/doom.h"

enum { IN_LEVEL = 0, IN_TITLE = 3, TITLE_FRAMES = 10, LEVEL_FRAMES = 150, WALLS = 4 };

int gamestate = IN_TITLE;
unsigned loads, rebuilds;
static unsigned purges;

#ifdef ERROR_TAKES_NO_FORMAT
void I_Error(char *text) /* NOLINT(readability-non-const-parameter) */
#else
void I_Error(const char *format, ...)
#define text format
#endif
{
    fputs(text, stderr);
    exit(EXIT_FAILURE);
}

#ifdef ERROR_TAKES_NO_FORMAT
unsigned char *I_ZoneBase(int *size)
{
    *size = 0;
    return NULL;
}
#endif

static void count_purge(void *context, const zone_block_info *from, const zone_block_info *to)
{
    (void)context, (void)from;
    purges += to == NULL;
}

static __attribute__((noinline)) void I_FinishUpdate(void)
{
    Z_Upkeep();
}

static void draw_wall(int texture)
{
#ifdef PRBOOM
    (void)*(const volatile uint8_t *)R_CacheTextureCompositePatchNum(texture);
    R_UnlockTextureCompositePatchNum(texture);
#elif defined GBADOOM
    P_FindDoomedNum(texture);
#else
    for (int column = 0; column < TEXTURE_WIDTH; column++) {
        (void)*(const volatile uint8_t *)R_GetColumn(texture, column);
    }
#endif
}

static void draw_sprite(int lump)
{
    (void)*(const volatile uint8_t *)W_CacheLumpNum(lump, PU_CACHE);
    W_UnlockLumpNum(lump);
}

/* Half of PrBoom's glyphs are measured before they are first drawn. */
static void draw_glyph(int lump)
{
#ifdef PRBOOM
    if (lump % 2 == 0) {
        R_NumPatchWidth(lump);
    }
    const volatile uint8_t *const patch = R_CachePatchNum(lump);
    (void)*W_LockLumpNum(LUMPS - 1 - lump);
    (void)*patch;
    W_UnlockLumpNum(LUMPS - 1 - lump);
    R_UnlockPatchNum(lump);
#else
    char name[16];
    snprintf(name, sizeof name, "LUMP%d", lump);
    (void)*(const volatile uint8_t *)W_CacheLumpName(name, PU_CACHE);
#endif
}

static void play(int frame)
{
    if (frame % LEVEL_FRAMES == TITLE_FRAMES) {
        gamestate = IN_LEVEL;
        P_SetupLevel(1, 2 + frame / LEVEL_FRAMES, 0, 0);
    }
    if (frame % 10 == 0) {
        P_FindDoomedNum(frame / 10 % 3);
    }
    for (int wall = 0; gamestate == IN_LEVEL && wall < WALLS; wall++) {
        draw_wall((frame / 5 + wall * wall) % TEXTURES);
    }
    draw_sprite(frame * frame / 7 % LUMPS);
    draw_glyph(frame / 3 % 16);
}

int main(int argc, char **argv)
{
    static _Alignas(4096) unsigned char memory[1 << 20];
    const zone_pool_config pool = {.base = memory, .size = strtoul(argv[1], NULL, 10) * 1024};
    Z_Configure(&(zone_config){.pools = &pool, .pool_count = 1, .on_evict = count_purge});
    Z_Init();
    W_Init(argc > 3 && strcmp(argv[3], "--mapped") == 0);
    R_InitTextures();
#ifdef PRBOOM
    if (argc > 3 && strcmp(argv[3], "--precache") == 0) {
        R_PrecacheTexture(3);
    }
#endif
    for (int frame = 0; frame < strtol(argv[2], NULL, 10); frame++) {
        play(frame);
        I_FinishUpdate();
    }
    printf("{\"loads\": %u, \"rebuilds\": %u, \"purges\": %u}\n", loads, rebuilds, purges);
    return EXIT_SUCCESS;
}
