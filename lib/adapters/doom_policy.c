/* How DOOM uses its zone.
 * SPDX-License-Identifier: MIT */
#include "zonekit/doom.h"

/* The first ten are the arrays of a level, in the order in which P_SetupLevel() allocates them. */
typedef enum doom_kind {
    BLOCKMAP,
    BLOCK_LINKS,
    VERTEXES,
    SECTORS,
    SIDES,
    LINES,
    SUBSECTORS,
    NODES,
    SEGS,
    SECTOR_LINES,
    THINKER,
    HOTTEST, /* the frame buffer, the colormap, a flat */
    COMPOSITE,
    WIPE_SCREEN,
    PICTURE,
    STATUS_BAR_SCREEN,
    TEXTURE_INDEX,
    GLYPH,
    START_UP_DATA,
    COLD_LUMP,
    KINDS
} doom_kind;

/* K of the fastest tier that each kind leaves to others: with plain slow RAM, where accesses cost,
 * and behind a cache, where lines do. Those of start-up also leave room for a frame buffer. */
static const uint16_t leaves[KINDS][2] = {
    [BLOCKMAP] = {400, 260},         [BLOCK_LINKS] = {400, 200},  [VERTEXES] = {144, 100},
    [SECTORS] = {280, 160},          [SIDES] = {500, 260},        [LINES] = {360, 220},
    [SUBSECTORS] = {176, 100},       [NODES] = {152, 100},        [SEGS] = {360, 220},
    [SECTOR_LINES] = {560, 440},     [THINKER] = {144, 8},        [HOTTEST] = {0, 0},
    [COMPOSITE] = {16, 16},          [WIPE_SCREEN] = {32, 32},    [PICTURE] = {64, 64},
    [STATUS_BAR_SCREEN] = {160, 40}, [TEXTURE_INDEX] = {72, 100}, [GLYPH] = {200, 200},
    [START_UP_DATA] = {560, 440},    [COLD_LUMP] = {560, 440},
};

enum {
    FLAT_BYTES = 64 * 64,
    COLORMAP_BYTES = 34 * 256,
    TRANSLATION_BYTES = 3 * 256,
    ALIGNING_BYTES = 255, /* which some engines add to those two */
    SMALLEST_STATUS_BAR_SCREEN = 160 * 16,
    SMALLEST_FRAME_BUFFER = 128 * 64,
    LARGEST_STATUS_BAR_SCREEN = 640 * 64,
    STATUS_BARS_IN_A_SCREEN = 6,
    TEXTURE_INDEX_DILUTION = 24,
    LARGEST_GLYPH = 400,
    LARGEST_FILE_RECORD = 24,
    SMALLEST_PICTURE = 320 * 200
};

/* The policy's notes: the stage that the engine has reached and, while it is opening, what the last
 * request was, with its size above. */
enum { OPENING, SETTING_UP, SCREEN_DUE, PLAYING, STAGES };
enum { WAS_LUMP = 4, WAS_TABLE = 8, WAS_REPEAT = 16, SIZE_UNIT = 32 };

/* With -warp or -loadgame, a level is set up before the frame buffer is allocated. */
enum { PLAYING_WITH_SCREEN_DUE = STAGES + PLAYING };

/* Added to a later stage for linuxdoom, which is known by its copy of the colormap. It has no frame
 * buffer in the zone, and keeps a level's blockmap as a lump. */
enum { IN_LINUXDOOM = 2 * STAGES };

static doom_kind kind_of_lump(size_t size, const zone_outlook *outlook)
{
    if (size == FLAT_BYTES) {
        return HOTTEST;
    }
    if (size >= SMALLEST_PICTURE) {
        return outlook->level_requests == 0 || outlook->level_requests > THINKER + 1 ? PICTURE
                                                                                     : COLD_LUMP;
    }
    /* Textures are built only once a level has its things, and are a multiple of 8 high. */
    return outlook->level_requests > THINKER + 1 && size % 8 == 0 ? COMPOSITE : COLD_LUMP;
}

/* Until the colormap, the only hot blocks are the WADs' records, and the tables of one size, with
 * an entry for each texture, that follow the textures' lump. An engine that maps its WAD allocates
 * no colormap; its colour translations, after the sprites' three tables, show the same. */
