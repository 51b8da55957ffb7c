#include "game.h"

#include "memory.h"
#include "render.h"

enum { LEVELS = 4, FRAMES_PER_MOVE = 4 };

/* One image a frame: moving more would outlast the vertical blank. */
enum { UPKEEP_BYTES = 5 * 1024 };

/* The demo's way to the exit: F is a cell forward, L and R an eighth of a turn. */
static unsigned demo_buttons(unsigned level_frame)
{
    static const char route[] = "FFFFFFFRRFFFFFFRRFFFLLLLFFFFFRRFF";
    const char move = route[level_frame / FRAMES_PER_MOVE];
    return move == 'L' ? BUTTON_LEFT : move == 'R' ? BUTTON_RIGHT : BUTTON_FORWARD;
}

static unsigned next_buttons(unsigned level_frame)
{
    static bool has_player;
    const unsigned pressed = platform_buttons();
    has_player = has_player || pressed;
    return has_player ? pressed : demo_buttons(level_frame);
}

void game_play(void)
{
    unsigned frame = 0;
    render_start();
    for (unsigned number = 0; number < LEVELS; number++) {
        level *const world = level_load(number);
        const unsigned first_frame = frame;
        while (level_advance(world, next_buttons(frame - first_frame))) {
            const pixel *const picture = render_frame(world, frame++);
            platform_wait_for_vertical_blank();
            /* Nothing points into cache now, so the heap may move it. */
            zone_upkeep(heap, UPKEEP_BYTES);
            platform_show(picture);
        }
    }
}
