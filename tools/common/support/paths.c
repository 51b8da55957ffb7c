#include "common/support/paths.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/support/error.h"
#include "common/support/memory.h"

static char *path_under_prefix(const char *folder, const char *relative)
{
    static const failure lost = {"cannot find this program's own file: is /proc mounted?"};
    g_autofree char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        exit(report_failure(&lost));
    }
    return g_build_filename(dirname(dirname(program)), folder, "zonekit", relative, NULL);
}

char *data_path(const char *relative)
{
    return path_under_prefix("share", relative);
}

char *libexec_path(const char *relative)
{
    return path_under_prefix("libexec", relative);
}

GPtrArray *list_folder(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(free);
    g_autofree struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        g_ptr_array_add(names, g_strdup(entries[i]->d_name));
        free(entries[i]);
    }
    return names;
}

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    const size_t tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

bool path_is_stdout(const char *path)
{
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}
