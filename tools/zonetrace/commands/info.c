#include <stdlib.h>

#include "common/report/report.h"
#include "common/support/options.h"
#include "trace/trace.h"
#include "zonetrace/collect/outside_tally.h"
#include "zonetrace/commands/commands.h"

enum { LEVELS_LISTED_MAX = 100, SCREEN_WIDTH = 80, LABEL_WIDTH = 16 };

typedef struct trace_totals {
    uint64_t of_kind[TRACE_FRAME + 1];
    uint64_t uses;
    uint64_t level_frames;
    uint64_t level_count;
    uint64_t block_bytes;
    uint64_t cached_bytes;
    uint64_t rebuilt_objects;
    uint64_t mapped_objects;
    uint64_t load_bytes;
    outside_use use;
    outside_tally outside;
    uint64_t outside_count[REGIONS];
    uint32_t levels[LEVELS_LISTED_MAX]; /* name ids */
} trace_totals;

static bool add_event(void *context, const trace_event *event, failure *why)
{
    (void)why;
    trace_totals *totals = context;
    totals->of_kind[event->kind]++;
    outside_tally_add(&totals->outside, event);
    if (event->kind == TRACE_USE) {
        totals->uses++;
    } else if (event->kind == TRACE_REPEAT) {
        totals->uses += (uint64_t)event->id * event->value;
    } else if (event->kind == TRACE_ALLOC) {
        totals->block_bytes += event->object->size;
    } else if (event->kind == TRACE_OUTSIDE) {
        totals->outside_count[event->tag]++;
    } else if (event->kind == TRACE_DEFINE) {
        totals->cached_bytes += event->object->size;
        totals->mapped_objects += event->object->mapped;
        totals->rebuilt_objects += event->object->rebuilt;
    } else if (event->kind == TRACE_LOAD) {
        totals->load_bytes += event->value;
    } else if (event->kind == TRACE_FRAME) {
        totals->level_frames += event->value;
    } else if (event->kind == TRACE_LEVEL && event->id != 0) {
        if (totals->level_count < LEVELS_LISTED_MAX) {
            totals->levels[totals->level_count] = event->id;
        }
        totals->level_count++;
    }
    return true;
}

static void print_levels(const trace_reader *reader, const trace_totals *totals)
{
    int column = printf("%-*s%s%s", LABEL_WIDTH, "Levels", format_count(totals->level_count).text,
                        totals->level_count > 0 ? ":" : "");
    for (size_t i = 0; i < totals->level_count && i < LEVELS_LISTED_MAX; i++) {
        if (column > SCREEN_WIDTH - LABEL_WIDTH / 2) {
            column = printf("\n%*s", LABEL_WIDTH - 1, "");
        }
        column += printf(" %s", printable(trace_reader_name(reader, totals->levels[i])).text);
    }
    puts(totals->level_count > LEVELS_LISTED_MAX ? " ..." : "");
}

static void print_outside(const trace_totals *totals)
{
    const byte_gauge *bytes = totals->use.asked;
    const uint64_t *count = totals->outside_count;
    if (!totals->use.recorded) {
        puts("Outside a zone  not recorded");
        return;
    }
    printf("Code            about %s\n", format_traffic(bytes[REGION_CODE].peak).text);
    printf("Constants       %s, %s in all\n", format_count(count[REGION_CONSTANTS]).text,
           format_traffic(bytes[REGION_CONSTANTS].peak).text);
    printf("Static data     %s, %s in all\n", format_number_of(count[REGION_DATA], "object").text,
           format_traffic(bytes[REGION_DATA].peak).text);
    printf("C heap          %s, %s at the peak\n",
           format_number_of(count[REGION_HEAP], "block").text,
           format_traffic(bytes[REGION_HEAP].peak).text);
    printf("Stack           %s at the peak\n", format_traffic(bytes[REGION_STACK].peak).text);
}

static json_t *outside_json(const trace_totals *totals)
{
    static const char *const names[REGIONS] = {"code", "constants", "data", "heap", "stack"};
    json_t *regions = json_object();
    for (region part = 0; part < REGIONS; part++) {
        json_put(regions, names[part],
                 json_pack("{so so}", "objects", json_count(totals->outside_count[part]),
                           "peak_bytes", json_count(totals->use.asked[part].peak)));
    }
    return regions;
}

