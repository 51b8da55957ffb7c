#include "common/support/command.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/support/cleanup.h"
#include "common/support/memory.h"
#include "common/support/output.h"
#include "common/support/text.h"

static const command_set *running;
static ARRAY_OF(const char *) names; /* of its commands */

void exit_with_failure(const failure *why)
{
    exit(report_failure(why));
}

void exit_with_usage_error(const char *format, ...)
{
    failure why;
    FORMAT_ARGUMENTS(why.text, sizeof why.text, format);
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
    GString *list = g_string_new("Commands:\n");
    for (const command *it = running->commands; it < running->commands + running->count; it++) {
        g_string_append_printf(list, "  %-9s  %s\n", it->name, it->summary);
    }
    g_string_append_printf(list, "\n'%s COMMAND --help' gives a command's options.%s%s",
                           running->program, text ? "\n\n" : "", text ? text : "");
    return g_string_free(list, false);
}

const char *nearest_command(const char *word)
{
    return nearest_word(word, names.items, names.count);
}

static int dispatch(int argc, char **argv)
{
    static char title[64];
    failure why;
    fail(&why, "no command given; '%s --help' lists them", running->program);
    const bool has_word = argc > 1 && argv[1][0] != '-';
    size_t index = 0;
    if (has_word && choose_word("command", argv[1], names.items, names.count, &index, &why)) {
        const command *chosen = &running->commands[index];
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

/* GLib's only fatal error here is a lack of memory. It would abort, and skip the clean-up. */
static void exit_on_glib_error(const char *domain, GLogLevelFlags level, const char *text,
                               void *data)
{
    (void)domain, (void)level, (void)text, (void)data;
    must_have(NULL);
}

int run_command(const command_set *set, int argc, char **argv)
{
    running = set;
    for (size_t i = 0; i < set->count; i++) {
        ARRAY_PUSH(&names, set->commands[i].name);
    }
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, exit_on_glib_error, NULL);
    argp_program_version_hook = print_version;
    argp_err_exit_status = EXIT_BAD_INPUT;
    cleanup_install();
    const int status = dispatch(argc, argv);
    failure why;
    return status == EXIT_BAD_INPUT || output_flush_stdout(&why) ? status : report_failure(&why);
}
