/* Programs with subcommands, each of which parses its own options: see options.h. */
#ifndef ZONEKIT_SUPPORT_COMMAND_H
#define ZONEKIT_SUPPORT_COMMAND_H

#include <argp.h>
#include <stddef.h>

#include "common/support/error.h"

typedef struct command {
    const char *name;
    const char *summary;
    /* argv[0] is "program command". Returns the exit status. */
    int (*run)(int argc, char **argv);
} command;

typedef struct command_set {
    const char *program;
    const char *doc; /* as argp's; the list of commands goes before any text after '\v' */
    const command *commands;
    size_t count;
    /* Optional: runs when the first argument names no command, with argv[0] "program". It then
     * handles --help too, and should set command_line.lists_commands. */
    int (*fallback)(int argc, char **argv);
} command_set;

/* All of main(). Sets up --version, status 2 for bad usage and clean-up on signals, runs the
 * command, and turns a failed write to stdout into an error. */
int run_command(const command_set *set, int argc, char **argv);

/* An argp help_filter that lists the commands of the running program after the options. */
char *command_list_filter(int key, const char *text, void *input);

/* The name of a command of the running program that is close to `word`, or NULL. */
const char *nearest_command(const char *word);

/* Prints the cause on one line and exits with EXIT_BAD_INPUT. */
_Noreturn void exit_with_failure(const failure *why);
_Noreturn void exit_with_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
