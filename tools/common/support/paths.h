/* Where the tools' own data lies, in the build tree and installed alike. Results are to be freed.
 */
#ifndef ZONEKIT_SUPPORT_PATHS_H
#define ZONEKIT_SUPPORT_PATHS_H

#include <stdbool.h>

/* <bin>/../share/zonekit/<relative>, whether or not it exists. */
char *data_path(const char *relative);

/* <bin>/../libexec/zonekit/<relative>, whether or not it exists. */
char *libexec_path(const char *relative);

/* The part of `path` after its last slash. */
const char *path_base_name(const char *path);

/* Whether `path` ends with `extension`, such as ".png", in any letter case. */
bool path_has_extension(const char *path, const char *extension);

#endif
