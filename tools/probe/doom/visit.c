#include "probe/doom/visit.h"

#include <stddef.h>
#include <sys/statvfs.h>

#include "doom/engine/symbols.h"
#include "probe/channel.h"
#include "probe/doom/keyboard.h"
#include "probe/wrap.h"

enum { KEY_TAB = 9, KEY_ENTER = 13, KEY_ESCAPE = 27, KEY_HELP = 0xbb, KEY_SAVE, KEY_LOAD };
enum { SUBSECTOR_STRIDE = 8, DIRECTIONS = 8, PLAYER_HEIGHT = 56 * GAME_UNIT, SAVE_SLOT = 0 };
enum { TICS_PER_KEY = 4, TICS_PER_SCREEN = 16, FINALE_TEXT_TICS = 64, EXIT_TICS_MAX = 320 };
enum { FINALE_SHOWS_TEXT = 0 };

/* Does its work for the given tic, counted from its own start. False if it has none left. */
typedef bool stage(int tic);

static struct {
    bool started;
    size_t stage;
    int tic;
    int subsector;
} visit;

/* Monsters see the player and attack, but do no harm. */
WRAP(void, P_DamageMobj, game_object *target, void *inflictor, void *source, int damage)
{
    if (!visit.started || target->player == NULL) {
        REAL(P_DamageMobj)(target, inflictor, source, damage);
    }
}

static int32_t sign_of(int64_t value)
{
    return (value > 0) - (value < 0);
}

/* The mean of the corners. That of a subsector with one wall lies on the wall, so it is moved a
 * little to the front of the first, which is to its right. */
static game_vertex middle_of(const game_subsector *subsector)
{
    const game_seg *walls = &segs[(uint16_t)subsector->first_seg];
    int64_t x = 0;
    int64_t y = 0;
    for (int i = 0; i < subsector->seg_count; i++) {
        x += (int64_t)walls[i].from->x + walls[i].to->x;
        y += (int64_t)walls[i].from->y + walls[i].to->y;
    }
    const int corners = 2 * subsector->seg_count;
    return (game_vertex){
        (int32_t)(x / corners) + 2 * GAME_UNIT * sign_of((int64_t)walls->to->y - walls->from->y),
        (int32_t)(y / corners) - 2 * GAME_UNIT * sign_of((int64_t)walls->to->x - walls->from->x)};
}

static bool has_standing_room(const game_subsector *subsector)
{
    return subsector->seg_count > 0 &&
           (int64_t)subsector->sector->ceiling - subsector->sector->floor >= PLAYER_HEIGHT;
}

static void stand_at(game_object *body, game_vertex place)
{
    P_UnsetThingPosition(body);
    body->x = place.x;
    body->y = place.y;
    P_SetThingPosition(body);
    body->z = body->floor = body->subsector->sector->floor;
    body->ceiling = body->subsector->sector->ceiling;
}

static bool look_around(int tic)
{
    game_object *body = players[0].body;
    if (body->player != &players[0]) {
        probe_abort("this engine's map objects are not laid out as doomgeneric's");
    }
    const int direction = tic % DIRECTIONS;
    if (direction == 0) {
        while (visit.subsector < numsubsectors &&
               !has_standing_room(&subsectors[visit.subsector])) {
            visit.subsector++;
        }
        if (visit.subsector >= numsubsectors) {
            return false;
        }
        stand_at(body, middle_of(&subsectors[visit.subsector]));
        visit.subsector += SUBSECTOR_STRIDE - visit.subsector % SUBSECTOR_STRIDE;
    }
    body->angle = (uint32_t)direction * (UINT32_MAX / DIRECTIONS + 1);
    return true;
}

static bool show_automap_and_menus(int tic)
{
    static const int keys[] = {KEY_TAB,    KEY_TAB,  KEY_ESCAPE, KEY_ENTER, KEY_ESCAPE, KEY_HELP,
                               KEY_ESCAPE, KEY_SAVE, KEY_ESCAPE, KEY_LOAD,  KEY_ESCAPE};
    const size_t index = (size_t)(tic / TICS_PER_KEY);
    if (index == sizeof keys / sizeof *keys) {
        return false;
    }
    if (tic % TICS_PER_KEY < 2) {
        keyboard_queue(keys[index], tic % TICS_PER_KEY == 0);
    }
    return true;
}

static bool save_game(int tic)
{
    if (tic == 0) {
        vanilla_savegame_limit = false; /* a limit of DOS's buffer, which these engines lack */
        G_SaveGame(SAVE_SLOT, "TOUR");
    }
    return tic < TICS_PER_KEY;
}

static bool load_game(int tic)
{
    if (tic == 0) {
        /* The engine would blame a half-written file on the map. */
        struct statvfs disk;
        if (statvfs(".", &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail == 0) {
            probe_abort("no space left in TMPDIR for the tour's saved game");
        }
        G_LoadGame(P_SaveGameFile(SAVE_SLOT));
    }
    return tic < TICS_PER_KEY;
}

/* Presses "use" through the intermission and any finale. An episode's finale never ends. */
static bool leave(int tic)
{
    if (tic == 0 && gamestate == GAME_IN_LEVEL) {
        G_ExitLevel();
    }
    if (gameaction == GAME_ACTION_WORLD_DONE || tic == EXIT_TICS_MAX) {
        keyboard_queue(key_use, false);
        return false;
    }
    if (tic > 0 && tic % TICS_PER_SCREEN < 2) {
        keyboard_queue(key_use, tic % TICS_PER_SCREEN == 0);
    }
    if (gamestate == GAME_IN_FINALE && finalestage == FINALE_SHOWS_TEXT &&
        finalecount == FINALE_TEXT_TICS) {
        finalecount = INT16_MAX; /* an episode's text heeds no key, and would take a minute */
    }
    return true;
}

static stage *const stages[] = {look_around, show_automap_and_menus, save_game, load_game, leave};
enum { STAGES = sizeof stages / sizeof *stages };

void visit_begin(void)
{
    visit.started = true;
    visit.stage = 0;
    visit.tic = 0;
    visit.subsector = 0;
}

bool visit_continue(void)
{
    if (gamestate != GAME_IN_LEVEL && stages[visit.stage] != leave) {
        visit.stage = STAGES - 1; /* the map has ended by itself */
        visit.tic = 0;
    }
    while (!stages[visit.stage](visit.tic++)) {
        visit.tic = 0;
        if (++visit.stage == STAGES) {
            return false;
        }
    }
    return true;
}

double visit_progress(void)
{
    if (visit.subsector == 0) {
        return 0;
    }
    return visit.subsector < numsubsectors ? (double)visit.subsector / numsubsectors : 1;
}
