#include <dirent.h>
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

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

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
    struct dirent **entries = NULL;
    const int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    char *best = NULL;
    int best_likeness = 0;
    for (int i = 0; i < count; i++) {
        const int entry_likeness = likeness(entries[i]->d_name, name);
        if (entry_likeness > best_likeness) {
            char *real_folder = must_have(realpath(folder, NULL));
            char *path = format_text("%s/%s", real_folder, entries[i]->d_name);
            if (is_file(path)) {
                free(best);
                best = copy_text(path);
                best_likeness = entry_likeness;
            }
            free(path);
            free(real_folder);
        }
        free(entries[i]);
    }
    free(entries);
    return best;
}

static char *find_in_list(const char *folders, const char *name)
{
    char *list = copy_text(folders ? folders : "");
    char *found = NULL;
    for (char *rest = list; rest && !found;) {
        found = find_in_folder(strsep(&rest, ":"), name);
    }
    free(list);
    return found;
}

static char *find_by_path(const char *path, failure *why)
{
    const char *name = path_base_name(path);
    char *folder = format_text("%.*s", (int)(name - path), path);
    char *found = *name ? find_in_folder(folder, name) : NULL;
    free(folder);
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
    char *own_folder = data_path("wads");
    char *found = find_in_folder(".", name);
    found = found ? found : find_in_folder(getenv("DOOMWADDIR"), name);
    found = found ? found : find_in_list(getenv("DOOMWADPATH"), name);
    found = found ? found : find_in_list(system_folders, name);
    found = found ? found : find_in_folder(own_folder, name);
    if (!found) {
        fail(why, "cannot find %s here, in DOOMWADDIR, DOOMWADPATH, the system's folders or %s",
             name, own_folder);
    }
    free(own_folder);
    return found;
}
