/* The arguments that replay a changed configuration, so that advice can be followed exactly. */
#include <inttypes.h>

#include "zonereplay/view/reports.h"

static void add(json_t *arguments, const char *option, const char *value)
{
    if (value != NULL) {
        json_array_append_new(arguments, json_text(option));
        json_array_append_new(arguments, json_text(value));
    }
}

char *command_word(const char *argument)
{
    return shell_quote(argument, "_-+.,:/=@");
}

void print_arguments(FILE *out, const json_t *arguments)
{
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        g_autofree char *word = command_word(json_string_value(json_array_get(arguments, i)));
        fprintf(out, " %s", word);
    }
}

static void add_flag(json_t *arguments, const char *option, bool is_set)
{
    if (is_set) {
        json_array_append_new(arguments, json_text(option));
    }
}

static void add_variant(json_t *arguments, const sim_variant *variant, const sim_variant *base)
{
    add_flag(arguments, "--mapped", variant->mapped && !base->mapped);
    add_flag(arguments, "--malloc-in-zone", variant->malloc_in_zone && !base->malloc_in_zone);
    add(arguments, "--elf", variant->image != base->image ? variant->image->path : NULL);
    for (size_t i = base->supposed.count; i < variant->supposed.count; i++) {
        const supposition *item = &variant->supposed.items[i];
        add(arguments, short_format("--%s", supposition_option(item->kind)).text,
            report_supposition(item).text);
    }
}

json_t *variant_arguments(const sim_variant *variant, const sim_variant *base)
{
    json_t *arguments = json_array();
    add_variant(arguments, variant, base);
    return arguments;
}

/* New sizes go in as settings, which leave any names and costs in --pools as they were typed. */
static void add_trace_and_pools(json_t *arguments, const explanation *found,
                                const board_options *typed, const sim_config *config)
{
    g_autofree char *trace =
        format_text("%s%s", *found->scope->trace == '-' ? "./" : "", found->scope->trace);
    json_array_append_new(arguments, json_text(trace));
    add(arguments, "--board", typed->board);
    add(arguments, "--pools", typed->pools);
    for (size_t i = 0; i < typed->setting_count; i++) {
        add(arguments, "--set", typed->settings[i]);
    }
    for (size_t index = 0; index < config->board.pool_count; index++) {
        const board_pool *pool = &config->board.pools[index];
        if (pool->ram.value != found->config->board.pools[index].ram.value) {
            add(arguments, "--set",
                printable_format("%s.ram=%s", pool->name,
                                 format_size((uint64_t)pool->ram.value).text)
                    .text);
        }
        if (pool->size != found->config->board.pools[index].size) {
            add(arguments, "--set",
                printable_format("%s.size=%s", pool->name, format_size(pool->size).text).text);
        }
    }
    add_variant(arguments, &config->variant, &(sim_variant){0});
    add(arguments, "--policy", sim_policy_name(config->policy));
    if (config->upkeep_bytes != ZONE_DEFAULT_UPKEEP_BYTES) {
        add(arguments, "--upkeep", format_size(config->upkeep_bytes).text);
    }
}

static void add_scope(json_t *arguments, const sim_scope *scope)
{
    add(arguments, "--level", scope->level);
    if (scope->frame_count > 0) {
        add(arguments, "--frames",
            printable_format("%" PRIu64 "-%" PRIu64, scope->first_frame,
                             scope->first_frame + scope->frame_count - 1)
                .text);
    } else if (scope->first_frame > 0) {
        add(arguments, "--frames", printable_format("%" PRIu64 "-", scope->first_frame).text);
    }
    if (scope->repeats > 1) {
        add(arguments, "--repeat", printable_format("%" PRIu32, scope->repeats).text);
    }
}

static json_t *replay_arguments(const explanation *found, const board_options *typed,
                                const sim_config *config)
{
    json_t *arguments = json_array();
    add_trace_and_pools(arguments, found, typed, config);
    if (config->allocator != SIM_ZONE) {
        add(arguments, "--allocator", sim_allocator_name(config->allocator));
    }
    add(arguments, "--hints", config->hints_path);
    add_scope(arguments, found->scope);
    return arguments;
}

/* To plan, a size in --pools is that of the RAM. */
static json_t *plan_arguments(const explanation *found, const board_options *typed,
                              const advice *entry)
{
    json_t *arguments = json_pack("[s]", "plan");
    sim_config config = entry->config;
    for (size_t index = 0; typed->pools != NULL && index < config.board.pool_count; index++) {
        board_pool *pool = &config.board.pools[index];
        pool->size =
            pool->ram.value > 0 && !pool->exclusive ? (uint32_t)pool->ram.value : pool->size;
    }
    add_trace_and_pools(arguments, found, typed, &config);
    add_scope(arguments, found->scope);
    add(arguments, "-o", entry->plan_folder);
    return arguments;
}

static json_t *tune_arguments(const explanation *found, const board_options *typed,
                              const sim_config *config)
{
    json_t *arguments = json_pack("[s]", "tune");
    add_trace_and_pools(arguments, found, typed, config);
    add(arguments, "-o", config->hints_path);
    return arguments;
}

json_t *advice_commands(const explanation *found, const board_options *typed, const advice *entry)
{
    json_t *commands = json_array();
    if (entry->needs_tuning) {
        json_array_append_new(commands, tune_arguments(found, typed, &entry->config));
    }
    json_array_append_new(commands, entry->plan_folder != NULL
                                        ? plan_arguments(found, typed, entry)
                                        : replay_arguments(found, typed, &entry->config));
    return commands;
}
