#include <math.h>

#include "common/report/report.h"
#include "zonereplay/view/captions.h"
#include "zonereplay/view/page_tables.h"
#include "zonereplay/view/pictures.h"

/* The files of page/, which the build turns into arrays. */
extern const unsigned char embedded_page_css[], embedded_body_html[], embedded_page_js[];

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

static void append_to(json_t *object, const char *key, json_t *value)
{
    json_array_append_new(json_object_get(object, key), value);
}

static json_t *placement_of(const placement *held)
{
    const placed_block *block = &held->block;
    return json_pack("[i o o i i o o o s%]", block->pool, json_count(block->offset),
                     json_count(block->span), (int)class_of_tag(block->tag), block->tag,
                     json_count(block->name), json_count(block->site), json_count(held->first),
                     held->heats, (size_t)held->count);
}

static json_t *pool_of(const run_samples *sampled, size_t pool)
{
    json_t *data =
        json_pack("{s[] s[] s[] s[] s[]}", "pinned", "cached", "free", "largest", "fragmentation");
    for (size_t i = 0; i < sampled->samples.count; i++) {
        const pool_sample *at = &sampled->samples.items[i].pools[pool];
        append_to(data, "pinned", json_count(at->bytes[USE_PINNED]));
        append_to(data, "cached", json_count(at->bytes[USE_CACHED]));
        append_to(data, "free", json_count(at->bytes[USE_FREE]));
        append_to(data, "largest", json_count(at->largest_possible));
        append_to(data, "fragmentation", json_integer(lroundf(100 * at->fragmentation)));
    }
    return data;
}

/* For each part of the stall, its milliseconds in each sample. */
static json_t *stall_of(const run_samples *sampled)
{
    json_t *parts = json_array();
    for (stall_cause cause = 0; cause < STALL_CAUSES; cause++) {
        json_t *series = json_array();
        for (size_t i = 0; i < sampled->samples.count; i++) {
            json_array_append_new(series,
                                  json_real(1e3 * sampled->samples.items[i].worst.of[cause]));
        }
        json_array_append_new(parts, series);
    }
    return parts;
}

static json_t *run_of(const run_samples *sampled)
{
    json_t *data = must_have(json_pack(
        "{so sb so so s[] s[] s[] s[] so}", "heading",
        json_text(caption_outcome(sampled->run).text), "fits", sampled->run->fits, "sites",
        object_table(sampled->run, true), "objects", object_table(sampled->run, false), "samples",
        "snapshots", "levels", "pools", "stall", stall_of(sampled)));
    for (size_t i = 0; i < sampled->samples.count; i++) {
        const sample *at = &sampled->samples.items[i];
        append_to(data, "samples", json_count(at->frame));
        if (sample_starts_level(sampled, i)) {
            append_to(
                data, "levels",
                json_pack("[o o]", json_count(sample_start(sampled, i)), json_text(at->level)));
        }
    }
    for (size_t i = 0; i < sampled->history.frames.count; i++) {
        append_to(data, "snapshots", json_count(sampled->history.frames.items[i]));
    }
    for (size_t pool = 0; pool < sampled->run->board.pool_count; pool++) {
        append_to(data, "pools", pool_of(sampled, pool));
    }
    return data;
}

/* The runs are of one trace, so they agree on every name that they share. */
static json_t *names_of(const run_samples *runs, size_t count)
{
    json_t *names = json_object();
    for (size_t f = 0; f < count; f++) {
        for (size_t id = 0; id < runs[f].names.count; id++) {
            if (runs[f].names.items[id]) {
                json_put(names, printable_format("%zu", id).text,
                         json_text(runs[f].names.items[id]));
            }
        }
    }
    return names;
}

static json_t *assumptions_of(const results *run)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *stream = must_have(open_memstream(&text, &length));
    report_board_warnings(stream, &run->board);
    report_assumptions(stream, run);
    fclose(stream);
    return json_string(text);
}

