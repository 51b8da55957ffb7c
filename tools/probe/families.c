/* Records a DOOM of any family that runs on its drop-in. native.c sees its calls of the library,
 * and this adds what they do not show: which of them make one cached object and would be made again
 * after a purge, the uses that make no call, lumps in flash, names and levels.
 *
 * It is linked only if the program calls one of these functions. A family has only some of them,
 * so all are weak; and where one has fewer arguments, the rest are ignored. */
#include <stdio.h>
#include <string.h>

#include "doom/engine/symbols.h"
#include "probe/blocks.h"
#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/level_name.h"
#include "probe/native.h"
#include "probe/outside.h"
#include "probe/wrap.h"

#pragma weak __real_W_CacheLumpNum
#pragma weak __real_W_CacheLumpName
#pragma weak __real_W_LockLumpNum
#pragma weak __real_W_ReadLump
#pragma weak __real_R_GetColumn
#pragma weak __real_R_CachePatchNum
#pragma weak __real_R_CacheTextureCompositePatchNum
#pragma weak __real_R_NumPatchHeight
#pragma weak __real_R_NumPatchWidth
#pragma weak __real_P_SetupLevel
#pragma weak W_CheckNumForName
#pragma weak W_GetNumForName
#pragma weak W_LumpLength
#pragma weak gamestate
#pragma weak texturecolumnlump
#pragma weak texturecomposite
#pragma weak texturewidthmask

enum { NUMBERS_MAX = 1 << 17 };

/* retro-go's, of which its W_CheckNumForName() is a macro. */
int W_CheckNumForNameNs(const char *name, int name_space) __attribute__((weak));

typedef void *lookup(int number, int argument);

/* Things of one kind that the engine caches, and looks up by number. */
typedef struct cache {
    wire_fill fill;
    const wire_names *names;
    void **owners[NUMBERS_MAX]; /* NULL until it has been made */
} cache;

static cache lumps, patches, composites;
static void *mapped_lumps[NUMBERS_MAX];
static char level[LEVEL_NAME_SIZE];

static bool is_recorded(void)
{
    if (native.recorded && !native.has_heap) {
        probe_abort("is a DOOM on a zone of its own: build it with its family's drop-in");
    }
    return native.recorded && is_thread_followed();
}

static void begin_fill(wire_fill fill, const wire_names *names, int number)
{
    char name[GAME_NAME_LENGTH + 1] = "";
    if (names->variable != 0) {
        const char *entry =
            *(const char *const *)(uintptr_t)names->variable + (uint32_t)number * names->stride;
        entry = names->holds_pointers ? *(const char *const *)entry : entry;
        strncat(name, entry + names->name_offset, GAME_NAME_LENGTH);
    }
    probe_send_accesses();
    native.open_fills++;
    probe_send_text(WIRE_FILL_BEGIN, fill, 0, name);
}

static void end_fill(void)
{
    probe_send_accesses();
    native.open_fills--;
    probe_send(WIRE_FILL_END, 0, 0);
}

/* A recording never purges, so a thing is missing only before it is first made, or once freed. */
static void *look_up(cache *kind, lookup *real, int number, int argument)
{
    if (number < 0 || number >= NUMBERS_MAX) {
        return real(number, argument); /* the engine will refuse it */
    }
    void ***const owner = &kind->owners[number];
    if (*owner != NULL && **owner != NULL) {
        return real(number, argument);
    }
    void **const outer_owner = native.latest_owner;
    native.latest_owner = NULL;
    begin_fill(kind->fill, kind->names, number);
    void *const found = real(number, argument);
    end_fill();
    *owner = native.latest_owner;
    native.latest_owner = outer_owner;
    return found;
}

/* A WAD that is a static object, or a block of the C heap, is counted as that. */
static void *use_in_place(int number, void *bytes)
{
    if (bytes == NULL || W_LumpLength == NULL || outside_at((uintptr_t)bytes) != NULL ||
        access_counter_at(bytes) != NULL) {
        return bytes;
    }
    const size_t size = (size_t)W_LumpLength(number);
    begin_fill(FILL_MAPPED, lumps.names, number);
    void *const copy = native_add_mapped(bytes, size, &mapped_lumps[number]);
    end_fill();
    return copy;
}

static void *look_up_lump(lookup *real, int number, int tag)
{
    const bool is_known = number >= 0 && number < NUMBERS_MAX;
    if (is_known && mapped_lumps[number] != NULL) {
        real(number, tag);
        return mapped_lumps[number];
    }
    const unsigned long calls = native.calls;
    void *const bytes = look_up(&lumps, real, number, tag);
    return is_known && native.calls == calls ? use_in_place(number, bytes) : bytes;
}

