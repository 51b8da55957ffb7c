/* What a replay supposes of the call sites, lumps and symbols of a program. */
#ifndef ZONEKIT_RESULTS_SUPPOSITION_H
#define ZONEKIT_RESULTS_SUPPOSITION_H

#include "common/support/memory.h"

typedef enum supposition_kind {
    SUPPOSE_LEFT_OUT, /* the program does without it */
    SUPPOSE_PLACED,   /* it lies in `memory` */
    SUPPOSE_SHRUNK,   /* it has at most `size` bytes */
    SUPPOSITION_KINDS
} supposition_kind;

/* Its texts are interned. A function's name stands for all of its call sites. */
typedef struct supposition {
    supposition_kind kind;
    const char *name;
    const char *memory; /* the name of a pool, or of the flash */
    uint32_t size;
} supposition;

/* Of two that contradict each other, the later holds. */
typedef ARRAY_OF(supposition) supposition_list;

static inline supposition_list suppositions_copy(const supposition_list *list)
{
    return (supposition_list){g_memdup2(list->items, list->count * sizeof *list->items),
                              list->count, list->count};
}

/* The option that states a supposition of this kind, without its dashes. */
static inline const char *supposition_option(supposition_kind kind)
{
    static const char *const options[SUPPOSITION_KINDS] = {"leave-out", "place", "shrink"};
    return options[kind];
}

#endif
