#include "zonetrace/launch/sites.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

#include "common/support/memory.h"
#include "common/support/paths.h"

typedef struct site {
    uint32_t address;
    char *name;
} site;

struct sites {
    Dwfl *session;
    Dwfl_Module *module; /* NULL if the executable cannot be read */
    void *known;         /* a tsearch() tree of sites */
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
    return file == NULL ? copy_text(function)
                        : format_text("%s (%s:%d)", function, path_base_name(file), line);
}

static int compare_sites(const void *left, const void *right)
{
    const uint32_t a = ((const site *)left)->address;
    const uint32_t b = ((const site *)right)->address;
    return (a > b) - (a < b);
}

const char *sites_name(sites *table, uint32_t address)
{
    if (address == 0) {
        return "";
    }
    const site key = {address, NULL};
    site *const *found = tfind(&key, &table->known, compare_sites);
    if (found != NULL) {
        return (*found)->name;
    }
    site *added = allocate(1, sizeof *added);
    *added = (site){address, describe(table->module, address)};
    must_have(tsearch(added, &table->known, compare_sites));
    return added->name;
}

static void free_site(void *node)
{
    free(((site *)node)->name);
    free(node);
}

void sites_close(sites *table)
{
    if (table != NULL) {
        tdestroy(table->known, free_site);
        dwfl_end(table->session);
        free(table);
    }
}
