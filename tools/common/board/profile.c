/* Board profiles: INI files, shipped or the user's. */
#include <ctype.h>
#include <ini.h>
#include <string.h>
#include <sys/stat.h>

#include "common/board/cached_memory.h"
#include "common/board/figures.h"
#include "common/support/lines.h"
#include "common/support/memory.h"
#include "common/support/paths.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonekit/zone.h"

#define EXTENSION ".ini"
#define NO_BREAK_SPACE "\xC2\xA0" /* comes along with text copied from a web page */

enum { PROFILE_FORMAT = 2, SECTION_LENGTH_MAX = 49 /* inih cuts longer ones silently */ };
enum { SECTION_BOARD, SECTION_POOL, SECTION_CACHE, SECTION_FLASH };

typedef struct profile_parser {
    board *target;
    line_reader lines;
    failure *why;
    bool failed;
    bool section_is_empty;
    uint32_t board_keys_set;
    uint32_t pool_keys_set[BOARD_POOLS_MAX];
    uint32_t cache_keys_set[BOARD_CACHES_MAX];
    uint32_t flash_keys_set;
} profile_parser;

static char *unquote(char *value)
{
    value = trim(value);
    const size_t length = strlen(value);
    if (length < 2 || *value != '"' || strchr(value + 1, '"') != value + length - 1) {
        return value;
    }
    value[length - 1] = '\0';
    return value + 1;
}

/* Cuts "(basis: source)" off a value. */
static bool take_mark(char *value, provenance *from, failure *why)
{
    *from = (provenance){.basis = BASIS_GIVEN};
    char *mark = strchr(value, '(');
    if (!mark) {
        return true;
    }
    char *last = mark + strlen(mark) - 1;
    if (*last != ')') {
        return fail(why, "a mark ends the line, as in: 156MHz (sourced: the data sheet)");
    }
    *last = '\0';
    *mark++ = '\0';
    const char *const bases[] = {figure_basis_text(BASIS_SOURCED), figure_basis_text(BASIS_DERIVED),
                                 figure_basis_text(BASIS_ASSUMED)};
    size_t index = 0;
    if (!choose_word("mark", trim(strsep(&mark, ":")), bases, COUNT_OF(bases), &index, why)) {
        return false;
    }
    from->basis = (figure_basis)(BASIS_SOURCED + index);
    snprintf(from->source, sizeof from->source, "%s", mark ? trim(mark) : "");
    return true;
}

static bool set_in_memory(profile_parser *parser, board_pool *memory, uint32_t *keys_set,
                          const char *key, char *value)
{
    provenance from;
    return take_mark(value, &from, parser->why) &&
           set_pool_figure(parser->target, memory, key, unquote(value), &from, keys_set,
                           parser->why);
}

static bool set_in_pool(profile_parser *parser, const char *name, const char *key, char *value)
{
    board *target = parser->target;
    const size_t index = find_pool(target, name);
    if (index == target->pool_count) {
        if (!board_add_pool(target, 0, parser->why)) {
            return false;
        }
        target->pools[index] = (board_pool){.caps = ZONE_CAP_BYTE_WRITE};
        if (!set_pool_name(&target->pools[index], name, parser->why)) {
            return false;
        }
    }
    return set_in_memory(parser, &target->pools[index], &parser->pool_keys_set[index], key, value);
}

static bool note_key(profile_parser *parser, uint32_t *keys_set, size_t identity, const char *key)
{
    const bool repeated = *keys_set >> identity & 1;
    *keys_set |= 1U << identity;
    return !repeated || fail(parser->why, "'%s' is given twice", key);
}

static bool set_in_cache(profile_parser *parser, const char *name, const char *key, char *value)
{
    provenance from;
    size_t number = 0;
    size_t identity = 0;
    return name_cache(parser->target, *name ? name : "cache", &number, parser->why) &&
           take_mark(value, &from, parser->why) &&
           set_cache_figure(&parser->target->caches[number - 1], key, unquote(value), &from,
                            &identity, parser->why) &&
           note_key(parser, &parser->cache_keys_set[number - 1], identity, key);
}

