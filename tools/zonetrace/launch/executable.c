#include "zonetrace/launch/executable.h"

#include <string.h>

#include "common/support/text.h"
#include "trace/trace.h"
#include "zonetrace/launch/debug_info.h"

typedef struct reading {
    Dwfl_Module *module;
    sites *names;
    const executable_wishes *wishes;
    executable found;
    debug_info declared;
    code_scan scan;
    ARRAY_OF(wire_static) other_constants;
    bool caches_lumps, hooks_lumps; /* it has W_CacheLumpNum(), and some call of that is wrapped */
} reading;

static Elf_Scn *section_at(const reading *state, uint32_t address, GElf_Shdr *header)
{
    Dwarf_Addr offset = address;
    Dwarf_Addr bias = 0;
    Elf_Scn *section = dwfl_module_address_section(state->module, &offset, &bias);
    return section != NULL && gelf_getshdr(section, header) != NULL ? section : NULL;
}

static void add_object(reading *state, const char *name, wire_static place,
                       const GElf_Shdr *section)
{
    const declared_variable *variable =
        g_hash_table_lookup(state->declared.variables, GUINT_TO_POINTER(place.start));
    place.region = section->sh_flags & SHF_WRITE ? REGION_DATA : REGION_CONSTANTS;
    if (variable != NULL || g_str_has_prefix(name, "__compound_literal")) {
        ARRAY_PUSH(&state->found.statics,
                   (static_symbol){.place = place,
                                   .name = symbol_stem(name),
                                   .file = variable != NULL ? variable->file : NULL,
                                   .alignment = variable != NULL ? variable->alignment : 0,
                                   .is_zeroed = section->sh_type == SHT_NOBITS});
    } else if (place.region == REGION_CONSTANTS && !g_str_has_prefix(name, "CSWTCH")) {
        ARRAY_PUSH(&state->other_constants, place);
    }
}

static void add_function(reading *state, const char *name, wire_function function)
{
    const char *frame_function = state->wishes->frame_function;
    function.is_wrapper = sites_is_wrapper(state->names, name);
    /* A part that the compiler has split off does not run in every call. */
    function.ends_frame = frame_function != NULL && symbol_matches(name, frame_function) &&
                          strstr(name, ".part") == NULL && strstr(name, ".cold") == NULL;
    state->found.head.names_frames |= function.ends_frame;
    state->caches_lumps |= strcmp(name, "W_CacheLumpNum") == 0;
    ARRAY_PUSH(&state->found.functions, function);
}

static void add_symbol(reading *state, int index)
{
    GElf_Sym symbol;
    GElf_Addr address = 0;
    GElf_Shdr section;
    const char *name =
        dwfl_module_getsym_info(state->module, index, &symbol, &address, NULL, NULL, NULL);
    const uint32_t start = (uint32_t)address;
    if (name == NULL || symbol.st_size == 0 || section_at(state, start, &section) == NULL) {
        return;
    }
    const uint32_t size = (uint32_t)symbol.st_size;
    const uint32_t frame =
        GPOINTER_TO_UINT(g_hash_table_lookup(state->declared.frames, GUINT_TO_POINTER(start)));
    if (g_str_has_prefix(name, "__asan_")) {
        g_hash_table_add(state->scan.callbacks, GUINT_TO_POINTER(start));
    } else if (strcmp(name, "access_counters") == 0) {
        state->scan.counter_table = start;
    } else if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT) {
        add_object(state, name, (wire_static){.start = start, .size = size, .span = size},
                   &section);
    } else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && frame != 0) {
        add_function(state, name, (wire_function){start, size, .frame_bytes = frame});
    }
    state->hooks_lumps |= strcmp(name, "__wrap_W_CacheLumpNum") == 0;
}

/* For objects and functions alike, which both begin with their address. */
static int by_start(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The compiler gives equal things one address. */
static void drop_aliases(executable *program)
{
    size_t kept = 0;
    for (size_t i = 0; i < program->statics.count; i++) {
        static_symbol *items = program->statics.items;
        if (kept == 0 ||
            items[i].place.start - items[kept - 1].place.start >= items[kept - 1].place.size) {
            items[kept++] = items[i];
        }
    }
    program->statics.count = kept;
    kept = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        wire_function *items = program->functions.items;
        if (kept == 0 || items[i].start != items[kept - 1].start) {
            items[kept++] = items[i];
        }
    }
    program->functions.count = kept;
}

