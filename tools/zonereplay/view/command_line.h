/* The arguments that replay a changed configuration, so that advice can be followed to the letter.
 */
#ifndef ZONEKIT_VIEW_COMMAND_LINE_H
#define ZONEKIT_VIEW_COMMAND_LINE_H

#include <jansson.h>

#include "zonereplay/analysis/advice.h"

/* A new array of commands, each an array of arguments without the program's name. */
json_t *advice_commands(const request *asked, const advice *entry);

/* "zonereplay" and the arguments, quoted for a POSIX shell, on one line. */
void print_command(FILE *out, const char *indent, const json_t *arguments);

#endif
