#include "zonereplay/sim/timeline.h"

#include <strings.h>

#include "common/support/text.h"
#include "common/support/units.h"
#include "zonereplay/sim/counters.h"
#include "zonereplay/sim/lines.h"

/* Sampling the pools walks every block. To bound that cost, frames and allocations earn credit,
 * and a sample is taken when the credit passes the number of blocks. */
enum { CREDIT_PER_FRAME = 16, CREDIT_PER_ALLOCATION = 1 };

static void sample_pools(simulation *sim)
{
    zone_stats stats[BOARD_POOLS_MAX];
    for (size_t pool = 0; pool < sim->out->board.pool_count; pool++) {
        stats[pool] = heap_stats(&sim->heap, pool);
    }
    results_sample_pools(sim->out, stats);
    sim->sampling_credit = 0;
}

static void earn_sample(simulation *sim, size_t credit)
{
    sim->sampling_credit += credit;
    if (sim->sampling_credit > sim->blocks_in_heap && sim->counting &&
        !sim->config->skip_accesses) {
        sample_pools(sim);
    }
}

void timeline_note_allocation(simulation *sim)
{
    earn_sample(sim, CREDIT_PER_ALLOCATION);
}

static frame_record add_tail(simulation *sim)
{
    if (sim->out->fits) {
        counters_book_classes(sim);
    }
    return results_add_tail(sim->out, sim->frame, &sim->this_frame);
}

static void update_counting(simulation *sim)
{
    const bool counting = sim->in_level && sim->frame >= sim->scope->first_frame;
    if (counting != sim->counting) {
        if (sim->counting) {
            sample_pools(sim);
            add_tail(sim);
            if (sim->observer.on_leave != NULL) {
                sim->observer.on_leave(sim->observer.context, sim);
            }
        }
        activity_clear(&sim->this_frame, BOARD_MEMORIES_MAX);
        sim->counting = sim->has_resumed = counting;
        sim->has_counted = true;
    }
}

void timeline_start(simulation *sim)
{
    for (size_t pool = 0; pool < sim->out->board.pool_count; pool++) {
        sim->unpinned_span += heap_stats(&sim->heap, pool).free_bytes;
    }
    sim->in_level = sim->scope->level == NULL;
    update_counting(sim);
}

static void end(simulation *sim)
{
    const bool failed = !sim->out->fits;
    if (sim->counting || failed) {
        sample_pools(sim);
    }
    if (!sim->counting) {
        activity_clear(&sim->this_frame, BOARD_MEMORIES_MAX);
    }
    const frame_record tail = add_tail(sim);
    sim->phase = PHASE_ENDED;
    if (sim->observer.on_end != NULL) {
        sim->observer.on_end(sim->observer.context, sim, &tail, failed);
    }
}

static void record_failure(simulation *sim, const failure_result *details)
{
    results_fail(sim->out, details);
    if (!sim->config->keep_going) {
        end(sim);
    }
}

void timeline_enter_level(simulation *sim, uint32_t name)
{
    const char *text = sim_name(sim, name);
    sim->in_level = sim->scope->level == NULL || strcasecmp(text, sim->scope->level) == 0;
    update_counting(sim);
    results_enter_level(sim->out, text, sim->frame);
    sim->level_peak = 0;
    if (sim->phase == PHASE_ABANDONED) {
        sim->phase = PHASE_PLAYING;
    } else if (sim->phase == PHASE_STUCK && sim->in_level) {
        record_failure(sim, &sim->last_failure);
    }
}

static void count_frame(simulation *sim, bool playing)
{
    for (size_t pool = 0; pool < sim->out->board.pool_count; pool++) {
        counters_note_peaks(sim, pool);
    }
    counters_charge_rates(sim);
    shares_apply(sim);
    counters_book_classes(sim);
    const frame_record frame = results_add_frame(sim->out, sim->frame, &sim->this_frame, playing);
    earn_sample(sim, CREDIT_PER_FRAME);
    if (sim->observer.on_frame != NULL) {
        sim->observer.on_frame(sim->observer.context, sim, &frame);
    }
}

