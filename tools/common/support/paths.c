#include "common/support/paths.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/support/error.h"
#include "common/support/memory.h"

static char *path_under_prefix(const char *folder, const char *relative)
{
    static const failure lost = {"cannot find this program's own file: is /proc mounted?"};
    char *prefix = realpath("/proc/self/exe", NULL);
    if (!prefix) {
        exit(report_failure(&lost));
    }
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(prefix, '/');
        if (slash) {
            *slash = '\0';
        }
    }
    char *path = format_text("%s/%s/zonekit/%s", prefix, folder, relative);
    free(prefix);
    return path;
}

char *data_path(const char *relative)
{
    return path_under_prefix("share", relative);
}

char *libexec_path(const char *relative)
{
    return path_under_prefix("libexec", relative);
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
