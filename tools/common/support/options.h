/* A command's options, as tables that say where each value goes. argp parses them and words --help.
 */
#ifndef ZONEKIT_SUPPORT_OPTIONS_H
#define ZONEKIT_SUPPORT_OPTIONS_H

#include <stdint.h>

#include "common/support/command.h"
#include "common/support/memory.h"

typedef ARRAY_OF(const char *) word_list;

/* An entry without a name is a heading if it has `help`, and otherwise reads the operands. */
typedef struct option_spec {
    const char *name;
    const char *argument; /* what --help calls it; NULL if there is none */
    const char *help;     /* NULL for another name of the option before */
    char letter;
    int group; /* its place in --help, as argp's; 0 for that of the entry before */

    bool *given; /* set if the option appears, which is all that a flag needs */
    /* Where the argument goes: at most one of these. */
    const char **text;
    const char **word; /* as `text`, without white space around it */
    word_list *words;  /* takes any number */
    const char **list; /* takes up to `most`, and counts them in `listed` */
    uint64_t *size;
    uint64_t *count; /* from `least` to `most` */
    double *seconds;
    unsigned *choice; /* its place among the `most` words of `choices`, each of which is a `what` */
    bool (*read)(void *context, const char *text, failure *why);

    void *context;
    size_t *listed;
    const char *what, *const *choices;
    uint64_t least, most;
    bool positive;        /* a size or a time must be more than 0 */
    const char *if_twice; /* the complaint about a second text; NULL lets the last one win */
} option_spec;

#define JSON_HELP "Print one JSON object"

typedef struct command_line {
    const char *operands; /* this and `doc` are as argp's */
    const char *doc;
    bool lists_commands;
    ARRAY_OF(option_spec) options;
} command_line;

#define ADD_OPTIONS(line, table) add_options(line, table, COUNT_OF(table))
void add_options(command_line *line, const option_spec *table, size_t count);

/* Exits on bad usage, and after --help. Releases the options. */
void parse_command_line(command_line *line, int argc, char **argv);

/* The same for a command whose only operand is one file, which it returns. */
const char *parse_file_command(command_line *line, int argc, char **argv);

/* As for option_spec.count; the cause names `option`. */
bool parse_count_of(const char *option, const char *text, uint64_t least, uint64_t most,
                    uint64_t *count, failure *why);

#endif