void timeline_end_frame(simulation *sim, bool playing)
{
    const sim_scope *scope = sim->scope;
    lines_end_frame(sim);
    if (sim->out->run.upkeep_bytes > 0) {
        heap_upkeep(&sim->heap, (size_t)sim->out->run.upkeep_bytes);
    }
    if (sim->config->fit_only) {
        sim->out->frames += sim->counting;
    } else if (sim->counting) {
        count_frame(sim, playing);
    }
    activity_clear(&sim->this_frame, board_memory_count(&sim->out->board));
    shares_clear(sim);
    sim->accessed_since_frame = false;
    sim->frame++;
    if (scope->frame_count > 0 && sim->frame == scope->first_frame + scope->frame_count) {
        end(sim);
    } else {
        update_counting(sim);
    }
}

/* By the rules that zone.h gives for zone_request. */
static uint32_t pools_barred_to(const simulation *sim, const trace_object *request)
{
    const board *target = &sim->out->board;
    uint32_t barred = 0;
    for (uint32_t index = 0; sim->heap.allocator == SIM_ZONE && index < target->pool_count;
         index++) {
        const board_pool *pool = &target->pools[index];
        const bool is_named = request->placement != ZONE_PLACE_ANY &&
                              request->placement != ZONE_PLACE_FIXED && request->pool == index;
        const bool is_open =
            request->placement != ZONE_PLACE_REQUIRE && (!pool->exclusive || request->caps != 0);
        barred |= (request->caps & ~pool->caps) != 0 || !(is_named || is_open) ? 1U << index : 0;
    }
    return barred;
}

void timeline_fail(simulation *sim, const refused_request *refused)
{
    const trace_object *object = refused->object;
    const failure_result details = {.frame = sim->frame,
                                    .size = object->size,
                                    .cause = refused->cause,
                                    .tag = refused->tag,
                                    .grown_from = refused->grown_from,
                                    .barred_pools = pools_barred_to(sim, object),
                                    .caps = object->caps,
                                    .required_pool =
                                        object->placement == ZONE_PLACE_REQUIRE ? object->pool : -1,
                                    .is_uncounted = !sim->counting,
                                    .level = sim->out->levels.items[sim->out->level].name,
                                    .site = sim_name(sim, object->site),
                                    .name = sim_name(sim, object->name),
                                    .pinned_bytes = sim->pinned_payload};
    const bool first_in_level = sim->phase == PHASE_PLAYING;
    sim->phase = first_in_level ? PHASE_ABANDONED : PHASE_STUCK;
    sim->last_failure = details;
    if (sim->in_level) {
        record_failure(sim, &details);
    } else if (first_in_level) {
        sim->out->failures_elsewhere++;
    }
}

static bool fail_for_level(const simulation *sim, failure *why)
{
    const size_t count = sim->out->levels.count - 1;
    g_autofree const char **names = (const char **)allocate(count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        names[i] = sim->out->levels.items[i + 1].name;
    }
    size_t index;
    /* A replay that stopped at the last of its frames has not seen the later levels. */
    if (sim->phase == PHASE_ENDED) {
        return fail(why, "frames %s to %s hold none of level '%s'",
                    format_count(sim->scope->first_frame).text, format_count(sim->frame - 1).text,
                    sim->scope->level);
    }
    if (count == 0) {
        return fail(why, "the trace has no levels");
    }
    return choose_word("level", sim->scope->level, names, count, &index, why) &&
           fail(why, "the frames from %s on hold none of level '%s'",
                format_count(sim->scope->first_frame).text, sim->scope->level);
}

bool timeline_finish(simulation *sim, failure *why)
{
    const bool never_reached =
        !sim->has_counted || (sim->scope->first_frame > 0 && sim->scope->first_frame >= sim->frame);
    if (never_reached && sim->out->fits) {
        return sim->scope->level != NULL
                   ? fail_for_level(sim, why)
                   : fail(why, "the trace has only %s frames", format_count(sim->frame).text);
    }
    if (sim->phase != PHASE_ENDED) {
        if (sim->counting && sim->accessed_since_frame) {
            counters_charge_rates(sim);
            lines_end_frame(sim);
            for (uint32_t id = 1; sim->totals != NULL && id < sim->slots.count; id++) {
                totals_add_accesses(sim, id, sim->slots.items[id].charged_pool,
                                    &sim->slots.items[id].rate, 1);
            }
        }
        end(sim);
    }
    return true;
}
