/* The options that every command of zonereplay shares, and what they come to. */
#ifndef ZONEKIT_COMMANDS_REQUEST_H
#define ZONEKIT_COMMANDS_REQUEST_H

#include "common/board/options.h"
#include "common/hints/hints.h"
#include "zonereplay/sim/sim.h"

enum { REQUEST_TRACES_MAX = 16, REQUEST_ALLOCATORS_MAX = 2 };

/* Keys of long options: a command's own lie below these. */
enum { KEYS_OF_COMMAND = 0x100, KEYS_OF_REQUEST = 0x6000, KEYS_OF_LIMITS = 0x6800 };

typedef struct request {
    /* Set by the command before parsing. */
    bool pools_optional;
    bool takes_many_traces;
    bool takes_many_allocators;

    /* As typed. */
    const char *traces[REQUEST_TRACES_MAX];
    size_t trace_count;
    sim_allocator allocators[REQUEST_ALLOCATORS_MAX];
    size_t allocator_count;
    board_options board;
    double deadline;
    bool json;

    /* Complete after request_resolve(), for the first trace and allocator. */
    sim_scope scope;
    sim_config config;
    hint_table hints;
    char *default_trace;
} request;

/* Children whose input is a request: with and without POOLS. */
extern const struct argp request_argp;
extern const struct argp request_argp_without_pools;

/* Picks the trace if none was named, and loads the board and the hints. */
bool request_resolve(request *asked, failure *why);

/* The board that `options` describe, with the request's deadline. */
bool request_board(const request *asked, const board_options *options, board *target, failure *why);

void request_free(request *asked);

/* For argp parsers: these exit with a usage error that names `option`. */
uint64_t size_argument(const char *option, const char *text);
uint64_t count_argument(const char *option, const char *text, uint64_t low, uint64_t high);
double seconds_argument(const char *option, const char *text);

#endif
