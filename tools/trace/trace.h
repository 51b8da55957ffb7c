/* Streams events to and from .ztrace files. docs/trace-format.md gives the bytes. */
#ifndef ZONEKIT_TRACE_TRACE_H
#define ZONEKIT_TRACE_TRACE_H

#include <stddef.h>
#include <stdio.h>

#include "common/support/error.h"
#include "trace/event.h"

enum {
    TRACE_VERSION = 2,
    TRACE_FLAGS = 6,
    TRACE_POINTER_SIZE_MAX = 8,
    TRACE_TEXT_MAX = 255,
    TRACE_ALL_TEXT_MAX = 16 << 20,
    TRACE_NAMES_MAX = 1 << 18,
    TRACE_ID_MAX = 1 << 18,
    TRACE_SIZE_MAX = INT32_MAX,
    TRACE_FRAMES_MAX = 100000000,
    TRACE_CYCLE_MAX = 64,
    TRACE_REPEATS_MAX = 1 << 20,
    TRACE_WEIGHT_MAX = 1 << 24,
    TRACE_TOUCH_GRAINS_MAX = 1024, /* the recorder's largest window */
    TRACE_STEPS_MAX = 4096,
    TRACE_ALL_STEPS_MAX = 1 << 20,
    TRACE_NESTED_STEPS_MAX = 1 << 16,
    TRACE_REBUILD_DEPTH_MAX = 8
};

#define TRACE_BUNDLED_ENGINE "Chocolate Doom"

typedef struct trace_header {
    uint8_t pointer_size; /* of the recorded program, in bytes; 0 if unknown */
    union {
        struct {
            bool has_accesses; /* false: the cost of slow tiers is unknown */
            bool incomplete;   /* the recording lost its end: never report it as simply fitting */
            bool doom_policy;  /* it asked for zone_doom_policy; see also trace_is_doom() */
            bool never_move;   /* as in zone_config */
            bool has_lines;    /* false: the cost of memory behind a cache is only a range */
            bool malloc_only;  /* the blocks are malloc()'s, and frames need not be a game's */
        };
        bool flags[TRACE_FLAGS]; /* the same: the order of their bits, and of their words in text */
    };
    uint32_t frame_calls;                 /* if frames are made up, the calls in each; else 0 */
    uint32_t gaps;                        /* a set of history_gap */
    char program[TRACE_TEXT_MAX + 1];     /* what was recorded */
    char description[TRACE_TEXT_MAX + 1]; /* such as "doom1.wad, attract" */
} trace_header;

typedef struct trace_writer trace_writer;

/* The writer refuses invalid events, and folds repeated uses itself. */
trace_writer *trace_writer_open(FILE *file, const trace_header *header, failure *why);
bool trace_write(trace_writer *writer, const trace_event *event, failure *why);
/* Gives each distinct text a name id, and writes its TRACE_NAME when it first appears. NULL and ""
 * get 0. Of an overlong text, such as a path, the end is kept. */
bool trace_write_name(trace_writer *writer, const char *text, uint32_t *id, failure *why);
/* Writes the end mark, without which a trace counts as cut short. */
bool trace_writer_finish(trace_writer *writer, failure *why);
void trace_writer_free(trace_writer *writer);

/* Validated events, which last until the next read; a name's text, until the reader is freed. */
typedef struct trace_batch {
    const trace_event *events;
    size_t count;      /* 0 at the end of the trace */
    uint32_t id_limit; /* every block and object id so far is below this */
} trace_batch;

typedef struct trace_reader trace_reader;

trace_reader *trace_reader_open(const char *path, failure *why);
/* Reads from `file`, which it will close, also on failure. Causes start with `label`. */
trace_reader *trace_reader_adopt(FILE *file, const char *label, failure *why);
const trace_header *trace_reader_header(const trace_reader *reader);
/* Leaves events out of later batches, which is much faster: TRACE_TOUCH, or TRACE_ACCESS too. */
typedef enum trace_detail {
    TRACE_ONLY_CALLS,
    TRACE_WITH_ACCESSES,
    TRACE_WITH_TOUCHES
} trace_detail;
void trace_reader_limit(trace_reader *reader, trace_detail detail);
bool trace_read(trace_reader *reader, trace_batch *batch, failure *why);
/* Gives `take` each remaining event, until either fails. */
typedef bool event_taker(void *context, const trace_event *event, failure *why);
bool trace_read_all(trace_reader *reader, event_taker *take, void *context, failure *why);
/* The text of a name read so far, valid until the reader is freed; "" for 0. */
const char *trace_reader_name(const trace_reader *reader, uint32_t id);
void trace_reader_free(trace_reader *reader);

/* Whether the program ran under zone_doom_policy, or would on the drop-in. Reads no further than
 * the first frame. docs/replay.md has the rules. */
bool trace_is_doom(const char *path, bool *is_doom, failure *why);

#endif
