/* From kinds of block to a table of hints. */
#ifndef ZONEKIT_ANALYSIS_RECIPE_H
#define ZONEKIT_ANALYSIS_RECIPE_H

#include "common/hints/hints.h"
#include "zonereplay/analysis/kinds.h"

enum {
    HINT_ROUNDS = 1,  /* blocks whose tag is freed and used again, as a level's is */
    HINT_LASTING = 2, /* other pinned blocks */
    HINT_BRIEF = 4    /* blocks that spend most of their time as cache */
};

/* What a profile cannot settle, and replays must. */
typedef struct recipe {
    unsigned hinted;      /* HINT_ bits; the policy places the rest */
    double cache_stretch; /* bytes that cache needs for each that it uses */
    /* If not 0, a power of two. Plain requests from it up are then hinted by ranges of size, and
     * smaller ones not at all, so that they keep zone_alloc()'s quick path. */
    uint32_t least_size;
} recipe;

typedef struct ingredients {
    const profile *seen;
    kind_list list;
    double *pinned_rivals; /* by kind */
    uint64_t fast_bytes;   /* of the fastest tier */
} ingredients;

ingredients ingredients_of(const profile *seen, const board *target);
void ingredients_free(ingredients *from);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ingredients, ingredients_free)

/* In the order that zone_config wants. To be freed. */
noted_hint *recipe_hints(const ingredients *from, const recipe *how, size_t *count);

#endif
