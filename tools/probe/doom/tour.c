/* The tour's route: from the title page through each map in turn. */
#include <stdlib.h>
#include <string.h>

#include "probe/channel.h"
#include "probe/doom/attempt.h"
#include "probe/doom/map.h"
#include "probe/doom/scenario.h"
#include "probe/doom/visit.h"
#include "probe/memory.h"

enum { EPISODE_MAPS = 9, COMMERCIAL_MAPS = 32, GAME_MAPS_MAX = 36, TITLE_TICS = 8 };

static struct {
    map *maps;
    size_t count;
    size_t begun;
    size_t visited;
} route;

static size_t list_game_maps(map maps[GAME_MAPS_MAX])
{
    const int episodes = gamemode == GAME_RETAIL ? 4 : gamemode == GAME_REGISTERED ? 3 : 1;
    const int numbers = gamemode == GAME_COMMERCIAL ? COMMERCIAL_MAPS : EPISODE_MAPS;
    size_t count = 0;
    for (int episode = 1; episode <= episodes; episode++) {
        for (int number = 1; number <= numbers; number++) {
            maps[count] = map_numbered(episode, number);
            count += W_CheckNumForName(maps[count].name) >= 0;
        }
    }
    return count;
}

static void add_to_route(const map *stop)
{
    route.maps = probe_reallocate(route.maps, route.count + 1, sizeof *route.maps);
    route.maps[route.count++] = *stop;
}

static void plan_route(void)
{
    map maps[GAME_MAPS_MAX];
    const size_t count = list_game_maps(maps);
    if (count == 0) {
        probe_abort("this game has no maps");
    }
    const char *chosen = engine_argument("-maps", NULL);
    for (size_t i = 0; chosen == NULL && i < count; i++) {
        add_to_route(&maps[i]);
    }
    while (chosen != NULL && *chosen != '\0') {
        const size_t length = strcspn(chosen, ",");
        size_t i = 0;
        while (strlen(maps[i].name) != length || strncasecmp(maps[i].name, chosen, length) != 0) {
            if (++i == count) {
                probe_abort("this game has no map %.*s; its maps run from %s to %s", (int)length,
                            chosen, maps[0].name, maps[count - 1].name);
            }
        }
        add_to_route(&maps[i]);
        chosen += length + (chosen[length] == ',');
    }
}

/* If the game is about to load its next map anyway, this only changes which map that is. */
static void enter(const map *next)
{
    if (gameaction == GAME_ACTION_WORLD_DONE && gameepisode == next->episode) {
        wminfo.next_map = next->number - 1;
    } else {
        const int skill = (int)strtol(engine_argument("-tour", ""), NULL, 10);
        G_DeferedInitNew(skill - 1, next->episode, next->number);
    }
    visit_begin();
}

static bool start_tic(void)
{
    if (gametic == 0) {
        plan_route();
    }
    if (gametic < TITLE_TICS || (gametic > TITLE_TICS && visit_continue())) {
        return true;
    }
    while (route.begun < route.count) {
        const map *next = &route.maps[route.begun++];
        if (attempt_map(next->name)) {
            route.visited++;
            enter(next);
            return true;
        }
    }
    if (route.visited == 0) {
        probe_abort("none of the maps can be played");
    }
    return false;
}

/* The tour ends between two tics, before the game can load another map. */
static bool is_over(void)
{
    return false;
}

static double progress(void)
{
    return route.begun == 0 ? 0
                            : ((double)route.begun - 1 + visit_progress()) / (double)route.count;
}

const scenario tour_scenario = {start_tic, is_over, progress};
