/* What a plan tells the linker: GNU ld itself, or ESP-IDF's generator of scripts for it. */
#include <inttypes.h>
#include <string.h>

#include "zonereplay/view/plan_writers.h"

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

void write_ld_fragment(FILE *out, const ram_plan *found)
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
                    "\"no object of the plan has a section to itself: compile with -fdata-sections "
                    "-fno-common\");\n",
                    ram, ram, ram);
        }
        if (found->parts.heap_bytes > 0 && board_home(target, REGION_HEAP) == pool) {
            write_room(out, ram, "heap", "zonekit_heap", found->parts.heap_bytes);
        }
        g_autofree char *symbol = format_text("zonekit_%s_pool", ram);
        write_room(out, ram, "pool", symbol, target->pools[pool].size);
    }
}

void write_idf_fragment(FILE *out, const ram_plan *found)
{
    fputs("# Give this to idf_component_register() as LDFRAGMENTS, and name the program's archive "
          "below.\n"
          "# It needs CONFIG_SPIRAM_ALLOW_BSS_SEG_EXTERNAL_MEMORY.\n\n"
          "[scheme:zonekit_in_psram]\nentries:\n    bss -> extern_ram\n\n"
          "[mapping:zonekit_plan]\narchive: libmain.a\nentries:\n    * (default)\n",
          out);
    for (size_t i = 0; i < found->parts.movables.count; i++) {
        const movable *item = &found->parts.movables.items[i];
        const size_t memory = planned(found)->memories[i];
        if (is_moved_to(found, i, memory)) {
            fprintf(out, "    %.*s:%s (%s)\n", (int)strcspn(item->file, "."), item->file,
                    item->name, memory == 0 ? "noflash_data" : "zonekit_in_psram");
        }
    }
}