static void enter_level(const char *name)
{
    if (strcmp(name, level) != 0) {
        snprintf(level, sizeof level, "%s", name);
        probe_send_accesses();
        probe_send_text(WIRE_LEVEL, 0, 0, level);
    }
}

static bool is_play(void)
{
    if (gamestate == GAME_IN_TITLE) {
        enter_level("");
    }
    return gamestate == GAME_IN_LEVEL;
}

static __attribute__((constructor(103))) void start(void)
{
    native.is_engine = true;
    lumps.fill = FILL_LOADED;
    patches.fill = FILL_BUILT;
    composites.fill = &texturecomposite != NULL ? FILL_BUILT_SILENTLY : FILL_BUILT;
    lumps.names = patches.names = &briefing.head.lumps;
    composites.names = &briefing.head.textures;
    if (&gamestate != NULL) {
        probe_judge_frames(is_play);
    }
}

WRAP(void *, W_CacheLumpNum, int number, int tag)
{
    return is_recorded() ? look_up_lump(REAL(W_CacheLumpNum), number, tag)
                         : REAL(W_CacheLumpNum)(number, tag);
}

WRAP(void *, W_CacheLumpName, const char *name, int tag)
{
    return is_recorded() ? look_up_lump(REAL(W_CacheLumpNum), W_GetNumForName(name), tag)
                         : REAL(W_CacheLumpName)(name, tag);
}

/* PrBoom's copy of a mapped lump, in the zone. */
WRAP(void *, W_LockLumpNum, int number, int unused)
{
    return is_recorded() ? look_up(&lumps, REAL(W_LockLumpNum), number, unused)
                         : REAL(W_LockLumpNum)(number, unused);
}

/* Only calls from other files come here, and those are not for a cached lump. retro-go has the
 * buffer first, and no buffer's address is as low as a lump's number. */
WRAP(void, W_ReadLump, uintptr_t first, uintptr_t second)
{
    REAL(W_ReadLump)(first, second);
    if (is_recorded() && W_LumpLength != NULL) {
        probe_send(WIRE_LOAD, 0, (uint32_t)W_LumpLength((int)(first < second ? first : second)));
    }
}

static void *look_up_patch(lookup *real, int number, int unused)
{
    return is_recorded() ? look_up(&patches, real, number, unused) : real(number, unused);
}

WRAP(void *, R_CachePatchNum, int number, int unused)
{
    return look_up_patch(REAL(R_CachePatchNum), number, unused);
}

/* These two call it from its own file. Their numbers come back as pointers do. */
WRAP(void *, R_NumPatchWidth, int number, int unused)
{
    return look_up_patch(REAL(R_NumPatchWidth), number, unused);
}

WRAP(void *, R_NumPatchHeight, int number, int unused)
{
    return look_up_patch(REAL(R_NumPatchHeight), number, unused);
}

WRAP(void *, R_CacheTextureCompositePatchNum, int number, int unused)
{
    lookup *const real = REAL(R_CacheTextureCompositePatchNum);
    return is_recorded() ? look_up(&composites, real, number, unused) : real(number, unused);
}

WRAP(void *, R_GetColumn, int texture, int column)
{
    if (!is_recorded()) {
        return REAL(R_GetColumn)(texture, column);
    }
    if (&texturecomposite == NULL || &texturecolumnlump == NULL || &texturewidthmask == NULL) {
        probe_abort(
            "hides texturecomposite, texturecolumnlump or texturewidthmask, which tell when "
            "R_GetColumn() uses a composite texture");
    }
    if (!column_is_composite(texture, column)) {
        return REAL(R_GetColumn)(texture, column);
    }
    if (texturecomposite[texture] != NULL) {
        probe_send_silent_use((uintptr_t)texturecomposite[texture]);
    }
    return look_up(&composites, REAL(R_GetColumn), texture, column);
}

WRAP(void, P_SetupLevel, int episode, int number, int player_mask, int skill)
{
    if (is_recorded()) {
        /* PrBoom's takes a name space too. */
        int (*volatile const find)(const char *, int) =
            W_CheckNumForNameNs != NULL ? W_CheckNumForNameNs : (void *)W_CheckNumForName;
        char name[LEVEL_NAME_SIZE];
        name_level(name, true, episode, number);
        name_level(name, find == NULL || find(name, 0) >= 0, episode, number);
        enter_level(name);
    }
    REAL(P_SetupLevel)(episode, number, player_mask, skill);
}
