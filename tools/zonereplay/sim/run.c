/* Shares simulations out among the cores. A group of them takes each batch from one decoder. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "zonereplay/sim/batch_joiner.h"
#include "zonereplay/sim/host_share.h"
#include "zonereplay/sim/state.h"

/* Pools that a thread may have at once. */
#define GROUP_BYTES ((uint64_t)20 << 20)
/* About what a simulation of a game needs besides its pools. */
#define OVERHEAD_BYTES ((uint64_t)512 << 10)

/* Group g has the configurations g, g + groups and so on: neighbours tend to cost alike. */
typedef struct job {
    const sim_scope *scope;
    const sim_config *configs;
    bool is_doom;
    results *out;
    size_t count;
    size_t groups;
    atomic_size_t next_group;
    atomic_bool failed;
    failure *why;
} job;

/* The members of a group that are being played: `count` of them, from the configuration `first`. */
typedef struct cohort {
    const job *work;
    size_t first;
    size_t count;
    simulation **sims;
} cohort;

static size_t index_of(const cohort *members, size_t member)
{
    return members->first + member * members->work->groups;
}

/* A trace's number of ids is known only as it plays. If their tables outgrow the group's memory,
 * the last simulations are dropped and run again later; but not one whose observer has been called.
 */
static void shed_members(cohort *members, uint32_t id_limit)
{
    const uint64_t each = (uint64_t)id_limit * (sizeof(slot) + sizeof(slot_detail));
    while (members->count > 1 && members->count * each > GROUP_BYTES &&
           members->work->configs[index_of(members, members->count - 1)].observer == NULL) {
        simulation_free(members->sims[--members->count]);
        results_free(&members->work->out[index_of(members, members->count)]);
    }
}

static bool play_cohort(cohort *members, feed *source, failure *why)
{
    batch_joiner *joiner = joiner_create();
    bool ok = true;
    bool more = true;
    for (bool wanted = true; ok && more && wanted;) {
        trace_batch batch = {0};
        ok = members->count > 1 ? joiner_read(joiner, source, &batch, &more, why)
                                : feed_read(source, &batch, &more, why);
        shed_members(members, batch.id_limit);
        wanted = false;
        for (size_t i = 0; ok && i < members->count; i++) {
            wanted |= simulation_play(members->sims[i], &batch);
        }
    }
    joiner_free(joiner);
    const bool is_checked = members->first > 0 || members->work->scope->is_checked;
    return ok && (is_checked || feed_check_rest(source, why));
}

static trace_detail detail_for(const sim_config *config)
{
    return config->skip_accesses              ? TRACE_ONLY_CALLS
           : board_has_caches(&config->board) ? TRACE_WITH_TOUCHES
                                              : TRACE_WITH_ACCESSES;
}

/* Leaves in `count` how many were played to the end. */
static bool run_cohort(cohort *members, failure *why)
{
    const job *work = members->work;
    trace_detail detail = TRACE_ONLY_CALLS;
    for (size_t i = 0; i < members->count; i++) {
        detail = MAX(detail, detail_for(&work->configs[index_of(members, i)]));
    }
    feed *source = feed_open(work->scope, detail, why);
    if (source == NULL) {
        return false;
    }
    members->sims = (simulation **)allocate(members->count, sizeof(simulation *));
    bool ok = true;
    for (size_t i = 0; ok && i < members->count; i++) {
        const size_t index = index_of(members, i);
        members->sims[i] =
            simulation_create(work->scope, &work->configs[index], feed_reader(source),
                              work->is_doom, &work->out[index], why);
        ok = members->sims[i] != NULL;
    }
    ok = ok && play_cohort(members, source, why);
    for (size_t i = 0; i < members->count; i++) {
        ok = ok && simulation_finish(members->sims[i], why);
        simulation_free(members->sims[i]);
    }
    free((void *)members->sims);
    feed_free(source);
    return ok;
}

static uint64_t pool_bytes_of(const cohort *members)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < members->count; i++) {
        bytes += pool_bytes(&members->work->configs[index_of(members, i)].board);
    }
    return bytes;
}

static bool run_group(const job *work, size_t group, failure *why)
{
    cohort members = {.work = work, .first = group, .count = work->count};
    for (size_t left = (work->count - group + work->groups - 1) / work->groups; left > 0;
         left -= members.count) {
        members.count = MIN(left, members.count);
        const uint64_t bytes = pool_bytes_of(&members);
        host_take_share(bytes);
        const bool ok = run_cohort(&members, why);
        host_return_share(bytes);
        if (!ok) {
            return false;
        }
        members.first = index_of(&members, members.count);
    }
    return true;
}

static void *run_groups(void *context)
{
    job *work = context;
    failure why;
    for (size_t group = work->next_group++; group < work->groups && !work->failed;
         group = work->next_group++) {
        if (!run_group(work, group, &why) && !atomic_exchange(&work->failed, true)) {
            *work->why = why;
        }
    }
    return NULL;
}

/* Sets the number of groups, and returns that of threads. */
static size_t plan(job *work)
{
    uint64_t total = 0;
    for (size_t i = 0; i < work->count; i++) {
        total += pool_bytes(&work->configs[i].board) + OVERHEAD_BYTES;
    }
    const size_t cores = host_core_count();
    const uint64_t threads = CLAMP(work->count, 1, cores);
    const uint64_t rounds = (total + threads * GROUP_BYTES - 1) / (threads * GROUP_BYTES);
    work->groups = MIN(rounds * threads, work->count);
    return (size_t)threads;
}

bool sim_run(const sim_scope *scope, const sim_config *configs, size_t count, results *out,
             failure *why)
{
    job work = {.scope = scope, .configs = configs, .out = out, .count = count, .why = why};
    memset(out, 0, count * sizeof *out);
    if (!trace_is_doom(scope->trace, &work.is_doom, why)) {
        return false;
    }
    const size_t threads = plan(&work);
    g_autofree pthread_t *helpers = allocate(threads, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < threads &&
           pthread_create(&helpers[started], NULL, run_groups, &work) == 0) {
        started++;
    }
    run_groups(&work);
    while (started > 0) {
        pthread_join(helpers[--started], NULL);
    }
    for (size_t i = 0; work.failed && i < count; i++) {
        results_free(&out[i]);
    }
    return !work.failed;
}
