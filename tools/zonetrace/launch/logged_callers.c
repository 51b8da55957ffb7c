#include "zonetrace/launch/logged_callers.h"

#include <string.h>

#include "common/support/lines.h"
#include "common/support/paths.h"

bool logged_callers_open(logged_callers *files, const word_list *wrappers, failure *why)
{
    for (size_t i = 0; i < files->paths.count; i++) {
        const char *path = files->paths.items[i];
        g_autoptr(FILE) readable = input_open(path, why);
        if (!readable) {
            return false;
        }
        ARRAY_PUSH(&files->tables, sites_open(path, wrappers));
        if (sites_module(*ARRAY_LAST(&files->tables)) == NULL) {
            return fail(why, "--elf: %s is not an ELF executable or library", path);
        }
    }
    return true;
}

static bool is_library(const char *path)
{
    return path_has_extension(path, ".so") || strstr(path_base_name(path), ".so.") != NULL;
}

/* A library must have the name that the log gives. The executable may have another, as a copy with
 * debug information often does. */
static const sites *table_of(const logged_callers *files, const char *module)
{
    const sites *executable = NULL;
    for (size_t i = 0; i < files->tables.count; i++) {
        const char *path = files->paths.items[i];
        if (module != NULL && strcmp(path_base_name(path), path_base_name(module)) == 0) {
            return files->tables.items[i];
        }
        if (executable == NULL && !is_library(path)) {
            executable = files->tables.items[i];
        }
    }
    return module == NULL || !is_library(module) ? executable : NULL;
}

/* Recent releases of glibc log the distance from the start of the module, and older ones the
 * address. */
source_place logged_callers_find(void *context, const char *module, uint64_t address)
{
    const sites *table = table_of(context, module);
    if (table == NULL) {
        return (source_place){0};
    }
    Dwarf_Addr start = 0;
    dwfl_module_info(sites_module(table), NULL, &start, NULL, NULL, NULL, NULL, NULL);
    const source_place by_distance =
        module != NULL ? sites_place(table, start + address) : (source_place){0};
    return by_distance.function != NULL ? by_distance : sites_place(table, address);
}

void logged_callers_close(logged_callers *files)
{
    for (size_t i = 0; i < files->tables.count; i++) {
        sites_close(files->tables.items[i]);
    }
    free((void *)files->tables.items);
    free((void *)files->paths.items);
}
