/* Makes traces of other forms. docs/importing.md describes them. */
#ifndef ZONEKIT_IMPORT_IMPORT_H
#define ZONEKIT_IMPORT_IMPORT_H

#include <stdio.h>

#include "trace/import/options.h"

extern const char *const import_format_names[IMPORT_DETECT];

/* Nothing is written unless all of `input`, which may be compressed, is valid. `warnings` receives
 * a line for each thing that the user should know of a successful import, such as a lost end. */
bool import_trace(FILE *input, FILE *trace, const import_options *options, GString *warnings,
                  failure *why);

#endif
