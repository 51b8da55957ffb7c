#include "zonetrace/launch/sites.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/support/memory.h"

struct sites {
    Dwfl *session;
    Dwfl_Module *module; /* NULL if the executable cannot be read */
    const word_list *wrappers;
    GHashTable *known; /* names by address */
};

/* In place of libdw's own search for separate debug files, which may ask a server. */
static int find_no_other_file(Dwfl_Module *module, void **user_data, const char *name,
                              Dwarf_Addr base, const char *file, const char *link, GElf_Word crc,
                              char **found)
{
    (void)module, (void)user_data, (void)name, (void)base;
    (void)file, (void)link, (void)crc, (void)found;
    return -1;
}

sites *sites_open(const char *executable, const word_list *wrappers)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_other_file};
    sites *table = allocate(1, sizeof *table);
    table->wrappers = wrappers;
    table->known = g_hash_table_new_full(NULL, NULL, NULL, free);
    table->session = must_have(dwfl_begin(&callbacks));
    table->module = dwfl_report_elf(table->session, "engine", executable, -1, 0, true);
    dwfl_report_end(table->session, NULL, NULL);
    return table;
}

Dwfl_Module *sites_module(const sites *table)
{
    return table->module;
}

bool sites_is_wrapper(const sites *table, const char *function)
{
    return is_wrapper(function, table->wrappers);
}

static int stop_at_match(Dwarf_Die *function, void *pattern)
{
    const char *name = dwarf_diename(function);
    return name != NULL && symbol_matches(name, pattern) ? DWARF_CB_ABORT : DWARF_CB_OK;
}

bool sites_has_function(const sites *table, const char *pattern)
{
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(table->module, unit, &bias)) != NULL;) {
        if (dwarf_getfuncs(unit, stop_at_match, (void *)pattern, 0) > 0) {
            return true;
        }
    }
    /* C++ has other names there. */
    for (int index = 1; index < dwfl_module_getsymtab(table->module); index++) {
        GElf_Sym symbol;
        const char *name = dwfl_module_getsym(table->module, index, &symbol, NULL);
        if (name != NULL && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
            symbol_matches(name, pattern)) {
            return true;
        }
    }
    return false;
}

static void move_to_caller(source_place *place, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Files *files = NULL;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file);
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line);
    dwarf_getsrcfiles(unit, &files, NULL);
    *place = (source_place){NULL, dwarf_filesrc(files, file, NULL, NULL), (int)line};
}

/* libdw looks in the index of addresses, which Clang leaves out and Xtensa's linker cuts short. */
static Dwarf_Die *unit_of(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit == NULL || dwarf_haspc(unit, address - *bias) <= 0) {
        for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias)) != NULL &&
                          dwarf_haspc(unit, address - *bias) <= 0;) {
        }
    }
    return unit;
}

/* The innermost function, even if it has been inlined, that is not part of an inlined wrapper. */
static source_place place_of(const sites *table, Dwarf_Addr address)
{
    source_place place = {0};
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_of(table->module, address, &bias);
    Dwarf_Line *line = dwarf_getsrc_die(unit, address - bias);
    place.file = dwarf_linesrc(line, NULL, NULL);
    dwarf_lineno(line, &place.line);
    Dwarf_Die *innermost = NULL;
    Dwarf_Die *scopes = NULL;
    const int count = unit != NULL && dwarf_getscopes(unit, address - bias, &innermost) > 0
                          ? dwarf_getscopes_die(innermost, &scopes)
                          : 0;
    for (int i = 0; i < count; i++) {
        const int tag = dwarf_tag(&scopes[i]);
        const char *name = dwarf_diename(&scopes[i]);
        if (tag == DW_TAG_inlined_subroutine && name != NULL && sites_is_wrapper(table, name)) {
            move_to_caller(&place, unit, &scopes[i]);
        } else if (place.function == NULL &&
                   (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)) {
            place.function = name;
        }
    }
    free(scopes);
    free(innermost);
    if (place.function == NULL) {
        place.function = dwfl_module_addrname(table->module, address);
    }
    return place;
}

source_place sites_place(const sites *table, uint64_t return_address)
{
    return table->module != NULL ? place_of(table, return_address - 1) : (source_place){0};
}

static char *describe(const sites *table, uint32_t return_address)
{
    const source_place call = sites_place(table, return_address);
    return call.function != NULL ? site_text(call) : format_text("0x%" PRIx32, return_address);
}

const char *sites_name(sites *table, uint32_t address)
{
    if (address == 0) {
        return "";
    }
    char *name = g_hash_table_lookup(table->known, GUINT_TO_POINTER(address));
    if (name == NULL) {
        name = describe(table, address);
        g_hash_table_insert(table->known, GUINT_TO_POINTER(address), name);
    }
    return name;
}

void sites_close(sites *table)
{
    if (table != NULL) {
        g_hash_table_destroy(table->known);
        dwfl_end(table->session);
        free(table);
    }
}
