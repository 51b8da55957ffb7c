/* Builds a gnuplot script of several panels, laid out in pixels from the top left, and runs it. */
#ifndef ZONEKIT_VIEW_GNUPLOT_H
#define ZONEKIT_VIEW_GNUPLOT_H

#include <stdio.h>

#include "common/support/error.h"
#include "zonereplay/view/palette.h"

typedef enum picture_format { PICTURE_PNG, PICTURE_SVG } picture_format;

typedef struct gnuplot {
    FILE *script; /* users' text may reach it only through the functions below */
    picture_format format;
    int height;
} gnuplot;

typedef struct box {
    int left;
    int top;
    int right;
    int bottom;
} box;

typedef enum text_style { TEXT_TITLE, TEXT_HEADING, TEXT_PLAIN, TEXT_NOTE, TEXT_ALARM } text_style;

/* The width of every picture, the edges of its panels, and where they may start below its title. */
enum { PICTURE_WIDTH = 1400, PICTURE_LEFT = 90, PICTURE_RIGHT = 1330, PICTURE_BODY = 96 };
enum { TITLE_Y = 32, SUBTITLE_Y = 64 };

/* Goes by the extension. */
bool picture_format_of(const char *path, picture_format *format, failure *why);

bool gnuplot_begin(gnuplot *plot, picture_format format, int height, failure *why);

/* Runs the script, copies the picture to `target`, and releases the script. */
bool gnuplot_finish(gnuplot *plot, FILE *target, failure *why);

void gnuplot_command(const gnuplot *plot, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Places the next `plot` command. */
void gnuplot_panel(const gnuplot *plot, box area);

/* Forgets the labels, lines and swatches that the last `plot` command drew. */
void gnuplot_end_panel(const gnuplot *plot);

/* The rest are drawn by the next `plot` command. Text is cut short at `right`. */
void gnuplot_text(const gnuplot *plot, int left, int right, int y, text_style style,
                  const char *text);
void gnuplot_titles(const gnuplot *plot, const char *title, const char *subtitle, bool alarm);
void gnuplot_upright(const gnuplot *plot, int x, int top, int bottom, uint32_t rgb, double width);
void gnuplot_box(const gnuplot *plot, box area, uint32_t rgb, uint32_t edge_rgb);

/* Sets a row of squares, or of short lines, that ends at `right`, and returns where it starts. */
int gnuplot_legend(const gnuplot *plot, int right, int y, palette colours, bool lines);

/* At most about `most` marks at round numbers of K or M, on an axis that counts bytes. */
void gnuplot_byte_tics(const gnuplot *plot, const char *axis, double low, double high, int most);

/* An estimate, as only gnuplot knows the font. */
int text_width(text_style style, const char *text);

/* The least of 1, 2 and 5 times a power of ten that is at least `value`; 1 for 0. */
double round_up_nicely(double value);

#endif
