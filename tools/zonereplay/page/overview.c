#include "zonereplay/page/overview.h"

#include "common/results/firmware.h"
#include "zonereplay/page/columns.h"
#include "zonereplay/view/captions.h"

static json_t *colour_of(uint32_t rgb)
{
    return json_sprintf("#%06x", rgb);
}

static json_t *swatches_of(palette colours)
{
    json_t *list = json_array();
    for (size_t i = 0; i < colours.count; i++) {
        json_array_append_new(list, json_pack("{ss so}", "label", colours.swatches[i].label,
                                              "colour", colour_of(colours.swatches[i].rgb)));
    }
    return list;
}

static json_t *palettes_of(const results *run)
{
    swatch parts[STALL_CAUSES];
    return json_pack("{so so so so so}", "use", swatches_of(use_palette), "stall",
                     swatches_of(stall_palette(run, parts)), "tag",
                     swatches_of(block_palette(COLOUR_BY_TAG, run)), "heat",
                     swatches_of(block_palette(COLOUR_BY_HEAT, run)), "failure",
                     colour_of(RGB_FAILURE));
}

static json_t *verdict_of(const results *run, const limits *stated)
{
    g_auto(GStrv) phrases = report_conditions(&run->run);
    json_t *conditions = json_array();
    for (size_t i = 0; phrases[i] != NULL; i++) {
        json_array_append_new(conditions, json_text(phrases[i]));
    }
    prose passed;
    prose_open(&passed);
    const int status = limits_judge(stated, run, NULL, passed.text);
    prose extent;
    prose_open(&extent);
    report_extent(extent.text, run);
    prose_mark(&extent, PROSE_LABELLED);
    report_heading(extent.text, run);
    return json_pack("{so sb so so so}", "sentence", json_text(report_verdict(run).text), "passes",
                     status == EXIT_FITS, "conditions", conditions, "limits", prose_close(&passed),
                     "extent", prose_close(&extent));
}

static void add_figure(json_t *list, const char *label, const char *value, const char *note)
{
    json_array_append_new(list, json_pack("{ss so so}", "label", label, "value", json_text(value),
                                          "note", json_text(note)));
}

static void add_frame_rate(json_t *list, const results *run)
{
    const short_text rate = report_frame_rate(run);
    add_figure(list, "Frame rate", *rate.text != '\0' ? rate.text : "unknown",
               *rate.text != '\0'         ? "frames a second in play, modelled"
               : run->run.frame_calls > 0 ? "the trace has calls, not frames"
               : !run->fits               ? "the run stops at its failure"
               : !run->run.has_accesses   ? "the trace has no access counts"
                                          : "it takes --set frame.cycles=N");
}

static void add_stall_figures(json_t *list, const explanation *found)
{
    const results *run = &found->run;
    const double total = stall_total(&run->stall.low);
    if (!run->run.has_accesses) {
        add_figure(list, "Stall", "unknown", "the trace has no access counts");
        add_figure(list, "Main cost", "unknown", "time in slow RAM was not counted");
        return;
    }
    add_figure(list, "Stall", format_stall(&run->stall).text,
               run->board.frame_budget.value > 0 ? report_late_frames(run).text : "in all");
    add_figure(list, "Main cost", total > 0 ? cost_kind_text(found->cost.main_cost) : "none",
               total > 0 ? printable_format(
                               "%s of the stall",
                               format_share(found->cost.seconds[found->cost.main_cost], total).text)
                               .text
                         : "it never stalls");
}

static json_t *key_figures_of(const explanation *found)
{
    const results *run = &found->run;
    json_t *list = json_array();
    add_frame_rate(list, run);
    if (run->fits) {
        add_stall_figures(list, found);
    } else {
        add_figure(list, "Refused", format_count(run->failure.size).text,
                   printable_format("bytes, for %s",
                                    report_origin(run->failure.site, run->failure.name).text)
                       .text);
        add_figure(list, "Shortfall", format_count(found->heap.shortfall).text,
                   "bytes, for this request");
    }
    add_figure(list, "Pinned at the peak", format_memory(least_need(run, &found->floor)).text,
               printable_format("in %s, beside %s of pools",
                                report_when(run, least_need_frame(run, &found->floor)).text,
                                format_memory(pool_bytes(&run->board)).text)
                   .text);
    return list;
}

