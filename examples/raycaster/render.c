#include "render.h"

#include <string.h>

#include "art.h"
#include "memory.h"

/* The distance to the screen, in pixels: also the height of a wall one cell away. */
enum { FOCAL_LENGTH = 80, NEAREST = FIXED_ONE / 8 };
enum { CEILING = 0x1884, FLOOR = 0x1d09, WHITE = 0x7fff };

typedef struct hit {
    fixed depth;
    fixed across; /* where on the face, from 0 to FIXED_ONE */
    unsigned image;
    bool side_on;
} hit;

/* The rows that an image covers at some depth, clipped to the screen. */
typedef struct extent {
    int size; /* before clipping */
    int top;
    int bottom;
    fixed first_texel;
    fixed step;
} extent;

static pixel *back_buffer;
static fixed *wall_depths;
static palette *colors;

void render_start(void)
{
    back_buffer = memory_alloc_back_buffer(sizeof(pixel[SCREEN_HEIGHT][SCREEN_WIDTH]));
    wall_depths = memory_alloc(sizeof(fixed[SCREEN_WIDTH]), ZONE_TAG_STATIC, NULL);
    colors = memory_alloc(sizeof *colors, ZONE_TAG_STATIC, NULL);
    memcpy(colors, &rom_art.colors, sizeof *colors);
}

static fixed to_first_line(fixed position, fixed direction, fixed per_cell)
{
    const fixed inside = position & FIXED_FRACTION;
    return fixed_multiply(direction < 0 ? inside : FIXED_ONE - inside, per_cell);
}

/* Steps from grid line to grid line. The map's border stops every ray. */
static hit cast(const level *world, vector from, vector ray)
{
    const vector per_cell = {fixed_reciprocal(ray.x), fixed_reciprocal(ray.y)};
    vector next = {to_first_line(from.x, ray.x, per_cell.x),
                   to_first_line(from.y, ray.y, per_cell.y)};
    int x = from.x >> FIXED_BITS;
    int y = from.y >> FIXED_BITS;
    for (;;) {
        const bool side_on = next.y < next.x;
        const fixed depth = side_on ? next.y : next.x;
        if (side_on) {
            next.y += per_cell.y;
            y += ray.y < 0 ? -1 : 1;
        } else {
            next.x += per_cell.x;
            x += ray.x < 0 ? -1 : 1;
        }
        const cell *const met = &world->map[y][x];
        const unsigned kind = met->kind;
        if (kind < CELL_WALL) {
            continue;
        }
        const fixed along =
            side_on ? from.x + fixed_multiply(depth, ray.x) : from.y + fixed_multiply(depth, ray.y);
        const fixed across =
            (along & FIXED_FRACTION) - (kind == CELL_DOOR ? met->door->opening : 0);
        if (across >= 0) {
            return (hit){depth < NEAREST ? NEAREST : depth, across, met->image, side_on};
        }
    }
}

static extent extent_at(fixed depth)
{
    const int size = FOCAL_LENGTH * FIXED_ONE / depth;
    const fixed step = IMAGE_SIZE * FIXED_ONE / size;
    const int top = (SCREEN_HEIGHT - size) / 2;
    if (top < 0) {
        return (extent){size, 0, SCREEN_HEIGHT, -top * step, step};
    }
    return (extent){size, top, size < SCREEN_HEIGHT ? top + size : SCREEN_HEIGHT, 0, step};
}

static const pixel *shade_at(fixed depth, bool side_on)
{
    const int shade = depth / (3 * FIXED_ONE) + side_on;
    return colors->shades[shade < SHADES ? shade : SHADES - 1];
}

static void fill_column(int x, int top, int bottom, pixel color)
{
    for (int y = top; y < bottom; y++) {
        back_buffer[y * SCREEN_WIDTH + x] = color;
    }
}

static void draw_column(int x, extent rows, const uint8_t *texels, const pixel *shade)
{
    pixel *const column = &back_buffer[x];
    fixed texel = rows.first_texel;
    for (ptrdiff_t y = rows.top; y < rows.bottom; y++, texel += rows.step) {
        const uint8_t index = texels[texel >> FIXED_BITS];
        if (index != TRANSPARENT) {
            column[y * SCREEN_WIDTH] = shade[index];
        }
    }
}

static void draw_walls(const level *world, vector eye, vector facing)
{
    unsigned shown = IMAGE_COUNT;
    const image *texture = NULL;
    for (int x = 0; x < SCREEN_WIDTH; x++) {
        const fixed slope = (x - SCREEN_WIDTH / 2) * (FIXED_ONE / FOCAL_LENGTH);
        const vector ray = {facing.x - fixed_multiply(facing.y, slope),
                            facing.y + fixed_multiply(facing.x, slope)};
        const hit wall = cast(world, eye, ray);
        /* Only art_image() allocates here, so the pointer is good until its next call. */
        if (!texture || wall.image != shown) {
            shown = wall.image;
            texture = art_image(shown);
        }
        const extent rows = extent_at(wall.depth);
        fill_column(x, 0, rows.top, CEILING);
        draw_column(x, rows, texture->columns[wall.across >> (FIXED_BITS - IMAGE_BITS)],
                    shade_at(wall.depth, wall.side_on));
        fill_column(x, rows.bottom, SCREEN_HEIGHT, FLOOR);
        wall_depths[x] = wall.depth;
    }
}

static void draw_sprite(const sprite *thing, vector eye, vector facing)
{
    const fixed depth = thing->depth;
    const vector right = {-facing.y, facing.x};
    const fixed aside = dot(thing->position, right) - dot(eye, right);
    const extent rows = extent_at(depth);
    const int left = (SCREEN_WIDTH - rows.size) / 2 + (aside * rows.size >> FIXED_BITS);
    const image *picture = NULL;
    for (int x = left < 0 ? 0 : left; x < left + rows.size && x < SCREEN_WIDTH; x++) {
        if (depth < wall_depths[x]) {
            picture = picture ? picture : art_image(thing->image);
            draw_column(x, rows, picture->columns[(x - left) * rows.step >> FIXED_BITS],
                        shade_at(depth, false));
        }
    }
}

static void draw_counter(unsigned number)
{
    /* One octal digit for each row of a glyph, three pixels wide, top row first. */
    static const uint16_t glyphs[10] = {075557, 026227, 071747, 071717, 055711,
                                        074717, 074757, 071111, 075757, 075717};
    for (int right = 16; right > 0; right -= 4, number /= 10) {
        for (int bit = 0; bit < 15; bit++) {
            if (glyphs[number % 10] >> bit & 1) {
                back_buffer[(6 - bit / 3) * SCREEN_WIDTH + right - bit % 3] = WHITE;
            }
        }
    }
}

const pixel *render_frame(const level *world, unsigned frame)
{
    const vector eye = world->player;
    const vector facing = world->facing;
    draw_walls(world, eye, facing);
    for (const sprite *each = world->sprites; each && each->depth > NEAREST; each = each->next) {
        draw_sprite(each, eye, facing);
    }
    draw_counter(frame);
    return back_buffer;
}
