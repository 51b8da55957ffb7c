#include "zonetrace/launch/sites.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/support/memory.h"
#include "common/support/paths.h"

struct sites {
    Dwfl *session;
    Dwfl_Module *module; /* NULL if the executable cannot be read */
    GHashTable *known;   /* names by address */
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

sites *sites_open(const char *executable)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_other_file};
    sites *table = allocate(1, sizeof *table);
    table->known = g_hash_table_new_full(NULL, NULL, NULL, free);
    table->session = must_have(dwfl_begin(&callbacks));
    table->module = dwfl_report_elf(table->session, "engine", executable, -1, 0, true);
    dwfl_report_end(table->session, NULL, NULL);
    return table;
}

/* The innermost function, even if it has been inlined. */
static const char *function_at(Dwfl_Module *module, Dwarf_Addr address)
{
    const char *name = NULL;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias);
    Dwarf_Die *scopes = NULL;
    const int count = unit == NULL ? 0 : dwarf_getscopes(unit, address - bias, &scopes);
    for (int i = 0; name == NULL && i < count; i++) {
        const int tag = dwarf_tag(&scopes[i]);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            name = dwarf_diename(&scopes[i]);
        }
    }
    free(scopes);
    return name != NULL ? name : dwfl_module_addrname(module, address);
}

static char *describe(Dwfl_Module *module, uint32_t return_address)
{
    const Dwarf_Addr call = return_address - 1;
    const char *function = module == NULL ? NULL : function_at(module, call);
    if (function == NULL) {
        return format_text("0x%" PRIx32, return_address);
    }
    int line = 0;
    const char *file =
        dwfl_lineinfo(dwfl_module_getsrc(module, call), NULL, &line, NULL, NULL, NULL);
    return file == NULL ? g_strdup(function)
                        : format_text("%s (%s:%d)", function, path_base_name(file), line);
}

const char *sites_name(sites *table, uint32_t address)
{
    if (address == 0) {
        return "";
    }
    char *name = g_hash_table_lookup(table->known, GUINT_TO_POINTER(address));
    if (name == NULL) {
        name = describe(table->module, address);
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
