/* zonetrace run */
#include <inttypes.h>
#include <stdlib.h>

#include "common/board/options.h"
#include "common/hints/hints.h"
#include "common/report/report.h"
#include "common/support/command.h"
#include "zonetrace/collect/live.h"
#include "zonetrace/commands/commands.h"

enum { SMALLEST_ENGINE_POOL = 64 };

static const char *const allocator_names[] = {
    [WIRE_ZONE] = "zone", [WIRE_CLASSIC] = "classic", [WIRE_ENGINE] = "engine"};

typedef struct run_options {
    game play;
    board_options board;
    size_t allocator;
    const char *hints;
    uint64_t upkeep_bytes;
    bool json;
    bool no_accesses;
    bool no_reference;
} run_options;

enum {
    KEY_ALLOCATOR = 'a',
    KEY_HINTS = 0x100,
    KEY_UPKEEP,
    KEY_JSON,
    KEY_NO_ACCESSES,
    KEY_NO_REFERENCE
};

static const struct argp_option option_list[] = {
    {"allocator", KEY_ALLOCATOR, "NAME", 0,
     "zone (the default), classic, or engine: the engine's own z_zone.c, on one pool", 0},
    {"hints", KEY_HINTS, "FILE", 0, "Placement hints for zone, from zonereplay tune", 0},
    {"upkeep", KEY_UPKEEP, "SIZE", 0, "Bytes that zone may move after each frame; 0 for none", 0},
    {"json", KEY_JSON, NULL, 0, "Print one JSON object", 0},
    {"no-accesses", KEY_NO_ACCESSES, NULL, 0, "Do not count memory accesses, which is faster", 0},
    {"no-reference", KEY_NO_REFERENCE, NULL, 0,
     "Do not compare the game with a second run on the engine's own roomy zone", 0},
    {0}};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp's signature */
static error_t parse_option(int key, char *text, struct argp_state *state)
{
    run_options *options = state->input;
    failure why;
    bool valid = true;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->board;
        state->child_inputs[1] = &options->play;
        break;
    case KEY_ALLOCATOR:
        valid = choose_word("allocator", text, allocator_names, COUNT_OF(allocator_names),
                            &options->allocator, &why);
        break;
    case KEY_HINTS:
        options->hints = text;
        break;
    case KEY_UPKEEP:
        valid = parse_size(text, INT32_MAX, &options->upkeep_bytes, &why);
        break;
    case KEY_JSON:
        options->json = true;
        break;
    case KEY_NO_ACCESSES:
        options->no_accesses = true;
        break;
    case KEY_NO_REFERENCE:
        options->no_reference = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    if (!valid) {
        exit_with_failure(&why);
    }
    return 0;
}

static const struct argp_child children[] = {
    {&board_argp, 0, "Pools:", 1}, {&game_argp, 0, "What to play:", 2}, {0}};

static const struct argp parser = {
    .options = option_list,
    .parser = parse_option,
    .args_doc = "WAD",
    .doc =
        "Play DOOM on the given pools with a real allocator, and report what happens, as a replay "
        "does.\vExit status: 0 if the game fits and plays as on a roomy zone, 1 if not, 2 for bad "
        "usage or input.",
    .children = children};

static bool describe_heap(wire_heap *heap, const run_options *options, const board *target,
                          size_t hint_count, failure *why)
{
    *heap = (wire_heap){.allocator = (uint32_t)options->allocator,
                        .upkeep_bytes =
                            options->allocator == WIRE_ZONE ? (uint32_t)options->upkeep_bytes : 0,
                        .hint_count = (uint32_t)hint_count,
                        .pool_count = (uint32_t)target->pool_count};
    uint64_t total = 0;
    for (size_t i = 0; i < target->pool_count; i++) {
        const board_pool *pool = &target->pools[i];
        heap->pools[i] = (wire_pool){pool->size, pool->caps, pool->reserve, pool->exclusive};
        total += pool->size;
    }
    if (total > WIRE_POOL_BYTES_MAX) {
        return fail(why, "a live run has at most %s of pools",
                    format_size(WIRE_POOL_BYTES_MAX).text);
    }
    if (options->allocator == WIRE_ENGINE &&
        (target->pool_count != 1 || total < SMALLEST_ENGINE_POOL)) {
        return fail(why,
                    "the engine's own zone takes one pool, of at least %d bytes; classic takes any",
                    SMALLEST_ENGINE_POOL);
    }
    return options->hints == NULL || options->allocator == WIRE_ZONE ||
           fail(why, "--hints applies only to the allocator zone");
}

static void print_json(const live_outcome *outcome)
{
    json_t *document = report_json(&outcome->results);
    json_object_set_new(document, "state_hash", json_sprintf("%016" PRIx64, outcome->state_hash));
    json_object_set_new(document, "same_play",
                        outcome->compared ? json_boolean(!outcome->differs) : json_null());
    json_object_set_new(document, "first_differing_tic",
                        outcome->differs ? json_integer(outcome->first_differing_tic)
                                         : json_null());
    json_t *skipped = json_array();
    for (char *cursor = outcome->skipped_maps, *map = next_word(&cursor); map != NULL;
         map = next_word(&cursor)) {
        json_array_append_new(skipped, json_text(map));
    }
    json_object_set_new(document, "skipped_maps", skipped);
    report_print_json(stdout, document);
}

static void print_text(const live_outcome *outcome)
{
    report_summary(stdout, &outcome->results);
    if (outcome->skipped_maps[0] != '\0') {
        printf("Left out: %s.\n", printable(outcome->skipped_maps).text);
    }
    printf("Game state hash %016" PRIx64 ".\n", outcome->state_hash);
    if (outcome->differs) {
        printf(
            "This layout CHANGES HOW THE GAME PLAYS: it first differs from the engine's own zone "
            "at %s in tic %" PRIu32 ".\n",
            format_size(outcome->reference_bytes).text, outcome->first_differing_tic);
    } else if (outcome->compared) {
        printf("The game plays as on the engine's own zone at %s.\n",
               format_size(outcome->reference_bytes).text);
    }
}

static bool run(run_options *options, hint_table *hints, int *status, failure *why)
{
    board target;
    wire_heap heap;
    if (!game_resolve(&options->play, why) ||
        !board_from_options(&target, &options->board, true, why) ||
        !board_accepts_pointer_size(&target, WIRE_POINTER_SIZE, why) ||
        (options->hints != NULL && !hints_load(hints, options->hints, why)) ||
        !describe_heap(&heap, options, &target, hints->count, why)) {
        return false;
    }
    const live_request request = {.session = {.play = &options->play,
                                              .mode = "run",
                                              .activity = "Playing",
                                              .count_accesses = !options->no_accesses,
                                              .heap = &heap,
                                              .hints = hints->hints},
                                  .board = &target,
                                  .allocator = allocator_names[options->allocator],
                                  .hints_path = options->hints,
                                  .compare = !options->no_reference};
    live_outcome outcome = {0};
    const bool played = live_play(&request, &outcome, why);
    if (played) {
        (options->json ? print_json : print_text)(&outcome);
        *status = outcome.differs ? EXIT_DOES_NOT_FIT : results_exit_status(&outcome.results);
    }
    live_outcome_free(&outcome);
    return played;
}

int live_command(int argc, char **argv)
{
    run_options options = {.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES};
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    hint_table hints = {0};
    failure why;
    int status = EXIT_FITS;
    const bool played = run(&options, &hints, &status, &why);
    hints_free(&hints);
    game_free(&options.play);
    return played ? status : report_failure(&why);
}
