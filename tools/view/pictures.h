/* The outputs that are made from footage once the replay has ended. Where there are several films,
 * they are of one trace and board, and the first is the one that the user asked for. */
#ifndef ZONEKIT_VIEW_PICTURES_H
#define ZONEKIT_VIEW_PICTURES_H

#include "view/footage.h"
#include "view/gnuplot.h"

/* Each pool's use and fragmentation, and the stall, against time. */
bool draw_timeline(FILE *target, picture_format format, const footage *film, failure *why);

/* Address against time, with a row for each pool and a column for each film. */
bool draw_heap_map(FILE *target, picture_format format, const footage *films, size_t count,
                   colouring colours, failure *why);

/* One HTML page that needs no other file. The results must have their objects. */
void write_page(FILE *target, const footage *films, size_t count);

/* The pinned blocks by call site and name, in the format of Valgrind's Massif. */
void write_massif(FILE *target, const footage *film);

#endif
