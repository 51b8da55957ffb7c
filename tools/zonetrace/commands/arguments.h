/* The one parser behind the options of info, export and import. */
#ifndef ZONEKIT_COMMANDS_ARGUMENTS_H
#define ZONEKIT_COMMANDS_ARGUMENTS_H

#include <argp.h>

#include "trace/import/import.h"

enum { OPTION_OUTPUT = 'o', OPTION_FORMAT = 'f', OPTION_JSON = 0x100, OPTION_FRAME_CALLS };

typedef struct file_arguments {
    const char *input;
    const char *output; /* NULL if not given */
    bool json;
    import_options import;
} file_arguments;

/* Takes exactly one file, called `operand` in the help, and those of the options above that
 * `options` lists. Exits on bad usage. */
file_arguments parse_file_arguments(int argc, char **argv, const struct argp_option *options,
                                    const char *operand, const char *doc);

#endif
