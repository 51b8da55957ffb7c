/* heaptrack's interpreted data. A line is a letter and hexadecimal numbers:
 *
 *   s TEXT                    a string          t CALLER PARENT   a stack
 *   i ADDRESS MODULE FRAMES   a caller          a SIZE STACK      a kind of block
 *   + KIND                    an allocation     - KIND            a free
 *
 * Strings, callers and stacks are numbered from 1 as they come, and kinds from 0. */
#include <inttypes.h>
#include <string.h>

#include "common/support/paths.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "trace/import/job.h"

enum {
    FIRST_FORMAT = 1,
    FORMAT_WITH_LENGTHS = 3, /* a string starts with its length */
    LAST_FORMAT = 3,
    RELEASE_WITH_END_MARK = 0x10200 /* it notes the resident size when the program exits */
};

/* A site is NULL where a caller or a stack has only wrappers. */
typedef struct caller {
    const char *site;
    const char *outermost;
    bool is_of_start_up; /* it lies in the dynamic loader or libstdc++ */
} caller;

/* heaptrack loads libstdc++ into any program, and that takes 71K for exceptions as it starts. */
typedef struct call_stack {
    const char *site;
    bool is_of_start_up; /* all its callers are */
} call_stack;

typedef struct block_kind {
    uint64_t size;
    call_stack from;
    uint32_t latest; /* of its live blocks; 0 for none */
} block_kind;

typedef struct heaptrack_parser {
    import_job *job;
    uint64_t release, format;
    GStringChunk *texts;
    GHashTable *wraps; /* is_wrapper() by the address of a function's name, as that is slow */
    ARRAY_OF(const char *) strings;
    ARRAY_OF(caller) callers;
    ARRAY_OF(call_stack) stacks;
    ARRAY_OF(block_kind) kinds;

    /* Blocks have no addresses, so each gets a number. It is on its kind's list or the spare one.
     */
    ARRAY_OF(uint32_t) next_block;
    uint32_t spare_block;
    uint64_t size_just_freed; /* 0 unless the latest call was a free */
    uint64_t start_up_bytes;
    char last_letter;
    bool has_summary;
    bool has_wide_addresses;
} heaptrack_parser;

static bool take_hex(char **cursor, const char *what, uint64_t *number, failure *why)
{
    char *digit = skip_space(*cursor);
    const char *first = digit;
    for (*number = 0; g_ascii_isxdigit(*digit) && *number >> 60 == 0; digit++) {
        *number = *number << 4 | (uint64_t)g_ascii_xdigit_value(*digit);
    }
    *cursor = digit;
    return (digit != first && (*digit == '\0' || g_ascii_isspace(*digit))) ||
           fail(why, "%s is missing, or not a hexadecimal number of 64 bits", what);
}

static bool take_index(char **cursor, const char *what, size_t count, uint64_t *index, failure *why)
{
    return take_hex(cursor, what, index, why) &&
           (*index < count || fail(why, "%s, %" PRIx64 ", has not been defined", what, *index));
}

/* NULL for the string 0. */
static bool take_string(const heaptrack_parser *parser, char **cursor, const char *what,
                        const char **text, failure *why)
{
    uint64_t index = 0;
    const bool taken = take_index(cursor, what, parser->strings.count, &index, why);
    *text = parser->strings.items[taken ? index : 0];
    return taken;
}

static bool read_string(heaptrack_parser *parser, char *cursor, failure *why)
{
    uint64_t length = 0;
    if (parser->format >= FORMAT_WITH_LENGTHS &&
        !take_hex(&cursor, "the string's length", &length, why)) {
        return false;
    }
    ARRAY_PUSH(&parser->strings, g_string_chunk_insert(parser->texts, skip_space(cursor)));
    return true;
}

static bool wraps(heaptrack_parser *parser, const char *function)
{
    void *known = NULL;
    if (!g_hash_table_lookup_extended(parser->wraps, function, NULL, &known)) {
        known = GINT_TO_POINTER(is_wrapper(function, &parser->job->options->wrappers));
        g_hash_table_insert(parser->wraps, (void *)function, known);
    }
    return known != NULL;
}

/* An inlined function may be named without its namespace. */
static bool is_of_cpp_library(source_place place)
{
    return place.file != NULL && strstr(place.file, "/include/c++/") != NULL;
}

/* A trace keeps the end of a long name, but it is the start that tells a C++ function. */
static const char *keep_site(heaptrack_parser *parser, source_place place)
{
    enum { FUNCTION_MAX = 160 };
    g_autofree char *function = format_text("%.*s%s", FUNCTION_MAX, place.function,
                                            strlen(place.function) > FUNCTION_MAX ? "..." : "");
    place.function = function;
    g_autofree char *site = site_text(place);
    return g_string_chunk_insert_const(parser->texts, site);
}

