#include "common/support/options.h"

#include "common/support/text.h"
#include "common/support/units.h"

enum { FIRST_LONG_KEY = 0x100 };
#define SIZE_MAX_TYPED ((uint64_t)1 << 50)

void add_options(command_line *line, const option_spec *table, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(&line->options, table[i]);
    }
}

bool parse_count_of(const char *option, const char *text, uint64_t least, uint64_t most,
                    uint64_t *count, failure *why)
{
    return (parse_count(text, most, count, why) || fail_within(why, "%s", option)) &&
           (*count >= least ||
            fail(why, "%s must be at least %s", option, format_count(least).text));
}

static bool store(const option_spec *spec, const char *option, char *text, failure *why)
{
    if (spec->text) {
        if (*spec->text && spec->if_twice) {
            return fail(why, "%s %s", option, spec->if_twice);
        }
        *spec->text = text;
    } else if (spec->word) {
        *spec->word = trim(text);
    } else if (spec->words) {
        ARRAY_PUSH(spec->words, text);
    } else if (spec->list) {
        if (*spec->listed == spec->most) {
            return fail(why, "%s is given more than %zu times", option, *spec->listed);
        }
        spec->list[(*spec->listed)++] = text;
    } else if (spec->choice) {
        size_t index = 0;
        const bool known = choose_word(spec->what, text, spec->choices, spec->most, &index, why);
        *spec->choice = (unsigned)index;
        return known;
    } else if (spec->count) {
        return parse_count_of(option, text, spec->least, spec->most, spec->count, why);
    } else if (spec->size || spec->seconds) {
        if (spec->size ? !parse_size(text, SIZE_MAX_TYPED, spec->size, why)
                       : !parse_seconds(text, 0, spec->seconds, why)) {
            return fail_within(why, "%s", option);
        }
        return !spec->positive || (spec->size ? *spec->size > 0 : *spec->seconds > 0) ||
               fail(why, "%s must be more than 0", option);
    }
    return !spec->read || spec->read(spec->context, text, why);
}

/* 0 for a heading, and for an alias, which argp reports as the option before. */
static int key_of(const command_line *line, const option_spec *spec)
{
    return spec->letter               ? spec->letter
           : spec->name && spec->help ? FIRST_LONG_KEY + (int)(spec - line->options.items)
                                      : 0;
}

static error_t take_option(int key, char *text, struct argp_state *state)
{
    const command_line *line = state->input;
    for (size_t i = 0; i < line->options.count; i++) {
        const option_spec *spec = &line->options.items[i];
        if (key == ARGP_KEY_ARG ? !spec->name && !spec->help : key == key_of(line, spec)) {
            g_autofree char *option = g_strconcat("--", spec->name, NULL);
            failure why;
            if (spec->given) {
                *spec->given = true;
            }
            if (!store(spec, option, text, &why)) {
                exit_with_failure(&why);
            }
            return 0;
        }
    }
    return ARGP_ERR_UNKNOWN;
}

void parse_command_line(command_line *line, int argc, char **argv)
{
    g_autofree struct argp_option *table = allocate(line->options.count + 1, sizeof *table);
    for (size_t i = 0, count = 0; i < line->options.count; i++) {
        const option_spec *spec = &line->options.items[i];
        if (spec->name || spec->help) {
            table[count++] = (struct argp_option){spec->name,     key_of(line, spec),
                                                  spec->argument, spec->help ? 0 : OPTION_ALIAS,
                                                  spec->help,     spec->group};
        }
    }
    const struct argp parser = {table, take_option, line->operands, line->doc,
                                .help_filter = line->lists_commands ? command_list_filter : NULL};
    argp_parse(&parser, argc, argv, 0, NULL, line);
    free(line->options.items);
}

const char *parse_file_command(command_line *line, int argc, char **argv)
{
    word_list files = {0};
    ARRAY_PUSH(&line->options, (option_spec){.words = &files});
    parse_command_line(line, argc, argv);
    g_autofree const char **paths = files.items;
    if (files.count == 0) {
        exit_with_usage_error("no file given; see '%s --help'", argv[0]);
    }
    if (files.count > 1) {
        exit_with_usage_error("one file at a time: '%s' is a second", paths[1]);
    }
    return paths[0];
}
