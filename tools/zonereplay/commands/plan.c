/* zonereplay plan: divides the board's RAM, and writes what the firmware needs. */
#include <errno.h>
#include <string.h>

#include "common/support/output.h"
#include "common/support/paths.h"
#include "zonereplay/commands/commands.h"
#include "zonereplay/commands/request.h"
#include "zonereplay/view/reports.h"

/* A size in --pools is all that the program may have of that RAM. */
static bool take_sizes_as_rams(board *target, failure *why)
{
    for (board_pool *pool = target->pools; pool < target->pools + target->pool_count; pool++) {
        if (pool_exceeds_ram(pool)) {
            return fail(why, "--pools: '%s' has only %s of RAM", pool->name,
                        format_size((uint64_t)pool->ram.value).text);
        }
        if (pool->ram.value == 0 || pool->size + pool->system.value < pool->ram.value) {
            pool->ram = (figure){pool->size, pool->size_from};
            pool->system = (figure){0};
        }
    }
    return true;
}

static bool open_files(output *outputs[PLAN_FILES], plan_file count, const char *folder,
                       failure *why)
{
    bool ok = g_mkdir_with_parents(folder, 0777) == 0 ||
              fail(why, "cannot make the folder %s: %s", folder, strerror(errno));
    for (plan_file file = 0; ok && file < count; file++) {
        g_autofree char *path = format_text("%s/%s", folder, plan_file_name(file));
        ok = (outputs[file] = output_open(path, why)) != NULL;
    }
    return ok;
}

/* A plan that does not fit is a result, and leaves no file. */
static bool plan_into(ram_plan *found, const request *asked, const char *folder, failure *why)
{
    sim_scope scopes[REQUEST_TRACES_MAX];
    g_autoptr(GString) sources = g_string_new("");
    for (size_t i = 0; i < asked->trace_count; i++) {
        scopes[i] = asked->scope;
        scopes[i].trace = asked->traces[i];
        g_string_append_printf(sources, "%s%s", i > 0 ? ", " : "",
                               path_base_name(asked->traces[i]));
    }
    if (!find_plan(found, scopes, asked->trace_count, &asked->config, true, why)) {
        return false;
    }
    if (!layout_fits(&found->layouts[LAYOUT_PLANNED])) {
        return true;
    }
    const plan_file count = plan_file_count(&asked->config.board);
    output *outputs[PLAN_FILES] = {NULL};
    const bool ok = open_files(outputs, count, folder, why);
    for (plan_file file = 0; ok && file < count; file++) {
        plan_write(output_stream(outputs[file]), file, found, sources->str);
    }
    return output_close_all(outputs, PLAN_FILES, ok, why);
}

int plan_command(int argc, char **argv)
{
    g_auto(request) asked = {.takes_many_traces = true};
    const char *folder = NULL;
    const option_spec own[] = {{"output", "FOLDER",
                                "Write the header, the linker's fragment and the hints here", 'o',
                                .text = &folder}};
    command_line line = {
        "[TRACE...] POOLS -o FOLDER",
        .doc =
            "Divide each RAM between static data, the C heap and the zone, so that stall is "
            "least.\v"
            "A board's whole RAMs are divided. With --pools, each size is all that the program may "
            "have of that RAM. Give --elf for the sizes of the real firmware. The exit status is 1 "
            "if no plan fits."};
    ADD_OPTIONS(&line, own);
    add_request_options(&line, &asked);
    parse_command_line(&line, argc, argv);
    if (folder == NULL) {
        exit_with_usage_error("name the folder to write with -o FOLDER");
    }
    if (asked.config.hints_path != NULL ||
        (asked.allocator_count > 0 && asked.allocators[0] != SIM_ZONE)) {
        exit_with_usage_error("a plan is for the allocator zone, and learns its own hints");
    }

    failure why;
    g_auto(ram_plan) found = {0};
    board *target = &asked.config.board;
    if (!request_resolve(&asked, &why) || !plan_can_name_pools(target, &why) ||
        (asked.board.pools != NULL && !take_sizes_as_rams(target, &why)) ||
        !plan_into(&found, &asked, folder, &why)) {
        return report_failure(&why);
    }
    if (asked.json) {
        report_print_json(stdout, plan_json(&found));
    } else {
        plan_print(&found, folder);
    }
    const layout *best = &found.layouts[LAYOUT_PLANNED];
    int status = layout_fits(best) ? EXIT_FITS : EXIT_DOES_NOT_FIT;
    for (size_t i = 0; status == EXIT_FITS && i < found.scope_count; i++) {
        status = results_exit_status(&best->runs[i]);
    }
    return status;
}