/* A frame is a function, and then perhaps a file and a line. Those that the first was inlined into
 * follow it. */
static bool take_frames(heaptrack_parser *parser, char *cursor, caller *found, failure *why)
{
    while (has_word(cursor) && found->site == NULL) {
        source_place place = {0};
        uint64_t line = 0;
        if (!take_string(parser, &cursor, "the function", &place.function, why) ||
            (has_word(cursor) && (!take_string(parser, &cursor, "the file", &place.file, why) ||
                                  !take_hex(&cursor, "the line", &line, why)))) {
            return false;
        }
        if (place.function != NULL) {
            place.line = (int)MIN(line, INT32_MAX);
            place.file = line != 0 ? place.file : NULL;
            found->outermost = keep_site(parser, place);
            const bool is_skipped = wraps(parser, place.function) ||
                                    (is_of_cpp_library(place) && wraps(parser, "std::"));
            found->site = is_skipped ? NULL : found->outermost;
        }
    }
    return true;
}

static bool read_caller(heaptrack_parser *parser, char *cursor, failure *why)
{
    uint64_t address = 0;
    const char *module = NULL;
    caller found = {0};
    if (!take_hex(&cursor, "the address", &address, why) ||
        !take_string(parser, &cursor, "the module", &module, why) ||
        !take_frames(parser, cursor, &found, why)) {
        return false;
    }
    if (found.outermost == NULL) {
        g_autofree char *site =
            format_text("%s:[%#" PRIx64 "]", module ? path_base_name(module) : "?", address);
        found.site = found.outermost = g_string_chunk_insert(parser->texts, site);
    }
    const char *file = module ? path_base_name(module) : "";
    found.is_of_start_up = g_str_has_prefix(file, "ld-") || g_str_has_prefix(file, "libstdc++");
    parser->has_wide_addresses |= address > UINT32_MAX;
    ARRAY_PUSH(&parser->callers, found);
    return true;
}

static bool read_stack(heaptrack_parser *parser, char *cursor, failure *why)
{
    uint64_t index = 0;
    uint64_t parent = 0;
    if (!take_index(&cursor, "the caller", parser->callers.count, &index, why) ||
        !take_index(&cursor, "the parent stack", parser->stacks.count, &parent, why)) {
        return false;
    }
    const caller *innermost = &parser->callers.items[index];
    const call_stack outer = parser->stacks.items[parent];
    const char *site = innermost->site ? innermost->site : outer.site;
    ARRAY_PUSH(&parser->stacks,
               (call_stack){site ? site : innermost->outermost,
                            innermost->is_of_start_up && (parent == 0 || outer.is_of_start_up)});
    return take_end(&cursor, why);
}

static bool read_kind(heaptrack_parser *parser, char *cursor, failure *why)
{
    uint64_t size = 0;
    uint64_t stack = 0;
    if (!take_hex(&cursor, "the size", &size, why) ||
        !take_index(&cursor, "the stack", parser->stacks.count, &stack, why)) {
        return false;
    }
    ARRAY_PUSH(&parser->kinds, (block_kind){size, .from = parser->stacks.items[stack]});
    return take_end(&cursor, why);
}

static uint32_t move_block(heaptrack_parser *parser, uint32_t *from, uint32_t *to)
{
    const uint32_t block = *from;
    *from = parser->next_block.items[block];
    parser->next_block.items[block] = *to;
    return *to = block;
}

/* realloc() is logged as a free and an allocation, yet may need both blocks at once. So a block
 * that could have grown from the one just freed starts with that size, and is then resized. */
static bool allocate_block(heaptrack_parser *parser, block_kind *kind, failure *why)
{
    if (parser->spare_block == 0) {
        parser->spare_block = (uint32_t)parser->next_block.count;
        ARRAY_PUSH(&parser->next_block, 0);
    }
    const uint32_t block = move_block(parser, &parser->spare_block, &kind->latest);
    heap_call call = {ZONE_CALL_ALLOC, block, block, .size = kind->size, .site = kind->from.site};
    if (parser->size_just_freed != 0 && parser->size_just_freed < kind->size) {
        heap_call start = call;
        start.size = parser->size_just_freed;
        start.tag = ZONE_TAG_STATIC;
        if (!converter_call(parser->job->calls, &start, why)) {
            return false;
        }
        call.kind = ZONE_CALL_REALLOC;
        parser->job->header.gaps |= 1 << GAP_RESIZES;
    }
    parser->size_just_freed = 0;
    return import_malloc_call(parser->job, call, why);
}

static bool free_block(heaptrack_parser *parser, block_kind *kind, failure *why)
{
    if (kind->latest == 0) {
        return fail(why, "a block is freed, but none of its size and stack is in use");
    }
    if (parser->next_block.items[kind->latest] != 0) {
        parser->job->header.gaps |= 1 << GAP_ADDRESSES;
    }
    parser->size_just_freed = kind->size;
    const uint32_t block = move_block(parser, &kind->latest, &parser->spare_block);
    return import_malloc_call(parser->job, (heap_call){ZONE_CALL_FREE, .block = block}, why);
}

