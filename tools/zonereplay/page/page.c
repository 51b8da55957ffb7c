#include "zonereplay/page/page.h"

#include "zonereplay/page/data_element.h"
#include "zonereplay/page/overview.h"
#include "zonereplay/page/run_facts.h"

/* The style, the body and all of script/, which the build turns into arrays. */
extern const unsigned char embedded_style[], embedded_body[], embedded_script[];

typedef struct page_runs {
    run_log logs[COMPARED_RUNS];
    results whole[COMPARED_RUNS];
    results shared[COMPARED_RUNS]; /* up to the first failure, if there is one */
    comparison compared;
} page_runs;

static bool replay_both(page_runs *runs, const page_request *asked, failure *why)
{
    sim_config configs[COMPARED_RUNS] = {*asked->config, with_other_allocator(asked->config)};
    sim_observer observers[COMPARED_RUNS];
    for (size_t i = 0; i < COMPARED_RUNS; i++) {
        observers[i] = run_log_surveyor(&runs->logs[i]);
        configs[i].observer = &observers[i];
    }
    if (!sim_run(asked->scope, configs, COMPARED_RUNS, runs->whole, why)) {
        return false;
    }
    for (size_t i = 0; i < COMPARED_RUNS; i++) {
        observers[i] = run_log_recorder(&runs->logs[i], &runs->whole[i]);
        configs[i].want_objects = true;
        results_free(&runs->whole[i]);
    }
    return sim_run(asked->scope, configs, COMPARED_RUNS, runs->whole, why);
}

static bool compare_both(page_runs *runs, const page_request *asked, failure *why)
{
    const sim_config configs[COMPARED_RUNS] = {*asked->config, with_other_allocator(asked->config)};
    sim_scope shared;
    runs->compared.whole = runs->whole;
    if (runs->whole[RUN_ASKED].fits && runs->whole[RUN_OTHER].fits) {
        runs->compared.shared = runs->whole;
    } else if (scope_of_both(asked->scope, runs->whole, &shared)) {
        runs->compared.shared = runs->shared;
        return sim_run(&shared, configs, COMPARED_RUNS, runs->shared, why);
    }
    return true;
}

static void write_overview(FILE *target, const page_runs *runs, const explanation *found,
                           const page_request *asked)
{
    json_t *overview = overview_json(found, &runs->compared, asked->typed, asked->stated);
    FILE *stream = open_data_element(target);
    json_dumpf(overview, stream, JSON_COMPACT);
    fclose(stream);
    json_decref(overview);
}

static void write_run(FILE *target, const run_log *log, const results *run, const results *floor)
{
    FILE *stream = open_data_element(target);
    json_t *about = run_facts_json(run, log, floor);
    run_log_write(log, about, run->board.pool_count, stream);
    json_decref(about);
    fclose(stream);
}

bool write_page(FILE *target, const page_request *asked, failure *why)
{
    g_auto(explanation) found = {0};
    g_autofree page_runs *runs = allocate(1, sizeof *runs);
    const bool replayed = explain(&found, asked->scope, asked->config, why) &&
                          replay_both(runs, asked, why) && compare_both(runs, asked, why);
    if (replayed) {
        fprintf(target,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
                "<title>zonereplay</title>\n<style>\n%s</style>\n%s",
                embedded_style, embedded_body);
        write_overview(target, runs, &found, asked);
        for (size_t i = 0; i < COMPARED_RUNS; i++) {
            write_run(target, &runs->logs[i], &runs->whole[i], &found.floor);
        }
        fprintf(target, "<script type=\"module\">\n%s</script>\n", embedded_script);
    }
    for (size_t i = 0; i < COMPARED_RUNS; i++) {
        run_log_free(&runs->logs[i]);
        results_free(&runs->whole[i]);
        results_free(&runs->shared[i]);
    }
    return replayed;
}