static void scan_function(reading *state, const wire_function *function)
{
    GElf_Shdr section = {0};
    const Elf_Data *text = elf_getdata(section_at(state, function->start, &section), NULL);
    if (text == NULL || text->d_buf == NULL ||
        function->start - section.sh_addr + function->size > text->d_size) {
        return;
    }
    const uint8_t *code = (const uint8_t *)text->d_buf + (function->start - section.sh_addr);
    state->found.code_bytes += scan_code(&state->scan, function, code);
}

/* The program's files are linked before the probe's, so its strings and jump tables are what no
 * symbol covers, up to the first constant that follows all of its own. */
static void add_nameless_constants(reading *state)
{
    executable *program = &state->found;
    GElf_Shdr section;
    ARRAY_SORT(&state->other_constants, by_start);
    if (state->other_constants.count == 0 ||
        section_at(state, ARRAY_LAST(&state->other_constants)->start, &section) == NULL) {
        return;
    }
    const uint32_t start = (uint32_t)section.sh_addr;
    uint32_t end = start;
    uint32_t named = 0;
    for (const static_symbol *it = program->statics.items;
         it < program->statics.items + program->statics.count; it++) {
        if (it->place.start - start < section.sh_size) {
            end = it->place.start + it->place.size;
            named += it->place.size;
        }
    }
    for (size_t i = 0; i < state->other_constants.count; i++) {
        const wire_static *other = &state->other_constants.items[i];
        if (other->start > end && other->start > start + sizeof(uint64_t)) {
            end = other->start;
            break;
        }
    }
    if (end - start > named) {
        const wire_static place = {start, end - start - named, end - start, REGION_CONSTANTS};
        ARRAY_PUSH(&program->statics, (static_symbol){.place = place, .is_passed = true});
    }
}

static bool check(const reading *state, failure *why)
{
    const char *frame_function = state->wishes->frame_function;
    if (state->found.statics.count + WIRE_CODE_AND_STACK_IDS > TRACE_ID_MAX) {
        return fail(why, "it has more static objects than the limit of %d", TRACE_ID_MAX);
    }
    if (frame_function != NULL && !state->found.head.names_frames) {
        return fail(
            why,
            "it has no function '%s' for --frame. One that is always inlined, or is compiled "
            "without the probe's flags, cannot end a frame",
            frame_function);
    }
    for (size_t i = 0; i < state->wishes->wrappers.count; i++) {
        const char *given = state->wishes->wrappers.items[i];
        if (!sites_has_function(state->names, given + (*given == '!'))) {
            return fail(why, "it has no function '%s' for --wrapper", given + (*given == '!'));
        }
    }
    return !state->caches_lumps || state->hooks_lumps ||
           fail(why,
                "its calls of W_CacheLumpNum() cannot be seen: compile each of DOOM's files apart");
}

bool executable_read(executable *program, sites *names, const executable_wishes *wishes,
                     failure *why)
{
    reading state = {sites_module(names), names, wishes,
                     .scan.callbacks = g_hash_table_new(NULL, NULL)};
    state.declared = debug_info_read(state.module, &state.found.head);
    for (int index = 1; index < dwfl_module_getsymtab(state.module); index++) {
        add_symbol(&state, index);
    }
    ARRAY_SORT(&state.found.statics, by_start);
    ARRAY_SORT(&state.found.functions, by_start);
    drop_aliases(&state.found);
    state.scan.statics = state.found.statics.items;
    state.scan.static_count = state.found.statics.count;
    for (size_t i = 0; i < state.found.functions.count; i++) {
        scan_function(&state, &state.found.functions.items[i]);
    }
    if (state.found.functions.count > 0) {
        add_nameless_constants(&state);
    }
    debug_info_free(&state.declared);
    g_hash_table_destroy(state.scan.callbacks);
    free(state.other_constants.items);
    state.found.head.static_count = (uint32_t)state.found.statics.count;
    state.found.head.function_count = (uint32_t)state.found.functions.count;
    state.found.head.frame_limit = wishes->frame_limit;
    *program = state.found;
    return check(&state, why);
}

void executable_free(executable *program)
{
    free(program->statics.items);
    free(program->functions.items);
}
