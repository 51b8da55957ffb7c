/* The options that every command of zonereplay shares, and the simulation that they describe. */
#ifndef ZONEKIT_COMMANDS_REQUEST_H
#define ZONEKIT_COMMANDS_REQUEST_H

#include "common/board/options.h"
#include "common/hints/hints.h"
#include "zonereplay/commands/variant.h"

enum { REQUEST_TRACES_MAX = 16, REQUEST_ALLOCATORS_MAX = 2 };

typedef struct request {
    /* Set by the command before parsing. */
    bool pools_optional;
    bool takes_many_traces;
    bool takes_many_allocators;
    bool takes_many_budgets; /* it has its own options for POOLS */

    /* As typed. */
    const char *traces[REQUEST_TRACES_MAX];
    size_t trace_count;
    sim_allocator allocators[REQUEST_ALLOCATORS_MAX];
    size_t allocator_count;
    board_options board;
    variant_options variant;
    uint64_t repeats;
    double deadline;
    bool json;

    /* Complete after request_resolve(), for the first trace and allocator. */
    sim_scope scope;
    sim_config config;
    hint_table hints;
} request;

/* --policy, for a command that takes no other part of a request too. */
option_spec policy_option(sim_policy *policy);

/* The only trace in the working folder, or the shipped one if it has none. Interned. */
const char *find_default_trace(failure *why);

/* Refuses a pipe or a mistyped command, and protects the file from being overwritten. */
bool check_trace(const char *path, failure *why);

void add_request_options(command_line *line, request *asked);

/* Picks the trace if none was named, and loads the board and the hints. */
bool request_resolve(request *asked, failure *why);

/* The board that `options` describe, with the request's deadline. Call request_resolve() first. */
bool request_board(const request *asked, const board_options *options, board *target, failure *why);

void request_free(request *asked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_free)

#endif
