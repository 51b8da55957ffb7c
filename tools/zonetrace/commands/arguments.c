#include "zonetrace/commands/arguments.h"

#include "common/support/command.h"
#include "common/support/units.h"

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is argp's
static error_t parse_option(int key, char *value, struct argp_state *state)
{
    file_arguments *arguments = state->input;
    failure why;
    uint64_t count = 0;
    switch (key) {
    case OPTION_OUTPUT:
        arguments->output = value;
        return 0;
    case OPTION_JSON:
        arguments->json = true;
        return 0;
    case OPTION_FORMAT:
        if (!parse_import_format(value, &arguments->import.format, &why)) {
            exit_with_failure(&why);
        }
        return 0;
    case OPTION_FRAME_CALLS:
        if (!parse_count(value, UINT32_MAX, &count, &why) || count == 0) {
            exit_with_usage_error("--frame-calls: '%s' is not a count of 1 or more", value);
        }
        arguments->import.calls_per_frame = (uint32_t)count;
        return 0;
    case ARGP_KEY_ARG:
        if (arguments->input) {
            exit_with_usage_error("one file at a time: '%s' is a second", value);
        }
        arguments->input = value;
        return 0;
    case ARGP_KEY_NO_ARGS:
        exit_with_usage_error("no file given; see '%s --help'", state->name);
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

file_arguments parse_file_arguments(int argc, char **argv, const struct argp_option *options,
                                    const char *operand, const char *doc)
{
    file_arguments arguments = {
        .import = {.format = IMPORT_DETECT, .calls_per_frame = IMPORT_DEFAULT_CALLS_PER_FRAME}};
    const struct argp parser = {options, parse_option, operand, doc, NULL, NULL, NULL};
    argp_parse(&parser, argc, argv, 0, NULL, &arguments);
    return arguments;
}
