#include "level.h"

#include "art.h"
#include "memory.h"

enum {
    STRIDE = FIXED_ONE / 4,
    TURN = FULL_TURN / 32,
    DOOR_SPEED = FIXED_ONE / 8,
    DOOR_REACH = 3 * FIXED_ONE,
    PICK_UP_REACH = FIXED_ONE / 2
};

/* # wall, D door, o sprite, @ start, X exit. Each level gives it other images. */
static const char *const layout[MAP_SIZE] = {
    "############", //
    "#..o#..o...#", //
    "#@..D.o....#", //
    "#...#..#.o.#", //
    "##D####....#", //
    "#....o#o.#.#", //
    "#.#...##D###", //
    "#.o.#.#...o#", //
    "#...#.D..o.#", //
    "#.#.#o#.#..#", //
    "#o....#..oX#", //
    "############",
};

static void *level_alloc(size_t size)
{
    return memory_alloc(size, ZONE_TAG_LEVEL, NULL);
}

static cell make_cell(level *world, char symbol, vector centre, unsigned variety)
{
    switch (symbol) {
    case '#':
        return (cell){.kind = CELL_WALL, .image = (uint8_t)(variety % WALL_IMAGES)};
    case 'D': {
        door *const made = level_alloc(sizeof *made);
        *made = (door){.next = world->doors, .position = centre};
        world->doors = made;
        return (cell){CELL_DOOR, (uint8_t)(FIRST_DOOR_IMAGE + variety % DOOR_IMAGES), made};
    }
    case 'o': {
        sprite *const made = level_alloc(sizeof *made);
        *made = (sprite){world->sprites, centre, 0, FIRST_SPRITE_IMAGE + variety % SPRITE_IMAGES};
        world->sprites = made;
        break;
    }
    case '@':
        world->player = centre;
        break;
    default:
        break;
    }
    return (cell){.kind = symbol == 'X' ? CELL_EXIT : CELL_FLOOR};
}

level *level_load(unsigned number)
{
    zone_free_tags(heap, ZONE_TAG_LEVEL, ZONE_TAG_LEVEL);
    level *const world = level_alloc(sizeof *world);
    world->doors = NULL;
    world->sprites = NULL;
    world->angle = 0;
    unsigned variety = number * 53;
    for (int y = 0; y < MAP_SIZE; y++) {
        for (int x = 0; x < MAP_SIZE; x++) {
            const vector centre = {x * FIXED_ONE + FIXED_ONE / 2, y * FIXED_ONE + FIXED_ONE / 2};
            world->map[y][x] = make_cell(world, layout[y][x], centre, variety);
            variety += 7;
        }
    }
    return world;
}

static const cell *cell_at(const level *world, vector position)
{
    return &world->map[position.y >> FIXED_BITS][position.x >> FIXED_BITS];
}

static bool is_within(fixed reach, vector a, vector b)
{
    return fixed_abs(a.x - b.x) + fixed_abs(a.y - b.y) < reach;
}

static void move_player(level *world, unsigned buttons)
{
    world->angle += buttons & BUTTON_RIGHT ? TURN : 0;
    world->angle -= buttons & BUTTON_LEFT ? TURN : 0;
    world->facing = (vector){rom_art.sine[(world->angle + FULL_TURN / 4) % FULL_TURN],
                             rom_art.sine[world->angle % FULL_TURN]};
    const vector ahead = {world->player.x + fixed_multiply(world->facing.x, STRIDE),
                          world->player.y + fixed_multiply(world->facing.y, STRIDE)};
    const cell *const target = cell_at(world, ahead);
    const bool blocked =
        target->door ? target->door->opening < FIXED_ONE : target->kind == CELL_WALL;
    if (buttons & BUTTON_FORWARD && !blocked) {
        world->player = ahead;
    }
}

static void move_doors(const level *world)
{
    for (door *each = world->doors; each; each = each->next) {
        if (is_within(DOOR_REACH, each->position, world->player)) {
            each->opening += each->opening < FIXED_ONE ? DOOR_SPEED : 0;
        } else {
            each->opening -= each->opening > 0 ? DOOR_SPEED : 0;
        }
    }
}

static void insert_by_depth(sprite **list, sprite *added)
{
    while (*list && (*list)->depth > added->depth) {
        list = &(*list)->next;
    }
    added->next = *list;
    *list = added;
}

/* Frees the sprites that the player touches, and sorts the others for drawing. */
static void move_sprites(level *world)
{
    sprite *unsorted = world->sprites;
    world->sprites = NULL;
    while (unsorted) {
        sprite *const each = unsorted;
        unsorted = each->next;
        if (is_within(PICK_UP_REACH, each->position, world->player)) {
            zone_free(heap, each);
        } else {
            each->depth = dot(each->position, world->facing) - dot(world->player, world->facing);
            insert_by_depth(&world->sprites, each);
        }
    }
}

bool level_advance(level *world, unsigned buttons)
{
    move_player(world, buttons);
    move_doors(world);
    move_sprites(world);
    return cell_at(world, world->player)->kind != CELL_EXIT;
}
