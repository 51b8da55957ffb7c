#include "common/results/gaps.h"

const char *const gap_words[GAPS] = {"freed-blocks", "lost-records", "earlier-blocks",
                                     "free-times",   "capabilities", "resizes",
                                     "addresses",    "rare-calls"};

const gap_wording gap_wordings[GAPS] = {
    [GAP_FREED_BLOCKS] = {"every block that was freed, as it is of HEAP_TRACE_LEAKS",
                          "the need is too low; trace with HEAP_TRACE_ALL"},
    [GAP_LOST_RECORDS] = {"records that the trace buffer or the console lost",
                          "their blocks are left out, so the need is too low"},
    [GAP_EARLIER_BLOCKS] = {"blocks from before tracing began",
                            "the program needs room for those besides"},
    [GAP_FREE_TIMES] =
        {"the time of each free",
         "a block lives until its bytes are used again, so the need may be too high"},
    [GAP_CAPABILITIES] =
        {"the capabilities that were asked for",
         "blocks of internal RAM require the first pool, so its need may be too high"},
    [GAP_RESIZES] =
        {"the difference between realloc(), and free() with malloc()",
         "a free before a larger allocation counts as realloc(), so the need may be too high"},
    [GAP_ADDRESSES] = {"addresses, and so which of several like blocks a free ends",
                       "the latest goes first, which may shift fragmentation either way"},
    [GAP_RARE_CALLS] = {"any call of memalign() or pvalloc(), and any free by realloc(block, 0)",
                        "with the first two the need is too low, and with the last too high"}};
