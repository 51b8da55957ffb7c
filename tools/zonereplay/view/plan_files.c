#include "zonereplay/view/plan_files.h"

#include <inttypes.h>
#include <string.h>

/* A replay's pools start on a line of any usual cache. */
enum { POOL_ALIGNMENT = 64 };

#define LOAD_REGION "load"

const char *plan_file_name(plan_file file)
{
    static const char *const names[PLAN_FILES] = {"zonekit_plan.h", "zonekit_plan.ld",
                                                  "zonekit_plan.hints"};
    return names[file];
}

bool plan_can_name_pools(const board *target, failure *why)
{
    for (const board_pool *pool = target->pools; pool < target->pools + target->pool_count;
         pool++) {
        bool is_taken = strcmp(pool_identifier(pool).text, LOAD_REGION) == 0;
        for (const board_pool *other = target->pools; other < pool; other++) {
            is_taken |= strcmp(pool_identifier(pool).text, pool_identifier(other).text) == 0;
        }
        if (is_taken) {
            return fail(why,
                        "pool '%s' would be zonekit_%s to the linker, which is taken; rename it",
                        pool->name, pool_identifier(pool).text);
        }
    }
    return true;
}

static const layout *planned(const ram_plan *found)
{
    return &found->layouts[LAYOUT_PLANNED];
}

static bool is_moved_to(const ram_plan *found, size_t index, size_t pool)
{
    const movable *item = &found->parts.movables.items[index];
    return item->name != NULL && planned(found)->memories[index] == pool && item->home != pool;
}

static uint64_t bytes_moved_to(const ram_plan *found, size_t pool)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        bytes += is_moved_to(found, i, pool) ? found->parts.movables.items[i].size : 0;
    }
    return bytes;
}

/* `kind` is "data", which also matches .rodata and .sdata, or "bss". GCC numbers a function's
 * statics. */
static void write_objects(FILE *out, const ram_plan *found, size_t pool, const char *kind)
{
    const short_name ram = pool_identifier(&found->base.board.pools[pool]);
    const bool is_blank = strcmp(kind, "bss") == 0;
    fprintf(out, "\n" PLANNED_SECTION "%s.%s %s: ALIGN(8)\n{\n    zonekit_%s_%s_start = .;\n",
            ram.text, kind, is_blank ? "(NOLOAD) " : "", ram.text, kind);
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        const movable *item = &found->parts.movables.items[i];
        if (is_moved_to(found, i, pool) && (!is_blank || item->part == REGION_DATA)) {
            fprintf(out, "    *(.*%s.%s .*%s.%s.[0-9]*)\n", kind, item->name, kind, item->name);
        }
    }
    fprintf(out, "    . = ALIGN(4);\n    zonekit_%s_%s_end = .;\n} > zonekit_%s%s\n", ram.text,
            kind, ram.text, is_blank ? "" : " AT> zonekit_" LOAD_REGION);
}

static void write_room(FILE *out, const char *ram, const char *what, const char *symbol,
                       uint64_t bytes)
{
    fprintf(out,
            "\n" PLANNED_SECTION
            "%s.%s (NOLOAD) : ALIGN(%d)\n{\n    %s_start = .;\n    . += %" PRIu64
            ";\n    %s_end = .;\n} > zonekit_%s\n",
            ram, what, POOL_ALIGNMENT, symbol, bytes, symbol, ram);
}

static void write_fragment(FILE *out, const ram_plan *found)
{
    const board *target = &planned(found)->config.board;
    fputs("/* INCLUDE this in the SECTIONS of a GNU ld script, after the code and before .rodata, "
          ".data and\n"
          " * .bss, and compile with -fdata-sections. After MEMORY, say which region each name "
          "stands for:\n *\n"
          " *     REGION_ALIAS(\"zonekit_" LOAD_REGION "\", the one that holds first values);\n",
          out);
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        fprintf(out, " *     REGION_ALIAS(\"zonekit_%s\", ...);\n",
                pool_identifier(&target->pools[pool]).text);
    }
    fprintf(out, " *\n * The plan leaves %" PRIu64 " bytes free for the stack. */\n",
            found->parts.stack_bytes);
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        const short_name name = pool_identifier(&target->pools[pool]);
        const char *ram = name.text;
        if (bytes_moved_to(found, pool) > 0) {
            write_objects(out, found, pool, "data");
            fprintf(out, "zonekit_%s_data_load = LOADADDR(" PLANNED_SECTION "%s.data);\n", ram,
                    ram);
            write_objects(out, found, pool, "bss");
            fprintf(out,
                    "zonekit_%s_check = ASSERT(zonekit_%s_bss_end > zonekit_%s_data_start,\n    "
                    "\"the plan's objects were not found: compile with -fdata-sections\");\n",
                    ram, ram, ram);
        }
        if (found->parts.heap_bytes > 0 && board_home(target, REGION_HEAP) == pool) {
            write_room(out, ram, "heap", "zonekit_heap", found->parts.heap_bytes);
        }
        g_autofree char *symbol = format_text("zonekit_%s_pool", ram);
        write_room(out, ram, "pool", symbol, target->pools[pool].size);
    }
}

