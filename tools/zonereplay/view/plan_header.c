/* What a plan tells the compiler. */
#include <inttypes.h>

#include "zonereplay/view/plan_writers.h"

static void write_pools(FILE *out, const board *target)
{
    g_autoptr(GString) linked = g_string_new("");
    g_autoptr(GString) arrays = g_string_new("");
    for (size_t pool = 0; pool < target->pool_count; pool++) {
        const short_name ram = pool_identifier(&target->pools[pool]);
        g_autofree char *upper = g_ascii_strup(ram.text, -1);
        fprintf(out, "#define ZONEKIT_%s_POOL_BYTES %" PRIu32 "\n", upper,
                target->pools[pool].size);
        g_string_append_printf(linked, "extern unsigned char zonekit_%s_pool_start[];\n", ram.text);
        g_string_append_printf(
            arrays,
            "%sstatic unsigned char zonekit_%s_pool_start[ZONEKIT_%s_POOL_BYTES]\n    "
            "__attribute__((aligned(%d)));\n",
            pool > 0 ? "EXT_RAM_BSS_ATTR " : "", ram.text, upper, POOL_ALIGNMENT);
    }
    if (target->sdk.value == SDK_ESP_IDF) {
        fprintf(out, "\n#ifdef ESP_PLATFORM\n#include \"esp_attr.h\"\n%s#else\n%s#endif\n",
                arrays->str, linked->str);
    } else {
        fprintf(out, "\n%s", linked->str);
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

void write_plan_header(FILE *out, const ram_plan *found, const char *origin)
{
    const bool has_sdk = found->base.board.sdk.value == SDK_ESP_IDF;
    fputs("/* Written by zonereplay plan. Include it in one file, and link with the fragment "
          "beside it. */\n"
          "#ifndef ZONEKIT_PLAN_H\n#define ZONEKIT_PLAN_H\n\n#include <stddef.h>\n#include "
          "<stdint.h>\n#include <string.h>\n\n"
          "#ifndef ZONEKIT_ZONE_H /* the two-file release has it in zonekit.h */\n#include "
          "<zonekit/zone.h>\n#endif\n\n",
          out);
    write_pools(out, &planned(found)->config.board);
    write_config(out, found, origin);
    fputs(has_sdk ? "\n#ifndef ESP_PLATFORM /* which does this itself */" : "", out);
    write_start(out, found);
    if (found->parts.heap_bytes > 0) {
        write_sbrk(out);
    }
    fputs(has_sdk ? "#endif\n\n#endif\n" : "\n#endif\n", out);
}