static void add_segment(json_t *segments, const swatch *kind, uint64_t bytes)
{
    if (bytes > 0) {
        json_array_append_new(
            segments, json_pack("{so so so}", "label",
                                json_sprintf("%s %s", kind->label, format_memory(bytes).text),
                                "bytes", json_count(bytes), "colour", colour_of(kind->rgb)));
    }
}

/* The whole RAM if its size and contents are known, and otherwise the pool. */
static json_t *ram_of(const results *run, size_t index)
{
    const board_pool *pool = &run->board.pools[index];
    const bool is_whole = pool->ram.value > 0 && firmware_is_known(&run->board, &run->outside);
    const uint64_t size = is_whole ? (uint64_t)pool->ram.value : pool->size;
    const uint64_t pinned = MIN(run->pools[index].peak_pinned_bytes, pool->size);
    json_t *segments = json_array();
    printable_text label = caption_pool(&run->board, index);
    if (is_whole) {
        const int64_t left = firmware_left(&run->board, &run->outside, index);
        label = printable_format("RAM '%s', %s: %s %s", pool->name, format_memory(size).text,
                                 format_memory((uint64_t)llabs(left)).text,
                                 left < 0 ? "too small" : "left");
        add_segment(segments, &ram_swatches[RAM_SYSTEM], (uint64_t)pool->system.value);
        for (region part = 0; part < REGIONS; part++) {
            add_segment(segments, &ram_swatches[part], report_bytes_in(run, index, part));
        }
    }
    add_segment(segments, &ram_swatches[RAM_PINNED], pinned);
    add_segment(segments, &ram_swatches[RAM_UNPINNED], pool->size - pinned);
    return json_pack("{so so so so so}", "label", json_text(label.text), "size", json_count(size),
                     "segments", segments, "poolLabel",
                     json_text(caption_pool(&run->board, index).text), "poolSize",
                     json_count(pool->size));
}

/* Ends the section that has been printed, and starts the next. */
static void put_section(json_t *sections, const char *name, prose *out)
{
    json_put(sections, name, prose_close(out));
    prose_open(out);
}

static json_t *sections_of(const explanation *found, const comparison *compared,
                           const board_options *typed)
{
    const results *run = &found->run;
    json_t *sections = json_object();
    prose out;
    prose_open(&out);
    if (run->fits) {
        costs_print(&out, found);
    } else {
        failure_print(&out, run, &found->heap, &found->floor);
    }
    put_section(sections, "why", &out);
    advice_print(&out, found, typed);
    put_section(sections, "advice", &out);
    cuts_print(&out, found);
    put_section(sections, "cuts", &out);
    report_rams(&out, run);
    report_pools(&out, run);
    peak_print(&out, &found->floor);
    put_section(sections, "memory", &out);
    allocators_print(&out, compared);
    put_section(sections, "comparison", &out);
    prose_mark(&out, PROSE_LABELLED);
    report_figures(out.text, run);
    report_assumed_figures(out.text, &run->board);
    prose_mark(&out, PROSE_TEXT);
    report_caveats(out.text, run);
    json_put(sections, "figures", prose_close(&out));
    return sections;
}

json_t *overview_json(const explanation *found, const comparison *compared,
                      const board_options *typed, const limits *stated)
{
    const results *run = &found->run;
    json_t *rams = json_array();
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        json_array_append_new(rams, ram_of(run, pool));
    }
    json_t *out = json_object();
    json_put(out, "title", json_text(caption_workload(run).text));
    json_put(out, "verdict", verdict_of(run, stated));
    json_put(out, "keyFigures", key_figures_of(found));
    json_put(out, "rams", rams);
    json_put(out, "sections", sections_of(found, compared, typed));
    json_put(out, "palette", palettes_of(run));
    json_put(out, "hasAccesses", json_boolean(run->run.has_accesses));
    json_put(out, "hasCache", json_boolean(!run->run.malloc_only));
    json_put(out, "frameCalls", json_count(run->run.frame_calls));
    json_put(out, "frameBudget", json_integer(in_microseconds(run->board.frame_budget.value)));
    json_put(out, "heatNote", json_text(caption_legend_note(COLOUR_BY_HEAT, run)));
    json_put(out, "stallTitle", json_sprintf("Stall%s", caption_stall_caveat(run).text));
    return out;
}
