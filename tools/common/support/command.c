#include "common/support/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/support/cleanup.h"
#include "common/support/memory.h"
#include "common/support/output.h"
#include "common/support/text.h"

static const command_set *running;

void exit_with_failure(const failure *why)
{
    exit(report_failure(why));
}

void exit_with_usage_error(const char *format, ...)
{
    failure why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.text, sizeof why.text, format, arguments);
    va_end(arguments);
    exit_with_failure(&why);
}

static void print_version(FILE *stream, struct argp_state *state)
{
    (void)state;
    fprintf(stream, "%s (zonekit) %s\n", running->program, ZONEKIT_VERSION);
}

char *command_list_filter(int key, const char *text, void *input)
{
    (void)input;
    if (key != ARGP_KEY_HELP_POST_DOC) {
        return (char *)text;
    }
    char *list = NULL;
    size_t length = 0;
    FILE *stream = must_have(open_memstream(&list, &length));
    fputs("Commands:\n", stream);
    for (size_t i = 0; i < running->count; i++) {
        fprintf(stream, "  %-9s  %s\n", running->commands[i].name, running->commands[i].summary);
    }
    fprintf(stream, "\n'%s COMMAND --help' gives a command's options.", running->program);
    if (text) {
        fprintf(stream, "\n\n%s", text);
    }
    fclose(stream);
    return list;
}

static const command *find_command(const char *name, failure *why)
{
    const char **names = allocate(running->count, sizeof *names);
    for (size_t i = 0; i < running->count; i++) {
        names[i] = running->commands[i].name;
    }
    size_t index = 0;
    const bool found = choose_word("command", name, names, running->count, &index, why);
    free(names);
    return found ? &running->commands[index] : NULL;
}

static int dispatch(int argc, char **argv)
{
    static char title[64];
    failure why;
    fail(&why, "no command given; '%s --help' lists them", running->program);
    const bool has_word = argc > 1 && argv[1][0] != '-';
    const command *chosen = has_word ? find_command(argv[1], &why) : NULL;
    if (chosen) {
        snprintf(title, sizeof title, "%s %s", running->program, chosen->name);
        argv[1] = title;
        return chosen->run(argc - 1, argv + 1);
    }
    argv[0] = (char *)running->program;
    if (running->fallback) {
        return running->fallback(argc, argv);
    }
    if (!has_word) {
        const struct argp parser = {.args_doc = "COMMAND [ARGUMENT...]",
                                    .doc = running->doc,
                                    .help_filter = command_list_filter};
        argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, NULL);
    }
    return report_failure(&why);
}

int run_command(const command_set *set, int argc, char **argv)
{
    running = set;
    argp_program_version_hook = print_version;
    argp_err_exit_status = EXIT_BAD_INPUT;
    cleanup_install();
    const int status = dispatch(argc, argv);
    failure why;
    return status == EXIT_BAD_INPUT || output_flush_stdout(&why) ? status : report_failure(&why);
}
