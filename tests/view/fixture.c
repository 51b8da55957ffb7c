/* Usage: view_fixture FILE FRAMES [uncounted|many-lumps]
 * Writes a small trace whose every name is hostile. One static block of 20,000 bytes is hot; each
 * frame uses one of 40 lumps of 3,000 bytes; a level lasts 30 frames. The first level pins
 * 30,000 bytes, and each later one 60,000. With many-lumps there are 2,500. */
#include <stdlib.h>
#include <string.h>

#include "common/support/memory.h"
#include "trace/trace.h"
#include "zonekit/zone.h"

#define HOSTILE "=`>pwned`'\"@m_{x}^2%s\\n<script>&#x41;]]>\n\xff</script><!--<script>"

enum { NAME_SITE = 1, NAME_BUFFER, NAME_FIRST_LEVEL, NAME_SECOND_LEVEL, NAME_FIRST_LUMP };
enum { ID_BUFFER = 1, ID_LEVEL, ID_FIRST_LUMP };
enum { FEW_LUMPS = 40, MANY_LUMPS = 2500, LEVEL_FRAMES = 30 };

static uint32_t lumps;
static failure why;
static trace_writer *writer;

static void require(bool succeeded)
{
    if (!succeeded) {
        exit(report_failure(&why));
    }
}

static void put(trace_event event)
{
    require(trace_write(writer, &event, &why));
}

static void put_names(void)
{
    static const char *const fixed[] = {"site" HOSTILE, "buffer" HOSTILE, HOSTILE, "@second"};
    for (uint32_t i = 0; i < COUNT_OF(fixed); i++) {
        put((trace_event){TRACE_NAME, .id = NAME_SITE + i, .text = fixed[i]});
    }
    for (uint32_t i = 0; i < lumps; i++) {
        char *text = format_text("lump%02u%s", i, HOSTILE);
        put((trace_event){TRACE_NAME, .id = NAME_FIRST_LUMP + i, .text = text});
        free(text);
    }
}

static void put_start(bool counted)
{
    const trace_object buffer = {.size = 20000, .site = NAME_SITE, .name = NAME_BUFFER};
    put((trace_event){TRACE_ALLOC, ZONE_TAG_STATIC, ID_BUFFER, .object = &buffer});
    if (counted) {
        const trace_counts counts = {.of[ACCESS_WRITE_8] = 50000};
        put((trace_event){TRACE_ACCESS, .id = ID_BUFFER, .counts = &counts});
    }
    for (uint32_t i = 0; i < lumps; i++) {
        const trace_object lump = {
            .size = 3000, .name = NAME_FIRST_LUMP + i, .owned = true, .load_bytes = 3000};
        put((trace_event){TRACE_DEFINE, .id = ID_FIRST_LUMP + i, .object = &lump});
    }
}

static void put_level(uint32_t level)
{
    const trace_object data = {.size = level == 0 ? 30000 : 60000, .site = NAME_SITE};
    put((trace_event){TRACE_LEVEL, .id = NAME_FIRST_LEVEL + level % 2});
    put((trace_event){TRACE_FREE_TAGS, ZONE_TAG_LEVEL, .value = ZONE_TAG_LEVEL});
    put((trace_event){TRACE_ALLOC, ZONE_TAG_LEVEL, ID_LEVEL, .object = &data});
}

int main(int argc, char **argv)
{
    FILE *file = argc >= 3 ? fopen(argv[1], "wb") : NULL;
    require(file || fail(&why, "usage: view_fixture FILE FRAMES [uncounted|many-lumps]"));
    const char *variant = argc > 3 ? argv[3] : "";
    lumps = strcmp(variant, "many-lumps") == 0 ? MANY_LUMPS : FEW_LUMPS;
    const trace_header header = {.pointer_size = 4,
                                 .has_accesses = strcmp(variant, "uncounted") != 0,
                                 .program = "fixture",
                                 .description = HOSTILE};
    writer = trace_writer_open(file, &header, &why);
    require(writer != NULL);
    put_names();
    put_start(header.has_accesses);
    const uint32_t frames = (uint32_t)strtoul(argv[2], NULL, 10);
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (frame % LEVEL_FRAMES == 0) {
            put_level(frame / LEVEL_FRAMES);
        }
        put((trace_event){TRACE_USE, ZONE_TAG_CACHE, .id = ID_FIRST_LUMP + frame % lumps});
        put((trace_event){TRACE_FRAME, .value = 1});
    }
    require(trace_writer_finish(writer, &why));
    trace_writer_free(writer);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
