/* The life of one simulation. */
#include <stdlib.h>

#include "common/support/printable.h"
#include "common/support/units.h"
#include "zonereplay/sim/lines.h"
#include "zonereplay/sim/object_totals.h"
#include "zonereplay/sim/outside.h"
#include "zonereplay/sim/supposed.h"
#include "zonereplay/sim/timeline.h"

const char *sim_allocator_name(sim_allocator allocator)
{
    static const char *const names[] = {"zone", "classic", "unbounded"};
    return names[allocator];
}

const char *sim_policy_name(sim_policy policy)
{
    static const char *const names[] = {NULL, "doom", "none"};
    return names[policy];
}

void sim_describe_allocator(const sim_config *config, run_description *run)
{
    const bool is_zone = config->allocator == SIM_ZONE;
    run->allocator = sim_allocator_name(config->allocator);
    run->hints = is_zone ? config->hints_path : NULL;
    run->upkeep_bytes = is_zone && !run->malloc_only ? config->upkeep_bytes : 0;
    if (config->allocator == SIM_CLASSIC) {
        run->policy = NULL;
        run->never_move = false;
    }
}

static printable_text describe_scope(const sim_scope *scope)
{
    printable_text text = {""};
    if (scope->level != NULL) {
        append_text(&text, "level %s", scope->level);
    }
    if (scope->first_frame > 0 || scope->frame_count > 0) {
        append_text(&text, "%sframes %s to %s", scope->level != NULL ? " in " : "",
                    format_count(scope->first_frame).text,
                    scope->frame_count > 0
                        ? format_count(scope->first_frame + scope->frame_count - 1).text
                        : "the end");
    }
    return text;
}

static void start_meter(simulation *sim)
{
    const memory_layout layout = board_layout(&sim->out->board);
    const bool is_classic = sim->config->allocator == SIM_CLASSIC;
    sim->cache_tags = allocate(meter_tag_count(&layout), sizeof *sim->cache_tags);
    meter_init(&sim->meter, &layout, sim->cache_tags,
               is_classic ? WORK_CLASSIC_CALL : WORK_ZONE_CALL, &sim->this_frame);
    if (board_has_caches(&sim->out->board) && !sim->config->fit_only) {
        sim->lines = lines_create(&sim->meter);
    }
}

simulation *simulation_create(const sim_scope *scope, const sim_config *config,
                              const trace_reader *names, bool is_doom, results *out, failure *why)
{
    const trace_header *header = trace_reader_header(names);
    if (!board_accepts_pointer_size(&config->board, header->pointer_size, why)) {
        return NULL;
    }
    const sim_policy usual = is_doom ? SIM_POLICY_DOOM : SIM_POLICY_NONE;
    const sim_policy policy = config->policy != SIM_POLICY_OF_TRACE ? config->policy : usual;
    const printable_text part = describe_scope(scope);
    run_description run = {.source = scope->trace,
                           .description = header->description,
                           .policy = sim_policy_name(policy),
                           .elf =
                               config->variant.image != NULL ? config->variant.image->path : NULL,
                           .supposed = config->variant.supposed,
                           .malloc_in_zone = config->variant.malloc_in_zone,
                           .scope = *part.text != '\0' ? part.text : NULL,
                           .repeats = scope->repeats,
                           .has_accesses = header->has_accesses && !config->skip_accesses,
                           .mapped = config->variant.mapped,
                           .frame_calls = header->frame_calls,
                           .gaps = header->gaps,
                           .incomplete = header->incomplete,
                           .malloc_only = header->malloc_only,
                           .never_move = header->never_move};
    run.lacks_lines = board_has_caches(&config->board) && !(run.has_accesses && header->has_lines);
    sim_describe_allocator(config, &run);
    results_init(out, &config->board, &run);

    simulation *sim = allocate(1, sizeof *sim);
    *sim = (simulation){.scope = scope, .config = config, .names = names, .out = out};
    if (config->observer != NULL) {
        sim->observer = *config->observer;
    }
    if (config->want_objects) {
        sim->totals = totals_create(&out->board);
    }
    start_meter(sim);
    sim->supposed = supposed_create(&config->variant.supposed);
    outside_start(sim);
    if (!heap_open(&sim->heap, config, policy, header->never_move, &sim->meter, simulation_on_evict,
                   sim, why)) {
        simulation_free(sim);
        return NULL;
    }
    timeline_start(sim);
    return sim;
}

void sim_settle_objects(simulation *sim)
{
    if (sim->lines != NULL) {
        awake_book_sleepers(sim);
    }
    totals_settle_all(sim);
}

bool simulation_finish(simulation *sim, failure *why)
{
    if (!timeline_finish(sim, why)) {
        return false;
    }
    if (sim->totals != NULL) {
        lines_finish(sim);
        totals_finish(sim);
    }
    results_finish(sim->out);
    return true;
}

void simulation_free(simulation *sim)
{
    if (sim == NULL) {
        return;
    }
    for (size_t id = 0; id < sim->details.count; id++) {
        free((void *)sim->details.items[id].object.steps);
    }
    heap_close(&sim->heap);
    totals_free(sim->totals);
    outside_free(sim->outside);
    supposed_free(sim->supposed);
    lines_free(sim->lines);
    free(sim->cache_tags);
    free(sim->slots.items);
    free(sim->details.items);
    free(sim->listing.items);
    free(sim->shares.items);
    free(sim);
}
