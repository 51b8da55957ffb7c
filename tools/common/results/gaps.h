/* What a log of another tool cannot tell of a program's history. A set of gaps has bit `gap` for
 * each. The order is that of the bits in a trace's header. */
#ifndef ZONEKIT_RESULTS_GAPS_H
#define ZONEKIT_RESULTS_GAPS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum history_gap {
    GAP_FREED_BLOCKS,
    GAP_LOST_RECORDS,
    GAP_EARLIER_BLOCKS,
    GAP_FREE_TIMES,
    GAP_CAPABILITIES,
    GAP_RESIZES,
    GAP_ADDRESSES,
    GAP_RARE_CALLS,
    GAPS
} history_gap;

enum {
    /* A replay that succeeds decides nothing. */
    GAPS_THAT_HIDE_BLOCKS = 1 << GAP_FREED_BLOCKS | 1 << GAP_LOST_RECORDS,
    /* A replay that fails may have asked for more than the program did. */
    GAPS_THAT_OVERSTATE = 1 << GAP_FREE_TIMES | 1 << GAP_CAPABILITIES | 1 << GAP_RESIZES
};

/* As the text form and JSON name them. */
extern const char *const gap_words[GAPS];

/* What is missing, and then what stands in for it and which way that errs. */
typedef struct gap_wording {
    const char *missing, *effect;
} gap_wording;
extern const gap_wording gap_wordings[GAPS];

static inline bool has_gap(uint32_t gaps, history_gap gap)
{
    return (gaps >> gap & 1) != 0;
}

#endif