static bool set_in_board(profile_parser *parser, const char *key, char *value)
{
    provenance from;
    size_t identity = 0;
    return take_mark(value, &from, parser->why) &&
           set_board_figure(parser->target, key, unquote(value), &from, &identity, parser->why) &&
           note_key(parser, &parser->board_keys_set, identity, key);
}

static bool set_in_head(profile_parser *parser, const char *key, char *value)
{
    enum { FORMAT, TITLE };
    static const char *const keys[] = {
        "format",           "title", "clock", "cycles_per_instruction", "pointer_size",
        "malloc_alignment", "sdk"};
    size_t index = 0;
    uint64_t format = 0;
    if (!choose_word("key", key, keys, COUNT_OF(keys), &index, parser->why)) {
        return false;
    }
    if (index == TITLE) {
        snprintf(parser->target->title, sizeof parser->target->title, "%s", value);
        return true;
    }
    if (index != FORMAT) {
        return set_in_board(parser, key, value);
    }
    return (parse_count(value, PROFILE_FORMAT, &format, parser->why) && format != 0) ||
           fail(parser->why,
                "board format '%s' is unknown to this release, which reads formats 1 to %d", value,
                PROFILE_FORMAT);
}

static bool set_in_section(profile_parser *parser, char *section, const char *key, char *value)
{
    static const char *const kinds[] = {"board",   "pool",  "cache",  "flash",
                                        "storage", "frame", "display"};
    const char *word = next_word(&section);
    size_t kind = 0;
    if (!word) {
        return fail(parser->why, "'%s' comes before any section, such as [board]", key);
    }
    if (!choose_word("section", word, kinds, COUNT_OF(kinds), &kind, parser->why)) {
        return false;
    }
    if (kind == SECTION_POOL) {
        return set_in_pool(parser, trim(section), key, value);
    }
    if (kind == SECTION_CACHE) {
        return set_in_cache(parser, trim(section), key, value);
    }
    if (*trim(section) != '\0') {
        return fail(parser->why, "[%s] takes no name, but has '%s'", kinds[kind], trim(section));
    }
    if (kind == SECTION_FLASH) {
        return set_in_memory(parser, &parser->target->flash, &parser->flash_keys_set, key, value);
    }
    if (kind == SECTION_BOARD) {
        return set_in_head(parser, key, value);
    }
    g_autofree char *full_key = format_text("%s.%s", kinds[kind], key);
    return set_in_board(parser, full_key, value);
}

static int take_entry(void *context, const char *section, const char *key, const char *value)
{
    profile_parser *parser = context;
    g_autofree char *section_copy = g_strdup(section);
    g_autofree char *value_copy = g_strdup(value);
    parser->section_is_empty = false;
    parser->failed = !set_in_section(parser, section_copy, key, unquote(value_copy)) &&
                     !fail_at_line(&parser->lines, parser->why);
    return !parser->failed;
}

static bool check_line(profile_parser *parser, const char *line, size_t room)
{
    if (*line == '[') {
        if (parser->section_is_empty) {
            return fail(parser->why, "the section before this one is empty");
        }
        if (strcspn(line + 1, "]") > SECTION_LENGTH_MAX) {
            return fail(parser->why, "a section's name has at most %d bytes", SECTION_LENGTH_MAX);
        }
        parser->section_is_empty = true;
    }
    return strlen(line) < room || *line == ';' || *line == '#' ||
           fail(parser->why, "longer than the limit of %zu bytes", room - 1);
}

/* Whether inih knows such comments, and by which signs, depends on how it was built. */
static char *without_comment(char *line)
{
    for (char *sign = line; (sign = strpbrk(sign, ";#")); sign++) {
        if (sign == line || isspace((unsigned char)sign[-1])) {
            *sign = '\0';
            break;
        }
    }
    return line;
}