static void write_pools(FILE *out, const board *target)
{
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        const short_name ram = pool_identifier(&target->pools[pool]);
        g_autofree char *upper = g_ascii_strup(ram.text, -1);
        fprintf(out,
                "#define ZONEKIT_%s_POOL_BYTES %" PRIu32
                "\nextern unsigned char zonekit_%s_pool_start[];\n",
                upper, target->pools[pool].size, ram.text);
    }
    fputs("\nstatic const zone_pool_config zonekit_plan_pools[] = {\n", out);
    for (size_t index = 0; index < target->pool_count; index++) {
        const board_pool *pool = &target->pools[index];
        g_autofree char *upper = g_ascii_strup(pool_identifier(pool).text, -1);
        fprintf(out,
                "    {.base = zonekit_%s_pool_start, .size = ZONEKIT_%s_POOL_BYTES,\n"
                "     .caps = %#" PRIx32 ", .reserve = %" PRIu32
                ", .exclusive = %s, .cycles = %" PRIu32 ", .cache_size = %" PRIu32 "},\n",
                pool_identifier(pool).text, upper, pool->caps, pool->reserve,
                pool->exclusive ? "true" : "false", board_pool_cycles(target, index),
                board_pool_cache_size(target, index));
    }
    fputs("};\n", out);
}

static void write_config(FILE *out, const ram_plan *found, const char *origin)
{
    const size_t hints = found->hints.table.count;
    if (hints > 0) {
        fputs("\nstatic const zone_hint zonekit_plan_hints[] = {\n", out);
        hints_write(out, origin, found->hints.noted, hints);
        fputs("};\n", out);
    }
    fputs("\n/* For Z_Configure(), or for zone_init() once you have added any policy or callbacks. "
          "*/\n"
          "static inline zone_config zonekit_plan_config(void)\n{\n    zone_config config;\n    "
          "memset(&config, 0, sizeof config);\n"
          "    config.pools = zonekit_plan_pools;\n",
          out);
    fprintf(out, "    config.pool_count = %zu;\n", found->base.board.pool_count);
    if (hints > 0) {
        fprintf(out, "    config.hints = zonekit_plan_hints;\n    config.hint_count = %zu;\n",
                hints);
    }
    fprintf(out, "%s    return config;\n}\n",
            planned(found)->runs->run.never_move ? "    config.never_move = true;\n" : "");
}

static void write_start(FILE *out, const ram_plan *found)
{
    g_autoptr(GString) body = g_string_new("");
    for (size_t pool = 0; pool < found->base.board.pool_count; pool++) {
        g_autofree char *ram =
            format_text("zonekit_%s", pool_identifier(&found->base.board.pools[pool]).text);
        if (bytes_moved_to(found, pool) > 0) {
            fprintf(out,
                    "\nextern unsigned char %s_data_start[], %s_data_end[], "
                    "%s_data_load[];\nextern unsigned char %s_bss_start[], %s_bss_end[];\n",
                    ram, ram, ram, ram, ram);
            g_string_append_printf(body,
                                   "    memcpy(%s_data_start, %s_data_load,\n           "
                                   "(uintptr_t)%s_data_end - (uintptr_t)%s_data_start);\n"
                                   "    memset(%s_bss_start, 0,\n           (uintptr_t)%s_bss_end "
                                   "- (uintptr_t)%s_bss_start);\n",
                                   ram, ram, ram, ram, ram, ram, ram);
        }
    }
    fprintf(out,
            "\n/* Gives the moved objects their first values. Call it once every RAM works, and "
            "before any of\n * the recorded program runs. */\n"
            "static inline void zonekit_plan_start(void)\n{\n%s}\n",
            body->str);
}

static void write_sbrk(FILE *out)
{
    fputs("\nextern unsigned char zonekit_heap_start[], zonekit_heap_end[];\n\n"
          "/* Return this from _sbrk(), and the C heap lies where the plan has room for it. */\n"
          "static inline void *zonekit_plan_sbrk(ptrdiff_t increment)\n{\n"
          "    static uintptr_t used;\n"
          "    const uintptr_t before = used;\n"
          "    if (before + (uintptr_t)increment > (uintptr_t)zonekit_heap_end - "
          "(uintptr_t)zonekit_heap_start) {\n"
          "        return (void *)-1;\n    }\n"
          "    used += (uintptr_t)increment;\n"
          "    return zonekit_heap_start + before;\n}\n",
          out);
}

static void write_header(FILE *out, const ram_plan *found, const char *origin)
{
    fprintf(out,
            "/* Written by zonereplay plan. Include it in one file, and link with %s. */\n"
            "#ifndef ZONEKIT_PLAN_H\n#define ZONEKIT_PLAN_H\n\n#include <stddef.h>\n#include "
            "<stdint.h>\n#include <string.h>\n\n"
            "#ifndef ZONEKIT_ZONE_H /* the two-file release has it in zonekit.h */\n#include "
            "<zonekit/zone.h>\n#endif\n\n",
            plan_file_name(PLAN_FRAGMENT));
    write_pools(out, &planned(found)->config.board);
    write_config(out, found, origin);
    write_start(out, found);
    if (found->parts.heap_bytes > 0) {
        write_sbrk(out);
    }
    fputs("\n#endif\n", out);
}

void plan_write(FILE *out, plan_file file, const ram_plan *found, const char *origin)
{
    if (file == PLAN_HEADER) {
        write_header(out, found, origin);
    } else if (file == PLAN_FRAGMENT) {
        write_fragment(out, found);
    } else {
        hints_write(out, origin, found->hints.noted, found->hints.table.count);
    }
}
