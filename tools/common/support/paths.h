/* Paths, and where the tools' own data lies, in the build tree and installed alike. */
#ifndef ZONEKIT_SUPPORT_PATHS_H
#define ZONEKIT_SUPPORT_PATHS_H

#include <glib.h>
#include <stdbool.h>

/* <bin>/../share/zonekit/<relative>, whether or not it exists. To be freed. */
char *data_path(const char *relative);

/* <bin>/../libexec/zonekit/<relative>, whether or not it exists. To be freed. */
char *libexec_path(const char *relative);

/* The names in a folder, sorted; none if it cannot be read. */
GPtrArray *list_folder(const char *folder);

/* The part of `path` after its last slash. */
const char *path_base_name(const char *path);

/* Whether output to `path` goes to stdout. False for NULL. */
bool path_is_stdout(const char *path);

/* Whether `path` ends with `extension`, such as ".png", in any letter case. */
bool path_has_extension(const char *path, const char *extension);

#endif