static void print_text(const trace_reader *reader, const trace_totals *totals)
{
    const trace_header *header = trace_reader_header(reader);
    const uint64_t *count = totals->of_kind;
    printf("Program         %s\n", printable(header->program).text);
    printf("Description     %s\n", printable(header->description).text);
    if (header->incomplete) {
        puts("Incomplete      the recording lost its end");
    }
    report_gaps(stdout, header->gaps, LABEL_WIDTH);
    if (header->malloc_only) {
        puts("Heap            malloc() alone, whose blocks stand for a zone's");
    }
    if (header->pointer_size != 0) {
        printf("Pointers        %u bits\n", header->pointer_size * 8U);
    }
    if (header->frame_calls != 0) {
        printf("Frames          %s, one for every %s\n", format_count(count[TRACE_FRAME]).text,
               format_number_of(header->frame_calls, "call").text);
    } else {
        printf("Frames          %s, of which %s in play\n", format_count(count[TRACE_FRAME]).text,
               format_count(totals->level_frames).text);
    }
    print_levels(reader, totals);
    printf("Blocks          %s allocated, %s in all\n", format_count(count[TRACE_ALLOC]).text,
           format_traffic(totals->block_bytes).text);
    if (count[TRACE_REFUSED] > 0) {
        printf("Refused         %s\n", report_refusals_text(count[TRACE_REFUSED]).text);
    }
    printf("Cached objects  %s, %s in all; %s are rebuilt, the rest loaded\n",
           format_count(count[TRACE_DEFINE]).text, format_traffic(totals->cached_bytes).text,
           format_count(totals->rebuilt_objects).text);
    if (totals->mapped_objects > 0) {
        printf("Mapped          %s of them are used in place, in flash\n",
               format_count(totals->mapped_objects).text);
    }
    printf("Uses of them    %s\n", format_count(totals->uses).text);
    printf("Other loads     %s, %s in all\n", format_count(count[TRACE_LOAD]).text,
           format_traffic(totals->load_bytes).text);
    print_outside(totals);
    printf("Access counts   %s\n",
           header->has_accesses ? "yes" : "no, so the cost of slow pools is unknown");
    if (header->has_lines) {
        printf("Cache lines     yes, with %s sampled touches\n",
               format_count(count[TRACE_TOUCH]).text);
    } else {
        puts("Cache lines     no, so the cost of memory behind a cache is a range");
    }
}

static void print_json(const trace_reader *reader, const trace_totals *totals)
{
    const trace_header *header = trace_reader_header(reader);
    json_t *root =
        must_have(json_pack("{s:s, s:s, s:b, s:b}", "program", printable(header->program).text,
                            "description", printable(header->description).text, "incomplete",
                            header->incomplete, "has_accesses", header->has_accesses));
    json_put(root, "has_lines", json_boolean(header->has_lines));
    json_put(root, "malloc_only", json_boolean(header->malloc_only));
    json_put(root, "pointer_size", json_count(header->pointer_size));
    json_put(root, "frames", json_count(totals->of_kind[TRACE_FRAME]));
    json_put(root, "frame_calls", json_count(header->frame_calls));
    json_put(root, "gaps", report_gaps_json(header->gaps));
    json_put(root, "refusals", json_count(totals->of_kind[TRACE_REFUSED]));
    json_put(root, "level_frames", json_count(totals->level_frames));
    json_put(root, "levels", json_count(totals->level_count));
    json_put(root, "blocks", json_count(totals->of_kind[TRACE_ALLOC]));
    json_put(root, "block_bytes", json_count(totals->block_bytes));
    json_put(root, "cached_objects", json_count(totals->of_kind[TRACE_DEFINE]));
    json_put(root, "cached_bytes", json_count(totals->cached_bytes));
    json_put(root, "rebuilt_objects", json_count(totals->rebuilt_objects));
    json_put(root, "mapped_objects", json_count(totals->mapped_objects));
    json_put(root, "uses", json_count(totals->uses));
    json_put(root, "other_loads", json_count(totals->of_kind[TRACE_LOAD]));
    json_put(root, "other_load_bytes", json_count(totals->load_bytes));
    json_put(root, "outside", totals->use.recorded ? outside_json(totals) : NULL);
    report_print_json(stdout, root);
}

int info_command(int argc, char **argv)
{
    bool json = false;
    const option_spec own[] = {{"json", NULL, JSON_HELP, .given = &json}};
    command_line line = {"TRACE", .doc = "Check every byte of a trace, and say what it holds."};
    ADD_OPTIONS(&line, own);
    const char *input = parse_file_command(&line, argc, argv);
    failure why;
    trace_totals totals = {.outside.use = &totals.use};
    trace_reader *reader = trace_reader_open(input, &why);
    const bool sound = reader && trace_read_all(reader, add_event, &totals, &why);
    if (sound) {
        (json ? print_json : print_text)(reader, &totals);
    }
    trace_reader_free(reader);
    outside_tally_free(&totals.outside);
    return sound ? EXIT_SUCCESS : report_failure(&why);
}
