#include "zonereplay/commands/outputs.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/report/report.h"
#include "common/support/output.h"
#include "zonereplay/analysis/comparison.h"
#include "zonereplay/view/pictures.h"
#include "zonereplay/view/streams.h"

enum { HISTORY_BUDGET = 6000000 };

typedef struct viewing {
    const view_options *options;
    output *outputs[VIEW_FILES];
    FILE *files[VIEW_FILES];
    picture_format formats[VIEW_FILES];
    run_samples sampled[COMPARED_RUNS];
    bool one_level;
    chrome_trace chrome;
    char *map; /* held back until the replay has found no damage in the trace */
} viewing;

static void keep_map(viewing *view, simulation *sim, const frame_record *frame)
{
    const char *no_colour = getenv("NO_COLOR");
    size_t length = 0;
    free(view->map);
    FILE *stream = must_have(open_memstream(&view->map, &length));
    print_terminal_map(stream, sim, frame, view->options->colours,
                       isatty(STDOUT_FILENO) && !(no_colour && *no_colour));
    fclose(stream);
}

static void export_frame(viewing *view, simulation *sim, const frame_record *frame,
                         frame_state state)
{
    if (view->files[VIEW_CSV]) {
        frame_csv_add(view->files[VIEW_CSV], sim, frame, state);
    }
    if (view->files[VIEW_CHROME_TRACE]) {
        chrome_trace_add(&view->chrome, sim, frame);
    }
}

static void on_frame(void *context, simulation *sim, const frame_record *frame)
{
    viewing *view = context;
    samples_add_frame(&view->sampled[RUN_ASKED], sim, frame);
    export_frame(view, sim, frame, state_of_frame(frame));
    /* The replay goes on after a level that it is confined to, so any frame may be its last. */
    const uint64_t wanted = view->options->map_frame;
    if (view->options->map &&
        (wanted == frame->number || (wanted == VIEW_LAST_FRAME && view->one_level))) {
        keep_map(view, sim, frame);
    }
}

static void on_end(void *context, simulation *sim, const frame_record *tail, bool failed)
{
    viewing *view = context;
    samples_end(&view->sampled[RUN_ASKED], sim, tail, failed);
    const frame_state state = state_of_tail(tail, failed);
    if (state != STATE_IDLE) {
        export_frame(view, sim, tail, state);
    }
    const uint64_t wanted = view->options->map_frame;
    if (view->options->map && (failed || !view->one_level) &&
        (wanted == VIEW_LAST_FRAME || wanted == tail->number)) {
        keep_map(view, sim, tail);
    }
}

static bool open_outputs(viewing *view, failure *why)
{
    for (size_t file = 0; file < VIEW_FILES; file++) {
        const char *path = view->options->paths[file];
        const bool is_picture = path && (file == VIEW_PLOT || file == VIEW_HEAP_MAP);
        if ((is_picture && !picture_format_of(path, &view->formats[file], why)) ||
            !output_open_if_named(&view->outputs[file], path, why)) {
            return false;
        }
        view->files[file] = output_stream(view->outputs[file]);
    }
    return true;
}

static bool replay_and_sample(viewing *view, const sim_scope *scope, const sim_config *config,
                              results *runs, failure *why)
{
    FILE *const *files = view->files;
    const sim_observer observers[COMPARED_RUNS] = {
        {.context = view, .on_frame = on_frame, .on_end = on_end},
        {.context = &view->sampled[RUN_OTHER],
         .on_frame = samples_add_frame,
         .on_end = samples_end}};
    sim_config configs[COMPARED_RUNS] = {*config, with_other_allocator(config)};
    for (size_t i = 0; i < COMPARED_RUNS; i++) {
        configs[i].observer = &observers[i];
        view->sampled[i].run = &runs[i];
        view->sampled[i].history.budget =
            files[VIEW_HEAP_MAP] || files[VIEW_MASSIF] ? HISTORY_BUDGET : 0;
    }
    view->chrome.target = files[VIEW_CHROME_TRACE];
    if (files[VIEW_CSV]) {
        frame_csv_begin(files[VIEW_CSV], config->board.pool_count);
    }
    const size_t count = view->options->side_by_side ? 2 : 1;
    return sim_run(scope, configs, count, runs, why);
}

static bool can_show(const viewing *view, const results *run, failure *why)
{
    const view_options *options = view->options;
    if (options->colours == COLOUR_BY_HEAT && !run->run.has_accesses) {
        return fail(why, "%s has no access counts, so it cannot be coloured by heat",
                    run->run.source);
    }
    if (options->map && !view->map) {
        return fail(why, "--map: frame %s was not replayed; %s",
                    format_count(options->map_frame).text,
                    run->fits ? "'last' shows the end" : "'last' shows where the run fails");
    }
    return true;
}

static bool render(viewing *view, const page_request *asked, failure *why)
{
    FILE *const *files = view->files;
    const run_samples *sampled = view->sampled;
    const view_options *options = view->options;
    if (files[VIEW_MASSIF]) {
        write_massif(files[VIEW_MASSIF], sampled);
    }
    if (files[VIEW_CHROME_TRACE]) {
        chrome_trace_end(&view->chrome, sampled->run);
    }
    return (!files[VIEW_PLOT] ||
            draw_timeline(files[VIEW_PLOT], view->formats[VIEW_PLOT], sampled, why)) &&
           (!files[VIEW_HEAP_MAP] ||
            draw_heap_map(files[VIEW_HEAP_MAP], view->formats[VIEW_HEAP_MAP], sampled,
                          options->side_by_side ? 2 : 1, options->colours, why)) &&
           (!files[VIEW_HTML] || write_page(files[VIEW_HTML], asked, why));
}

static bool wants_anything(const view_options *options)
{
    bool wanted = options->map;
    for (size_t file = 0; file < VIEW_FILES; file++) {
        wanted |= options->paths[file] != NULL;
    }
    return wanted;
}

bool replay_with_outputs(const view_options *options, const page_request *asked, results *out,
                         failure *why)
{
    const sim_scope *scope = asked->scope;
    const sim_config *config = asked->config;
    if (!wants_anything(options)) {
        return sim_run(scope, config, 1, out, why) && limits_apply_to(asked->stated, out, why);
    }
    viewing view = {.options = options, .one_level = scope->level != NULL};
    g_autofree results *runs = allocate(COMPARED_RUNS, sizeof *runs);
    const bool rendered = open_outputs(&view, why) &&
                          replay_and_sample(&view, scope, config, runs, why) &&
                          limits_apply_to(asked->stated, &runs[RUN_ASKED], why) &&
                          can_show(&view, &runs[RUN_ASKED], why) && render(&view, asked, why);
    const bool written = output_close_all(view.outputs, VIEW_FILES, rendered, why);
    if (written && view.map) {
        printf("%s\n\n%s", report_verdict(&runs[RUN_ASKED]).text, view.map);
    }
    *out = runs[RUN_ASKED];
    results_free(&runs[RUN_OTHER]);
    for (size_t i = 0; i < COMPARED_RUNS; i++) {
        samples_free(&view.sampled[i]);
    }
    free(view.map);
    return written;
}
