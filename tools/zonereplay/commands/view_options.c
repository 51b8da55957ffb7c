#include <string.h>
#include <strings.h>

#include "common/support/command.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonereplay/view/view.h"

enum { KEY_FILE = 0x7800, KEY_COLOUR = KEY_FILE + VIEW_FILES, KEY_SIDE_BY_SIDE, KEY_MAP };

static const struct argp_option option_list[] = {
    {.doc = "Pictures and exports:"},
    {"plot", KEY_FILE + VIEW_PLOT, "FILE", 0,
     "Plot each pool's use and fragmentation, and the stall, against time (.png or .svg)", 0},
    {"heap-map", KEY_FILE + VIEW_HEAP_MAP, "FILE", 0,
     "Draw address against time for each pool (.png or .svg)", 0},
    {"side-by-side", KEY_SIDE_BY_SIDE, NULL, 0, "Draw the heap maps of classic and zone together",
     0},
    {"map", KEY_MAP, "FRAME", 0,
     "Print the heap at the end of a frame, in place of the report; 'last' is where a run fails",
     0},
    {"colour", KEY_COLOUR, "tag|heat", 0,
     "Colour --heap-map and --map by tag (the default), or by accesses", 0},
    {"color", 0, NULL, OPTION_ALIAS, NULL, 0},
    {"html", KEY_FILE + VIEW_HTML, "FILE", 0,
     "Write one offline page with timelines, heap maps and tables, for zone and classic", 0},
    {"csv", KEY_FILE + VIEW_CSV, "FILE", 0, "Write a row for each frame; - is stdout", 0},
    {"massif", KEY_FILE + VIEW_MASSIF, "FILE", 0, "Write the pinned blocks for ms_print", 0},
    {"chrome-trace", KEY_FILE + VIEW_CHROME_TRACE, "FILE", 0,
     "Write frames, stalls and pools as JSON for Perfetto", 0},
    {0}};

static void set_path(view_options *options, view_file file, const char *path)
{
    for (size_t other = 0; other < VIEW_FILES; other++) {
        if (options->paths[other] && other == file) {
            exit_with_usage_error("%s and %s: each kind of output can be written only once",
                                  options->paths[other], path);
        }
        if (options->paths[other] && strcmp(options->paths[other], path) == 0) {
            exit_with_usage_error("%s is named for two outputs", path);
        }
    }
    options->paths[file] = path;
}

static colouring parse_colouring(const char *word)
{
    static const char *const words[COLOURINGS] = {"tag", "heat"};
    size_t index = 0;
    failure why;
    if (!choose_word("colouring", word, words, COLOURINGS, &index, &why)) {
        exit_with_failure(&why);
    }
    return (colouring)index;
}

static uint64_t parse_frame(const char *word)
{
    uint64_t frame = VIEW_LAST_FRAME;
    failure why;
    if (strcasecmp(word, "last") != 0 && !parse_count(word, INT64_MAX, &frame, &why)) {
        exit_with_usage_error("--map takes a frame or 'last': %s", why.text);
    }
    return frame;
}

static bool exports_to_stdout(const view_options *options)
{
    for (size_t file = 0; file < VIEW_FILES; file++) {
        const char *path = options->paths[file];
        if (path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)) {
            return true;
        }
    }
    return false;
}

bool view_takes_stdout(const view_options *options)
{
    return options->map || exports_to_stdout(options);
}

static void check_together(const view_options *options)
{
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

/* NOLINTNEXTLINE(readability-non-const-parameter): argp's signature */
static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    view_options *options = state->input;
    if (key >= KEY_FILE && key < KEY_FILE + VIEW_FILES) {
        set_path(options, (view_file)(key - KEY_FILE), argument);
    } else if (key == KEY_COLOUR) {
        options->colours = parse_colouring(argument);
    } else if (key == KEY_SIDE_BY_SIDE) {
        options->side_by_side = true;
    } else if (key == KEY_MAP) {
        options->map = true;
        options->map_frame = parse_frame(argument);
    } else if (key == ARGP_KEY_END) {
        check_together(options);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp view_argp = {.options = option_list, .parser = parse_option};