/* The failure, or else the frame of play that stalled most. */
static uint64_t first_shown(const run_samples *sampled)
{
    const results *run = sampled->run;
    return run->fits && run->worst_frame_count > 0 && !sampled->has_gaps
               ? run->worst_frames[0].number - sampled->origin
               : sampled->frames - 1;
}

static json_t *overview_of(const run_samples *runs, size_t count)
{
    const results *run = runs[0].run;
    json_t *pools = json_array();
    for (size_t pool = 0; pool < run->board.pool_count; pool++) {
        json_array_append_new(pools, json_pack("{so so}", "label",
                                               json_text(caption_pool(&run->board, pool).text),
                                               "size", json_count(run->board.pools[pool].size)));
    }
    swatch parts[STALL_CAUSES];
    json_t *palettes = json_pack("{so so so so so}", "use", swatches_of(use_palette), "stall",
                                 swatches_of(stall_palette(run, parts)), "tag",
                                 swatches_of(block_palette(COLOUR_BY_TAG, run)), "heat",
                                 swatches_of(block_palette(COLOUR_BY_HEAT, run)), "failure",
                                 colour_of(RGB_FAILURE));
    json_t *data = json_object();
    json_put(data, "title", json_text(caption_workload(run).text));
    json_put(data, "subtitle",
             json_sprintf("A replay of %s. Times are modelled.", printable(run->run.source).text));
    json_put(data, "verdict",
             json_sprintf("%s %s", report_verdict(run).text, report_coverage(run).text));
    json_put(data, "fits", json_boolean(all_fits(run)));
    json_put(data, "assumptions", assumptions_of(run));
    json_put(data, "summary", summary_table(runs, count));
    json_put(data, "palette", palettes);
    json_put(data, "pools", pools);
    json_put(data, "names", names_of(runs, count));
    json_put(data, "hasHeat", json_boolean(run->run.has_accesses));
    json_put(data, "heatNote", json_text(caption_legend_note(COLOUR_BY_HEAT, run)));
    json_put(data, "origin", json_count(runs[0].origin));
    json_put(data, "frames", json_count(longest_of(runs, count)));
    json_put(data, "firstShown", json_count(first_shown(&runs[0])));
    json_put(data, "stallTop", json_real(stall_axis_top(runs, count)));
    json_put(data, "stallTitle", json_sprintf("Stall%s", caption_stall_caveat(run).text));
    return data;
}

/* With no '<' in it, no text can end the element or open a comment. */
static int write_without_markup(const char *bytes, size_t size, void *target)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<') {
            fputs("\\u003c", target);
        } else {
            fputc(bytes[i], target);
        }
    }
    return 0;
}

/* Takes over `value`. */
static void write_json(FILE *target, json_t *value)
{
    json_dump_callback(value, write_without_markup, target, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(value);
}

/* As [run, placement, placement...]. A tree of all placements would take several times the
 * history's memory. */
static void write_run(FILE *target, const run_samples *sampled)
{
    fputs("<script type=\"application/json\" class=\"run\">[", target);
    write_json(target, run_of(sampled));
    for (size_t i = 0; i < sampled->history.placements.count; i++) {
        fputc(',', target);
        write_json(target, placement_of(&sampled->history.placements.items[i]));
    }
    fputs("]</script>\n", target);
}

void write_page(FILE *target, const run_samples *runs, size_t count)
{
    fprintf(target,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
            "<title>zonereplay</title>\n<style>\n%s</style>\n%s",
            embedded_page_css, embedded_body_html);
    fputs("<script type=\"application/json\" id=\"data\">", target);
    write_json(target, overview_of(runs, count));
    fputs("</script>\n", target);
    for (size_t i = 0; i < count; i++) {
        write_run(target, &runs[i]);
    }
    fprintf(target, "<script>\n%s</script>\n", embedded_page_js);
}
