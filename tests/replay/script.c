#include "script.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/memory.h"

static FILE *file;
static trace_writer *writer;
static ARRAY_OF(char *) names;

int enter_scratch_folder(void **state)
{
    failure why;
    *state = scratch_folder_create(&why);
    return *state != NULL ? chdir(*state) : -1;
}

int leave_scratch_folder(void **state)
{
    const int status = chdir("/");
    scratch_folder_remove(*state);
    return status;
}

void script_begin(const char *path, const trace_header *header)
{
    static const trace_header usual = {.pointer_size = 4, .has_accesses = true};
    failure why;
    file = fopen(path, "wb");
    assert_non_null(file);
    writer = trace_writer_open(file, header != NULL ? header : &usual, &why);
    assert_non_null(writer);
}

void script_end(void)
{
    failure why;
    assert_true(trace_writer_finish(writer, &why));
    trace_writer_free(writer);
    assert_int_equal(fclose(file), 0);
    while (names.count > 0) {
        free(names.items[--names.count]);
    }
}

void script_event(trace_event event)
{
    failure why = {""};
    trace_write(writer, &event, &why);
    assert_string_equal(why.text, "");
}

uint32_t script_name(const char *text)
{
    for (uint32_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], text) == 0) {
            return i + 1;
        }
    }
    ARRAY_PUSH(&names, g_strdup(text));
    script_event((trace_event){.kind = TRACE_NAME, .id = (uint32_t)names.count, .text = text});
    return (uint32_t)names.count;
}

void script_alloc(uint32_t id, uint32_t size, uint8_t tag, const char *site)
{
    const trace_object object = {.size = size, .site = script_name(site)};
    script_event((trace_event){.kind = TRACE_ALLOC, .id = id, .tag = tag, .object = &object});
}

void script_free(uint32_t id)
{
    script_event((trace_event){.kind = TRACE_FREE, .id = id});
}

void script_lump(uint32_t id, uint32_t size, const char *name)
{
    const trace_object object = {
        .size = size, .name = script_name(name), .owned = true, .load_bytes = size};
    script_event((trace_event){.kind = TRACE_DEFINE, .id = id, .object = &object});
}

void script_use(uint32_t id, uint8_t tag)
{
    script_event((trace_event){.kind = TRACE_USE, .id = id, .tag = tag});
}

void script_reads(uint32_t id, uint32_t bytes_each_frame)
{
    const trace_counts counts = {.of = {[ACCESS_READ_8] = bytes_each_frame}};
    script_event((trace_event){.kind = TRACE_ACCESS, .id = id, .counts = &counts});
}

void script_level(const char *name)
{
    script_event((trace_event){.kind = TRACE_LEVEL, .id = script_name(name)});
    script_event((trace_event){.kind = TRACE_FREE_TAGS, .tag = LEVEL, .value = LEVEL + 1});
}

void script_frames(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        script_event((trace_event){.kind = TRACE_FRAME, .value = 1});
    }
}
