#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "common/support/memory.h"
#include "common/support/paths.h"
#include "doom/wad/wad.h"

static const char system_folders[] =
    "/usr/local/share/games/doom:/usr/local/share/doom:/usr/share/games/doom:/usr/share/doom";

/* 0 for another file; otherwise higher for a closer match. */
static int likeness(const char *entry, const char *name)
{
    const size_t length = strlen(name);
    if (strncasecmp(entry, name, length) != 0) {
        return 0;
    }
    const int same_case = strncmp(entry, name, length) == 0;
    if (entry[length] == '\0') {
        return 3 + same_case;
    }
    return strcasecmp(entry + length, ".wad") == 0 ? 1 + same_case : 0;
}

static char *find_in_folder(const char *folder, const char *name)
{
    g_autofree char *real_folder = folder ? realpath(folder, NULL) : NULL;
    g_autoptr(GPtrArray) entries = list_folder(real_folder ? real_folder : "");
    char *best = NULL;
    int best_likeness = 0;
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        g_autofree char *path = format_text("%s/%s", real_folder, entry);
        if (likeness(entry, name) > best_likeness && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            free(best);
            best = g_steal_pointer(&path);
            best_likeness = likeness(entry, name);
        }
    }
    return best;
}

static char *find_in_list(const char *folders, const char *name)
{
    g_autofree char *list = g_strdup(folders ? folders : "");
    char *found = NULL;
    for (char *rest = list; rest && !found;) {
        found = find_in_folder(strsep(&rest, ":"), name);
    }
    return found;
}

static char *find_by_path(const char *path, failure *why)
{
    const char *name = path_base_name(path);
    g_autofree char *folder = format_text("%.*s", (int)(name - path), path);
    char *found = *name ? find_in_folder(folder, name) : NULL;
    if (!found) {
        struct stat status;
        fail(why, "cannot read %s: %s", path,
             stat(path, &status) == 0 ? "not a regular file" : strerror(errno));
    }
    return found;
}

char *wad_find(const char *name, failure *why)
{
    if (strchr(name, '/')) {
        return find_by_path(name, why);
    }
    g_autofree char *own_folder = data_path("wads");
    char *found = find_in_folder(".", name);
    found = found ? found : find_in_folder(getenv("DOOMWADDIR"), name);
    found = found ? found : find_in_list(getenv("DOOMWADPATH"), name);
    found = found ? found : find_in_list(system_folders, name);
    found = found ? found : find_in_folder(own_folder, name);
    if (!found) {
        fail(why, "cannot find %s here, in DOOMWADDIR, DOOMWADPATH, the system's folders or %s",
             name, own_folder);
    }
    return found;
}
