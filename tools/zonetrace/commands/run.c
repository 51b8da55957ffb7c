/* zonetrace run */
#include <inttypes.h>

#include "common/board/options.h"
#include "common/hints/hints.h"
#include "common/report/report.h"
#include "zonetrace/collect/live.h"
#include "zonetrace/commands/commands.h"

enum { SMALLEST_ENGINE_POOL = 64 };

static const char *const allocator_names[] = {
    [WIRE_ZONE] = "zone", [WIRE_CLASSIC] = "classic", [WIRE_ENGINE] = "engine"};

typedef struct run_options {
    game play;
    board_options board;
    wire_allocator allocator;
    const char *hints;
    uint64_t upkeep_bytes;
    bool json;
    bool no_accesses;
    bool no_reference;
} run_options;

static bool read_upkeep(void *bytes, const char *text, failure *why)
{
    return parse_size(text, INT32_MAX, bytes, why);
}

static bool refuse_program(void *context, const char *text, failure *why)
{
    (void)context;
    (void)text;
    return fail(why, "--program: run plays only DOOM engines; use 'zonetrace record --program', "
                     "and replay the trace with zonereplay");
}

static bool describe_heap(wire_heap *heap, const run_options *options, const board *target,
                          size_t hint_count, failure *why)
{
    *heap = (wire_heap){.allocator = options->allocator,
                        .upkeep_bytes =
                            options->allocator == WIRE_ZONE ? (uint32_t)options->upkeep_bytes : 0,
                        .hint_count = (uint32_t)hint_count,
                        .mapped = options->board.mapped,
                        .malloc_in_zone = options->board.malloc_in_zone,
                        .layout = board_layout(target)};
    const uint64_t total = pool_bytes(target);
    for (size_t i = 0; i < target->pool_count; i++) {
        const board_pool *pool = &target->pools[i];
        heap->pools[i] = (wire_pool){pool->size,
                                     pool->caps,
                                     pool->reserve,
                                     pool->exclusive,
                                     board_pool_cycles(target, i),
                                     board_pool_cache_size(target, i)};
    }
    if (options->board.malloc_in_zone && target->malloc_alignment.value > WIRE_BLOCK_ALIGNMENT) {
        return fail(why, "a live run cannot follow malloc_alignment; replay a recording");
    }
    if (total > WIRE_POOL_BYTES_MAX) {
        return fail(why, "a live run has at most %s of pools",
                    format_size(WIRE_POOL_BYTES_MAX).text);
    }
    for (size_t i = 0; options->allocator == WIRE_ENGINE && i < target->pool_count; i++) {
        if (target->pools[i].size < SMALLEST_ENGINE_POOL) {
            return fail(why,
                        "the engine's own zone needs %d bytes in each pool; classic takes any size",
                        SMALLEST_ENGINE_POOL);
        }
    }
    return options->hints == NULL || options->allocator == WIRE_ZONE ||
           fail(why, "--hints applies only to the allocator zone");
}

static void print_json(const live_outcome *outcome)
{
    json_t *document = report_json(&outcome->results);
    json_put(document, "state_hash", json_sprintf("%016" PRIx64, outcome->state_hash));
    json_put(document, "same_play", outcome->compared ? json_boolean(!outcome->differs) : NULL);
    json_put(document, "first_differing_tic",
             outcome->differs ? json_integer(outcome->first_differing_tic) : NULL);
    json_t *skipped = json_array();
    g_autofree char *maps = g_strdup(outcome->skipped_maps);
    for (char *cursor = maps, *map; (map = next_word(&cursor)) != NULL;) {
        json_array_append_new(skipped, json_text(map));
    }
    json_put(document, "skipped_maps", skipped);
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
            format_size(REFERENCE_BYTES).text, outcome->first_differing_tic);
    } else if (outcome->compared) {
        printf("The game plays as on the engine's own zone at %s.\n",
               format_size(REFERENCE_BYTES).text);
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
    const live_request request = {.engine = {.play = &options->play,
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
    results_free(&outcome.results);
    return played;
}

int live_command(int argc, char **argv)
{
    run_options options = {.upkeep_bytes = ZONE_DEFAULT_UPKEEP_BYTES};
    const option_spec own[] = {
        {"allocator", "NAME",
         "zone (the default), classic, or engine: the engine's own z_zone.c, on as many pools as "
         "it has",
         'a', .choice = &options.allocator, .what = "allocator", .choices = allocator_names,
         .most = COUNT_OF(allocator_names)},
        {"hints", "FILE", "Placement hints for zone, from zonereplay tune", .text = &options.hints},
        {"upkeep", "SIZE", "Bytes that zone may move after each frame; 0 for none",
         .read = read_upkeep, .context = &options.upkeep_bytes},
        {"json", NULL, JSON_HELP, .given = &options.json},
        {"no-accesses", NULL, "Do not count memory accesses, which is faster",
         .given = &options.no_accesses},
        {"no-reference", NULL,
         "Do not compare the game with a second run on the engine's own roomy zone",
         .given = &options.no_reference},
        {"program", "EXE", "Only for record: run plays only DOOM engines", .read = refuse_program},
        {.help = "Pools:", .group = 1}};
    command_line line = {
        "WAD [-- ARGUMENT...]",
        .doc = "Play DOOM on the given pools with a real allocator, and report what happens, as a "
               "replay does.\v"
               "Exit status: 0 if the game fits and plays as on a roomy zone, 1 if not, 2 for bad "
               "usage or input."};
    ADD_OPTIONS(&line, own);
    add_board_options(&line, &options.board);
    add_game_options(&line, &options.play);
    parse_game_command(&line, &options.play, argc, argv);

    hint_table hints = {0};
    failure why;
    int status = EXIT_FITS;
    const bool played = run(&options, &hints, &status, &why);
    hints_free(&hints);
    game_free(&options.play);
    return played ? status : report_failure(&why);
}
