/* Allocation that never returns NULL: running out of memory ends the program with a message and
 * EXIT_BAD_INPUT, after the usual clean-up. Release everything with free() or g_autofree. */
#ifndef ZONEKIT_SUPPORT_MEMORY_H
#define ZONEKIT_SUPPORT_MEMORY_H

#include <glib.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* -1, 0 or 1, as qsort() wants it for a rising order. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Zeroed room for `count` items. */
void *allocate(size_t count, size_t item_size) __attribute__((returns_nonnull, malloc));
void *reallocate(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* For the results of other libraries: returns `pointer` unless it is NULL. */
void *must_have(void *pointer) __attribute__((returns_nonnull));

/* Returns `items` with room for at least `needed`, doubling as it goes. New room is zeroed. */
void *grow(void *items, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

/* A growable array, empty when zeroed; free(array.items) releases it. The macros take its address
 * and evaluate it more than once. */
#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define ARRAY_RESERVE(array, needed)                                                               \
    ((void)((needed) > (array)->capacity &&                                                        \
            ((array)->items = grow((array)->items, &(array)->capacity, (needed),                   \
                                   sizeof(__typeof__(*(array)->items))))))

/* ARRAY_PUSH(&array, value) appends a value. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),     \
     (void)(array)->count++)

#define ARRAY_LAST(array) (&(array)->items[(array)->count - 1])

#define ARRAY_SORT(array, order)                                                                   \
    ((array)->count > 1                                                                            \
         ? qsort((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), order)       \
         : (void)0)

/* Raises the count to at least `needed`, for tables indexed by id. Items never used are zero. */
#define ARRAY_EXTEND(array, needed)                                                                \
    (ARRAY_RESERVE(array, needed),                                                                 \
     (void)((array)->count = (needed) > (array)->count ? (needed) : (array)->count))

#endif