static bool read_call(heaptrack_parser *parser, char letter, char *cursor, failure *why)
{
    uint64_t index = 0;
    if (!take_index(&cursor, "the kind of block", parser->kinds.count, &index, why) ||
        !take_end(&cursor, why)) {
        return false;
    }
    block_kind *kind = &parser->kinds.items[index];
    if (kind->from.is_of_start_up) {
        parser->start_up_bytes += letter == '+' ? kind->size : 0;
        return true;
    }
    return (letter == '+' ? allocate_block : free_block)(parser, kind, why);
}

static bool read_line(heaptrack_parser *parser, char *line, failure *why)
{
    import_job *job = parser->job;
    char *cursor = line + 1;
    if (*line == '#') {
        parser->has_summary |= take_word(&cursor, "ips:");
        return true;
    }
    parser->last_letter = *line;
    switch (*cursor == '\0' || g_ascii_isspace(*cursor) ? *line : '?') {
    case '+':
    case '-':
        return read_call(parser, *line, cursor, why);
    case 's':
        return read_string(parser, cursor, why);
    case 'i':
        return read_caller(parser, cursor, why);
    case 't':
        return read_stack(parser, cursor, why);
    case 'a':
        return read_kind(parser, cursor, why);
    case 'X':
        snprintf(job->header.description, sizeof job->header.description, "%s", skip_space(cursor));
        return true;
    case 'A': /* attached to a running program */
        job->header.gaps |= 1 << GAP_EARLIER_BLOCKS;
        return true;
    case 'c': /* the time */
    case 'R': /* the resident size */
    case 'I': /* the machine */
    case 'S': /* a leak to overlook */
        return true;
    case 'x':
    case 'm':
        return fail(why, "this is the raw data of 'heaptrack --raw'; on a machine with the "
                         "program's files, run the command that heaptrack printed at the end "
                         "(heaptrack_interpret), and import what that writes");
    default:
        return fail(why, "heaptrack writes no line that starts with '%.20s'", next_word(&line));
    }
}

static bool read_version(heaptrack_parser *parser, char *cursor, failure *why)
{
    parser->format = FIRST_FORMAT;
    return (take_word(&cursor, "v") || fail(why, "heaptrack's data starts with 'v'")) &&
           take_hex(&cursor, "heaptrack's version", &parser->release, why) &&
           (!has_word(cursor) || take_hex(&cursor, "the format", &parser->format, why)) &&
           ((parser->format >= FIRST_FORMAT && parser->format <= LAST_FORMAT) ||
            fail(why,
                 "heaptrack's format %" PRIu64 " is unknown to this release, which reads "
                 "formats %d to %d",
                 parser->format, FIRST_FORMAT, LAST_FORMAT));
}

static bool read_lines(heaptrack_parser *parser, failure *why)
{
    import_job *job = parser->job;
    bool understood = read_version(parser, job->line, why) && import_advance(job, why);
    while (understood && job->line) {
        const bool is_whole = job->lines.terminated || *job->line == '#';
        understood = (!is_whole || read_line(parser, job->line, why)) && import_advance(job, why);
    }
    if (!parser->has_summary) {
        import_cut_short(job, "the data lacks heaptrack's last lines");
    } else if (parser->last_letter != 'R' && parser->release >= RELEASE_WITH_END_MARK &&
               parser->format > FIRST_FORMAT) {
        import_cut_short(job, "the program did not exit normally, and its last calls are lost");
    }
    if (parser->start_up_bytes > 0) {
        import_warn(job, "left out: %s bytes that the host's C++ library takes as it is loaded",
                    format_count(parser->start_up_bytes).text);
    }
    if (parser->has_wide_addresses) {
        import_warn_of_64_bits(job);
    }
    return understood;
}

bool import_heaptrack(import_job *job, failure *why)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    g_autoptr(GHashTable) known_wrappers = g_hash_table_new(NULL, NULL);
    heaptrack_parser parser = {job, .texts = texts, .wraps = known_wrappers};
    ARRAY_EXTEND(&parser.strings, 1);
    ARRAY_EXTEND(&parser.callers, 1);
    ARRAY_EXTEND(&parser.stacks, 1);
    ARRAY_EXTEND(&parser.next_block, 1);
    import_malloc_start(job, "heaptrack data");
    job->header.gaps |= 1 << GAP_RARE_CALLS;
    job->lines.cuts_long_lines = true; /* the names of C++ templates have no limit */
    const bool understood = read_lines(&parser, why);
    free((void *)parser.strings.items);
    free(parser.callers.items);
    free(parser.stacks.items);
    free(parser.kinds.items);
    free(parser.next_block.items);
    return understood;
}