static doom_kind kind_when_opening(const zone_request *request, zone_outlook *outlook)
{
    const zone_word last = outlook->notes;
    const size_t size = request->size;
    if (request->owner != NULL) {
        outlook->notes = size == COLORMAP_BYTES ? SETTING_UP : WAS_LUMP;
        return size == COLORMAP_BYTES ? HOTTEST : COLD_LUMP;
    }
    if (size == COLORMAP_BYTES + ALIGNING_BYTES) {
        outlook->notes = IN_LINUXDOOM + SETTING_UP;
        return HOTTEST;
    }
    if ((last & WAS_REPEAT) &&
        (size == TRANSLATION_BYTES || size == TRANSLATION_BYTES + ALIGNING_BYTES)) {
        outlook->notes = SETTING_UP;
        return START_UP_DATA;
    }
    const bool repeats = size == last / SIZE_UNIT;
    const bool is_table = (last & WAS_LUMP) || ((last & WAS_TABLE) && repeats);
    outlook->notes =
        (zone_word)size * SIZE_UNIT | (is_table ? WAS_TABLE : 0) | (repeats ? WAS_REPEAT : 0);
    return is_table || size <= LARGEST_FILE_RECORD ? TEXTURE_INDEX : START_UP_DATA;
}

/* Then come the fonts and the status bar, its backing screen, and the frame buffer. */
static doom_kind kind_when_setting_up(const zone_request *request, zone_outlook *outlook)
{
    if (request->owner != NULL) {
        return request->size <= LARGEST_GLYPH ? GLYPH : START_UP_DATA;
    }
    if (request->size < SMALLEST_STATUS_BAR_SCREEN || outlook->notes > IN_LINUXDOOM) {
        return START_UP_DATA;
    }
    const bool is_frame_buffer =
        outlook->notes == SCREEN_DUE || request->size > LARGEST_STATUS_BAR_SCREEN;
    outlook->notes = is_frame_buffer ? PLAYING : SCREEN_DUE;
    return is_frame_buffer ? HOTTEST : STATUS_BAR_SCREEN;
}

static doom_kind kind_of_level_data(const zone_request *request, zone_outlook *outlook)
{
    const zone_word last = outlook->notes;
    const bool is_linuxdoom = last % STAGES != OPENING && last > IN_LINUXDOOM;
    const bool is_screen_due = last == SCREEN_DUE || last == PLAYING_WITH_SCREEN_DUE;
    const size_t turn = outlook->level_requests + is_linuxdoom;
    outlook->notes = is_linuxdoom    ? IN_LINUXDOOM + PLAYING
                     : is_screen_due ? PLAYING_WITH_SCREEN_DUE
                                     : PLAYING;
    return request->owner != NULL ? COLD_LUMP : turn < THINKER ? (doom_kind)turn : THINKER;
}

static doom_kind kind_of(const zone_request *request, zone_outlook *outlook)
{
    if (request->tag >= ZONE_TAG_PURGE_LEVEL) {
        return request->size == FLAT_BYTES ? HOTTEST : COLD_LUMP;
    }
    if (request->tag >= ZONE_TAG_LEVEL) {
        return kind_of_level_data(request, outlook);
    }
    if (outlook->notes % STAGES == OPENING) {
        return kind_when_opening(request, outlook);
    }
    if (outlook->notes % STAGES != PLAYING) {
        return kind_when_setting_up(request, outlook);
    }
    if (request->owner != NULL) {
        return kind_of_lump(request->size, outlook);
    }
    if (outlook->notes == PLAYING_WITH_SCREEN_DUE && request->size >= SMALLEST_FRAME_BUFFER) {
        outlook->notes = PLAYING;
        return HOTTEST;
    }
    return WIPE_SCREEN;
}

static size_t doom_leave(const zone_request *request, zone_outlook *outlook)
{
    const doom_kind it = kind_of(request, outlook);
    const size_t usual = (size_t)leaves[it][outlook->slow_is_cached] * 1024;
    /* The more textures there are, the less each entry is used. */
    if (it == TEXTURE_INDEX) {
        return usual + TEXTURE_INDEX_DILUTION * request->size;
    }
    if (it == STATUS_BAR_SCREEN) {
        return usual + STATUS_BARS_IN_A_SCREEN * request->size;
    }
    return usual;
}

const zone_policy zone_doom_policy = {
    ZONE_PACK_PINNED |         /* a level's arrays need nearly all of a small zone */
        ZONE_PROMOTE_EAGERLY | /* the renderer reads a lump column by column */
        ZONE_SILENT_USES |     /* it finds a composite texture through its owner alone */
        ZONE_PINS_AGAIN |      /* each intermission pins the same graphics */
        ZONE_READS_FREED |     /* monsters follow stale pointers to freed targets */
        ZONE_STEADY_FRAMES |   /* each frame shows much what the last did */
        ZONE_CHECK_POINTERS,
    doom_leave,
};
