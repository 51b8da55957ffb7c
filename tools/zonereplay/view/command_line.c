#include "zonereplay/view/command_line.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/report/report.h"

static void add(json_t *arguments, const char *option, const char *value)
{
    if (value != NULL) {
        json_array_append_new(arguments, json_text(option));
        json_array_append_new(arguments, json_text(value));
    }
}

static void add_and_free(json_t *arguments, const char *option, char *value)
{
    add(arguments, option, value);
    free(value);
}

/* New sizes go in as settings, which leave any names and costs in --pools as they were typed. */
static void add_trace_and_pools(json_t *arguments, const request *asked, const sim_config *config)
{
    char *trace = format_text("%s%s", *asked->scope.trace == '-' ? "./" : "", asked->scope.trace);
    json_array_append_new(arguments, json_text(trace));
    free(trace);
    add(arguments, "--board", asked->board.board);
    add(arguments, "--pools", asked->board.pools);
    for (size_t i = 0; i < asked->board.setting_count; i++) {
        add(arguments, "--set", asked->board.settings[i]);
    }
    for (size_t index = 0; index < config->board.pool_count; index++) {
        const board_pool *pool = &config->board.pools[index];
        if (pool->size != asked->config.board.pools[index].size) {
            add_and_free(arguments, "--set",
                         format_text("%s.size=%s", pool->name, format_size(pool->size).text));
        }
    }
    if (config->upkeep_bytes != ZONE_DEFAULT_UPKEEP_BYTES) {
        add(arguments, "--upkeep", format_size(config->upkeep_bytes).text);
    }
}

static json_t *replay_arguments(const request *asked, const sim_config *config)
{
    const sim_scope *scope = &asked->scope;
    json_t *arguments = json_array();
    add_trace_and_pools(arguments, asked, config);
    if (config->allocator != SIM_ZONE) {
        add(arguments, "--allocator", sim_allocator_name(config->allocator));
    }
    add(arguments, "--hints", config->hints_path);
    add(arguments, "--leave-out", config->left_out_site);
    add(arguments, "--level", scope->level);
    if (scope->frame_count > 0) {
        add_and_free(arguments, "--frames",
                     format_text("%" PRIu64 "-%" PRIu64, scope->first_frame,
                                 scope->first_frame + scope->frame_count - 1));
    } else if (scope->first_frame > 0) {
        add_and_free(arguments, "--frames", format_text("%" PRIu64 "-", scope->first_frame));
    }
    if (scope->repeats > 1) {
        add_and_free(arguments, "--repeat", format_text("%" PRIu32, scope->repeats));
    }
    return arguments;
}

static json_t *tune_arguments(const request *asked, const sim_config *config)
{
    json_t *arguments = json_pack("[s]", "tune");
    add_trace_and_pools(arguments, asked, config);
    add(arguments, "-o", config->hints_path);
    return arguments;
}

json_t *advice_commands(const request *asked, const advice *entry)
{
    json_t *commands = json_array();
    if (entry->needs_tuning) {
        json_array_append_new(commands, tune_arguments(asked, &entry->config));
    }
    json_array_append_new(commands, replay_arguments(asked, &entry->config));
    return commands;
}

static void print_word(FILE *out, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                   "0123456789_-+.,:/=@";
    if (*word != '\0' && *word != '=' && word[strspn(word, harmless)] == '\0') {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word != '\0'; word++) {
        if (*word == '\'') {
            fputs("'\\''", out);
        } else {
            fputc(*word, out);
        }
    }
    fputc('\'', out);
}

void print_command(FILE *out, const char *indent, const json_t *arguments)
{
    fprintf(out, "%szonereplay", indent);
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        fputc(' ', out);
        print_word(out, json_string_value(json_array_get(arguments, i)));
    }
    fputc('\n', out);
}
