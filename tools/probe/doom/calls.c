/* Intercepts the engine's calls to its zone, its WAD cache and its renderer, works out what each
 * allocation is for, and hands it to the mode that zonetrace has chosen. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/printable.h"
#include "probe/access.h"
#include "probe/briefing.h"
#include "probe/channel.h"
#include "probe/crash.h"
#include "probe/doom/map.h"
#include "probe/doom/mode.h"
#include "probe/doom/observer.h"
#include "probe/doom/scenario.h"
#include "probe/outside.h"
#include "probe/stack.h"
#include "probe/wrap.h"

#define CALL_SITE ((uint32_t)(uintptr_t)__builtin_return_address(0))
/* Calls an optional member of the mode. `arguments` come in their brackets. */
#define TELL_MODE(member, arguments) (mode.member != NULL ? mode.member arguments : (void)0)

enum { NO_TEXTURE = -1 };

static probe_mode mode;
static map level;

/* The call into w_wad.c that is under way; `site` is 0 if there is none. */
static struct {
    uint32_t site;
    int number;
    bool reached_zone;
} lump_call;

static int texture_being_built = NO_TEXTURE;

/* Whether the engine was compiled to report its accesses: has it read a watched string? */
static bool engine_counts_accesses(void)
{
    static _Alignas(ACCESS_GRANULE) const char probe[ACCESS_GRANULE] = "probe";
    static trace_counts counts;
    access_assign(probe, sizeof probe, &counts);
    W_LumpNameHash(probe);
    return counts.of[ACCESS_READ_8] > 0;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
void *REAL(I_ZoneBase)(int *size) __attribute__((weak));

/* The engine's own pool is never used. It is asked for all the same, as it may be a static array.
 */
static void start_mode(void)
{
    int size = 0;
    const void *const pool = REAL(I_ZoneBase) != NULL ? REAL(I_ZoneBase)(&size) : NULL;
    mode.start();
    outside_leave_out((uintptr_t)pool, (size_t)size);
    probe_send(WIRE_SETTINGS, 0, 0);
}

void observe_start(void)
{
    const char *name = engine_argument(WIRE_ENGINE_OPTION, NULL);
    if (name == NULL) {
        probe_abort("This engine is built for zonetrace: zonetrace record --engine %s WAD",
                    myargv[0]);
    }
    mode = strcmp(name, "run") == 0     ? live_mode
           : strcmp(name, "check") == 0 ? checking_mode
                                        : recording_mode;
    /* Status 0, as on any other a tour would skip the map and go on. */
    probe_greet(M_CheckParmWithArgs("-nocounts", 0) == 0 && engine_counts_accesses(), 0);
    briefing_receive();
    crash_watch();
    start_mode();
}

static void enter_level(map next)
{
    if (strcmp(next.name, level.name) != 0) {
        level = next;
        probe_send_text(WIRE_LEVEL, 0, 0, level.name);
        TELL_MODE(enter_level, ());
    }
}

void observe_end_frame(void)
{
    if (gamestate == GAME_IN_TITLE) {
        enter_level((map){0});
    }
    TELL_MODE(end_frame, ());
}

void observe_finish(void)
{
    TELL_MODE(finish, ());
}

WRAP(void, P_SetupLevel, int episode, int number, int player_mask, int skill)
{
    const map entered = map_numbered(episode, number);
    scenario_check_map(&entered);
    enter_level(entered);
    TELL_MODE(before_load, ());
    REAL(P_SetupLevel)(episode, number, player_mask, skill);
}

WRAP(void, I_Error, const char *format, ...)
{
    TELL_MODE(on_error, ());
    char text[WIRE_PAYLOAD_MAX];
    FORMAT_ARGUMENTS(text, sizeof text, format);
    probe_interject(WIRE_ERROR, 0, text);
    _exit(EXIT_FAILURE);
}

/* The mode has its heap before the engine starts, as malloc() may share it. */
WRAP(void, Z_Init, void)
{
}

static void describe_lump(block_request *request)
{
    const game_lump *lump =
        (const game_lump *)((const char *)request->owner - offsetof(game_lump, cache));
    lump_call.reached_zone = true;
    request->origin = ORIGIN_LUMP;
    request->object.site = lump_call.site;
    memcpy(request->object.name, lump->name, GAME_NAME_LENGTH);
    request->number = (uint32_t)lump_call.number;
}

static void describe_composite(block_request *request)
{
    request->origin = ORIGIN_COMPOSITE;
    request->number = (uint32_t)texture_being_built;
    memcpy(request->object.name, textures[texture_being_built], GAME_NAME_LENGTH);
}

WRAP(void *, Z_Malloc, int size, int tag, void **owner)
{
    block_request request = {
        .object = {.size = (uint32_t)size, .site = ALLOCATION_SITE(), .owned = owner != NULL},
        .tag = tag,
        .owner = owner};
    if (lump_call.site != 0 && owner != NULL) {
        describe_lump(&request);
    } else if (texture_being_built != NO_TEXTURE &&
               owner == &texturecomposite[texture_being_built]) {
        describe_composite(&request);
    }
    stack_note_allocation();
    return mode.allocate(&request);
}

WRAP(void, Z_Free, void *block)
{
    mode.release(block, CALL_SITE);
}

WRAP(void, Z_FreeTags, int low, int high)
{
    mode.release_tags(low, high, CALL_SITE);
}

WRAP(void, Z_ChangeTag2, void *block, int tag, const char *file, int line)
{
    (void)file;
    (void)line;
    lump_call.reached_zone = true;
    mode.change_tag(block, tag, lump_call.site != 0 ? lump_call.site : CALL_SITE);
}

WRAP(void, Z_ChangeUser, void *block, void **owner)
{
    mode.change_owner(block, owner);
}

WRAP(void, Z_CheckHeap, void)
{
    TELL_MODE(check_heap, ());
}

WRAP(int, Z_FreeMemory, void)
{
    return (int)mode.free_bytes();
}

WRAP(unsigned, Z_ZoneSize, void)
{
    return mode.total_bytes();
}

static void *cache_lump(int lump, int tag, uint32_t site);

WRAP(void *, W_CacheLumpNum, int lump, int tag)
{
    return cache_lump(lump, tag, CALL_SITE);
}

WRAP(void *, W_CacheLumpName, const char *name, int tag)
{
    return cache_lump(W_GetNumForName(name), tag, CALL_SITE);
}

/* Engines lay `lumpinfo` out in two ways; see symbols.h. An entry starts with its name, so if the
 * array's first bytes name a lump, it holds the entries themselves. The name need not end in 0. */
static const char *lump_name(int number)
{
    static enum { UNKNOWN, ENTRIES, POINTERS } layout;
    if (layout == UNKNOWN) {
        layout = W_CheckNumForName(lumpinfo) >= 0 ? ENTRIES : POINTERS;
    }
    return layout == ENTRIES
               ? (const char *)lumpinfo + (size_t)number * (sizeof(game_lump) + sizeof(void *))
               : ((const game_lump *const *)lumpinfo)[number]->name;
}

static void *use_in_place(void *bytes)
{
    block_request lump = {.object = {.size = (uint32_t)W_LumpLength(lump_call.number),
                                     .site = lump_call.site,
                                     .owned = true,
                                     .mapped = true},
                          .origin = ORIGIN_LUMP,
                          .number = (uint32_t)lump_call.number};
    memcpy(lump.object.name, lump_name(lump_call.number), GAME_NAME_LENGTH);
    return mode.after_lump_in_place(&lump, bytes);
}

static void *cache_lump(int lump, int tag, uint32_t site)
{
    lump_call.site = site;
    lump_call.number = lump;
    lump_call.reached_zone = false;
    TELL_MODE(before_lump, (lump, tag, site));
    void *block = REAL(W_CacheLumpNum)(lump, tag);
    if (!lump_call.reached_zone && mode.after_lump_in_place != NULL) {
        block = use_in_place(block);
    }
    lump_call.site = 0;
    return block;
}

WRAP(void, W_ReleaseLumpNum, int lump)
{
    lump_call.site = CALL_SITE;
    REAL(W_ReleaseLumpNum)(lump);
    lump_call.site = 0;
}

WRAP(void, W_ReleaseLumpName, const char *name)
{
    lump_call.site = CALL_SITE;
    REAL(W_ReleaseLumpName)(name);
    lump_call.site = 0;
}

WRAP(game_file *, W_OpenFile, const char *path)
{
    game_file *file = REAL(W_OpenFile)(path);
    if (file != NULL) {
        TELL_MODE(after_open, (file));
    }
    return file;
}

WRAP(size_t, W_Read, game_file *file, unsigned offset, void *buffer, size_t size)
{
    const wad_read read = {file, offset, buffer, REAL(W_Read)(file, offset, buffer, size),
                           lump_call.site != 0};
    TELL_MODE(after_read, (&read));
    return read.size;
}

WRAP(void *, R_GetColumn, int texture, int column)
{
    if (!column_is_composite(texture, column)) {
        return REAL(R_GetColumn)(texture, column); /* straight from a patch */
    }
    if (texturecomposite[texture] != NULL) {
        TELL_MODE(before_composite, (texturecomposite[texture], CALL_SITE));
        return REAL(R_GetColumn)(texture, column);
    }
    texture_being_built = texture;
    void *pixels = REAL(R_GetColumn)(texture, column);
    texture_being_built = NO_TEXTURE;
    TELL_MODE(after_build, (texturecomposite[texture]));
    return pixels;
}
