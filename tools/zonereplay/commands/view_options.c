#include "zonereplay/commands/view_options.h"

#include <strings.h>

#include "common/support/paths.h"
#include "common/support/units.h"

static bool read_path(void *context, const char *path, failure *why)
{
    const char **slot = context;
    const char *earlier = *slot;
    *slot = path;
    return !earlier ||
           fail(why, "%s and %s: each kind of output can be written only once", earlier, path);
}

static bool read_frame(void *frame, const char *word, failure *why)
{
    *(uint64_t *)frame = VIEW_LAST_FRAME;
    return strcasecmp(word, "last") == 0 || parse_count(word, INT64_MAX, frame, why) ||
           fail_within(why, "--map takes a frame or 'last'");
}

void add_view_options(command_line *line, view_options *options)
{
    static const char *const colourings[COLOURINGS] = {"tag", "heat"};
    const char **paths = options->paths;
    const option_spec table[] = {
        {.help = "Pictures and exports:", .group = 1},
        {"plot", "FILE",
         "Plot each pool's use and fragmentation, and the stall, against time (.png or .svg)",
         .read = read_path, .context = &paths[VIEW_PLOT]},
        {"heap-map", "FILE", "Draw address against time for each pool (.png or .svg)",
         .read = read_path, .context = &paths[VIEW_HEAP_MAP]},
        {"side-by-side", NULL, "Draw the heap maps of classic and zone together",
         .given = &options->side_by_side},
        {"map", "FRAME",
         "Print the heap at the end of a frame, in place of the report; 'last' is where a run "
         "fails",
         .given = &options->map, .read = read_frame, .context = &options->map_frame},
        {"colour", "tag|heat", "Colour --heap-map and --map by tag (the default), or by accesses",
         .choice = &options->colours, .what = "colouring", .choices = colourings,
         .most = COLOURINGS},
        {.name = "color"},
        {"html", "FILE",
         "Write one offline page: the verdict, explain's advice, and every frame's stall, causes "
         "and heap",
         .read = read_path, .context = &paths[VIEW_HTML]},
        {"csv", "FILE", "Write a row for each frame; - is stdout", .read = read_path,
         .context = &paths[VIEW_CSV]},
        {"massif", "FILE", "Write the pinned blocks for ms_print", .read = read_path,
         .context = &paths[VIEW_MASSIF]},
        {"chrome-trace", "FILE", "Write frames, stalls and pools as JSON for Perfetto",
         .read = read_path, .context = &paths[VIEW_CHROME_TRACE]}};
    ADD_OPTIONS(line, table);
}

static bool exports_to_stdout(const view_options *options)
{
    for (size_t file = 0; file < VIEW_FILES; file++) {
        if (path_is_stdout(options->paths[file])) {
            return true;
        }
    }
    return false;
}

bool view_takes_stdout(const view_options *options)
{
    return options->map || exports_to_stdout(options);
}

void check_view_options(const view_options *options)
{
    for (size_t file = 0; file < VIEW_FILES; file++) {
        for (size_t other = 0; options->paths[file] && other < file; other++) {
            if (g_strcmp0(options->paths[other], options->paths[file]) == 0) {
                exit_with_usage_error("%s is named for two outputs", options->paths[file]);
            }
        }
    }
    if (options->side_by_side && !options->paths[VIEW_HEAP_MAP]) {
        exit_with_usage_error("--side-by-side needs --heap-map");
    }
    if (options->colours != COLOUR_BY_TAG && !options->paths[VIEW_HEAP_MAP] && !options->map) {
        exit_with_usage_error("--colour needs --heap-map or --map");
    }
    if (options->map && exports_to_stdout(options)) {
        exit_with_usage_error("--map and an export cannot share stdout");
    }
}