/* Lines reach inih trimmed, as it would join an indented one to the line before. */
static char *supply_line(char *buffer, int size, void *context)
{
    profile_parser *parser = context;
    char *line = NULL;
    if (parser->failed) {
        return NULL;
    }
    const line_status status = line_read(&parser->lines, &line, parser->why);
    parser->failed = status == LINE_FAILED ||
                     (status == LINE_READ && !check_line(parser, line, (size_t)size - 1) &&
                      !fail_at_line(&parser->lines, parser->why));
    if (parser->failed || status == LINE_END) {
        return NULL;
    }
    for (char *at = line; (at = strstr(at, NO_BREAK_SPACE));) {
        memset(at, ' ', strlen(NO_BREAK_SPACE));
    }
    snprintf(buffer, (size_t)size, "%s", trim(without_comment(line)));
    return buffer;
}

static bool check_memories(const profile_parser *parser, failure *why)
{
    const board *target = parser->target;
    for (const board_pool *pool = target->pools; pool < target->pools + target->pool_count;
         pool++) {
        if (pool->size == 0) {
            return fail(why, "pool '%s' has no size", pool->name);
        }
        if (pool_exceeds_ram(pool)) {
            return fail(why, "pool '%s' has a size of %s, more than its ram of %s", pool->name,
                        format_size(pool->size).text, format_size((uint64_t)pool->ram.value).text);
        }
        if (!check_has_costs(target, pool, why)) {
            return false;
        }
    }
    if (parser->flash_keys_set != 0 &&
        !(check_flash_name(target, why) && check_has_costs(target, &target->flash, why))) {
        return false;
    }
    return target->pool_count > 0 || fail(why, "the profile has no [pool NAME] section");
}

/* A region that no pool claims is in the first if it is written, and otherwise in any flash. */
static void give_homes(board *target)
{
    for (region part = 0; part < REGIONS; part++) {
        const bool is_written = WRITTEN_REGIONS >> part & 1;
        if (board_home(target, part) == NO_MEMORY && (is_written || board_has_flash(target))) {
            (is_written ? target->pools : &target->flash)->holds |= 1U << part;
        }
    }
}

bool board_read(board *target, FILE *file, failure *why)
{
    board_default(target);
    target->frame_cycles = target->display_time = (figure){0};
    snprintf(target->name, sizeof target->name, "board");
    profile_parser parser = {.target = target, .lines = {.file = file}, .why = why};
    const int bad_line = ini_parse_stream(supply_line, &parser, take_entry, &parser);
    if (bad_line != 0 && (!parser.failed || (uint64_t)bad_line < parser.lines.number)) {
        return fail(why, "line %d: expected [section] or key = value", bad_line);
    }
    derive_cached_cycles(target);
    give_homes(target);
    return !parser.failed && (!parser.section_is_empty || fail(why, "the last section is empty")) &&
           check_memories(&parser, why) && board_check(target, why);
}

static int stem_length(const char *name)
{
    return (int)(strlen(name) - (path_has_extension(name, EXTENSION) ? strlen(EXTENSION) : 0));
}

static char *find_shipped(const char *name, failure *why)
{
    g_autofree char *folder = data_path("boards");
    g_autoptr(GPtrArray) names = list_folder(folder);
    for (guint i = names->len; i-- > 0;) {
        char *file = names->pdata[i];
        if (path_has_extension(file, EXTENSION)) {
            file[stem_length(file)] = '\0';
        } else {
            g_ptr_array_remove_index(names, i);
        }
    }
    const char *const *stems = (const char *const *)names->pdata;
    size_t index = 0;
    return choose_word("board", name, stems, names->len, &index, why)
               ? format_text("%s/%s" EXTENSION, folder, stems[index])
               : NULL;
}

bool board_load(board *target, const char *name_or_path, failure *why)
{
    /* A shipped name wins over a file that happens to have it, such as a program called "gba". */
    const bool is_path = strchr(name_or_path, '/') || path_has_extension(name_or_path, EXTENSION);
    g_autofree char *shipped = is_path ? NULL : find_shipped(name_or_path, why);
    struct stat status;
    if (!is_path && !shipped && stat(name_or_path, &status) != 0) {
        return false;
    }
    const char *path = shipped ? shipped : name_or_path;
    FILE *file = input_open(path, why);
    const bool loaded = file && input_close(file, board_read(target, file, why), path, why);
    const char *name = path_base_name(path);
    if (loaded && stem_length(name) > 0) {
        snprintf(target->name, sizeof target->name, "%.*s", stem_length(name), name);
    }
    return loaded;
}
