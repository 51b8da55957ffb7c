/* A long table of whole numbers as JSON text: an array for each column, of the steps from one row
 * to the next. Those compress well, and a tree of values would take ten times the memory. */
#ifndef ZONEKIT_PAGE_COLUMNS_H
#define ZONEKIT_PAGE_COLUMNS_H

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { COLUMNS_MAX = 24 };

typedef struct named_value {
    const char *name;
    int64_t value;
} named_value;

/* Starts zeroed. */
typedef struct columns {
    size_t rows;
    size_t count;
    named_value latest[COLUMNS_MAX];
    GString *steps[COLUMNS_MAX];
} columns;

/* Every row must have the same names in the same order. */
void columns_add(columns *table, const named_value *row, size_t count);
#define COLUMNS_ADD(table, ...)                                                                    \
    columns_add(table, (named_value[]){__VA_ARGS__},                                               \
                sizeof(named_value[]){__VA_ARGS__} / sizeof(named_value))

/* As {"rows": N, "steps": {NAME: [...]}}. */
void columns_write(const columns *table, FILE *target);
void columns_free(columns *table);

static inline int64_t in_microseconds(double seconds)
{
    return llround(1e6 * seconds);
}

#endif
