/* Draws the game's images and tables, and writes them to the file named as the argument. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "art.h"

enum { HUES = 8, LEVELS = COLORS / HUES };

static uint8_t color(unsigned hue, unsigned level)
{
    return (uint8_t)(hue % HUES * LEVELS + level);
}

static pixel shade_of(unsigned index, unsigned shade)
{
    static const uint8_t hues[HUES][3] = {{26, 26, 28}, {30, 14, 10}, {28, 21, 12}, {14, 24, 14},
                                          {12, 18, 30}, {30, 28, 12}, {22, 16, 26}, {12, 26, 26}};
    const unsigned light = (index % LEVELS + 1) * (SHADES + 1 - shade);
    unsigned packed = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        packed |= hues[index / LEVELS][channel] * light / (LEVELS * (SHADES + 1)) << 5 * channel;
    }
    return (pixel)packed;
}

static uint8_t brick_texel(unsigned number, unsigned x, unsigned y)
{
    const unsigned height = 8U << number / HUES % 2;
    const unsigned width = 16U << number / HUES / 2 % 2;
    const unsigned row = y / height;
    const unsigned shifted = (x + row * width / 2) % IMAGE_SIZE;
    if (y % height < 2 || shifted % width < 2) {
        return color(0, 4);
    }
    const uint32_t brick = (number * 64 + row * 8 + shifted / width) * 2654435761U;
    return color(number, 10 + (brick >> 16) % 6);
}

static uint8_t door_texel(unsigned number, unsigned x, unsigned y)
{
    if (x / 4 == 2 && y / 8 == 4) {
        return color(5, 15);
    }
    return color(number * 3 + 4, x % 16 < 2 || y % 30 < 4 ? 6 : 12);
}

/* A lit ball that rests on the floor. */
static uint8_t sprite_texel(unsigned number, unsigned x, unsigned y)
{
    const double radius = number < HUES ? 12 : 16;
    const double across = (x - IMAGE_SIZE / 2.0) / radius;
    const double down = (y - (IMAGE_SIZE - radius)) / radius;
    if (hypot(across, down) >= 1) {
        return TRANSPARENT;
    }
    return color(number, LEVELS - 1 - (unsigned)(7 * hypot(across + 0.4, down + 0.4)));
}

static uint8_t texel(unsigned number, unsigned x, unsigned y)
{
    if (number >= FIRST_SPRITE_IMAGE) {
        return sprite_texel(number - FIRST_SPRITE_IMAGE, x, y);
    }
    if (number >= FIRST_DOOR_IMAGE) {
        return door_texel(number - FIRST_DOOR_IMAGE, x, y);
    }
    return brick_texel(number, x, y);
}

int main(int argc, char **argv)
{
    static art made;
    for (unsigned angle = 0; angle < FULL_TURN; angle++) {
        made.sine[angle] = (fixed)lround(sin(2 * M_PI * angle / FULL_TURN) * FIXED_ONE);
    }
    for (unsigned i = 0; i < SHADES * COLORS; i++) {
        made.colors.shades[i / COLORS][i % COLORS] = shade_of(i % COLORS, i / COLORS);
    }
    for (unsigned number = 0; number < IMAGE_COUNT; number++) {
        for (unsigned i = 0; i < IMAGE_SIZE * IMAGE_SIZE; i++) {
            const unsigned x = i / IMAGE_SIZE;
            const unsigned y = i % IMAGE_SIZE;
            made.images[number].columns[x][y] = texel(number, x, y);
        }
    }
    FILE *const file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) {
        fputs("usage: make_art WRITABLE_FILE\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t written = fwrite(&made, sizeof made, 1, file);
    return fclose(file) == 0 && written == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
