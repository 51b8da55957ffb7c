/* The binary form: what is written is read, and nothing damaged or senseless gets through. */
#include <stdlib.h>
#include <string.h>

#include "helpers.h"
#include "trace/encoding.h"
#include "trace/section.h"

enum { OBJECTS = 300, RANDOM_EVENTS = 1200000 };

/* Uses in cycles of every length, runs of accesses and of touches, and frames, the same for the
 * same seed. */
typedef struct generator {
    uint64_t state;
    uint32_t made;
    uint32_t cycle[TRACE_CYCLE_MAX];
    uint32_t cycle_length;
    uint32_t left;
    trace_kind kind;
    bool in_sample;
    trace_counts counts;
} generator;

static uint32_t random_number(generator *source)
{
    source->state = source->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(source->state >> 32);
}

static void start_run(generator *source)
{
    static const trace_kind kinds[] = {TRACE_USE, TRACE_USE, TRACE_ACCESS, TRACE_TOUCH,
                                       TRACE_FRAME};
    source->kind = kinds[random_number(source) % COUNT_OF(kinds)];
    source->left = source->kind == TRACE_FRAME ? 1 : 1 + random_number(source) % 200;
    if (source->kind == TRACE_USE && random_number(source) % 3000 == 0) {
        source->left = 70000;
    }
    source->cycle_length = 1 + random_number(source) % 12;
    for (uint32_t i = 0; i < source->cycle_length; i++) {
        source->cycle[i] = 1 + random_number(source) % OBJECTS;
    }
}

/* Of any number of bits up to `bits`. */
static uint32_t random_bits(generator *source, unsigned bits)
{
    const uint32_t number = random_number(source) >> (32 - bits);
    return number >> random_number(source) % bits;
}

static trace_event generate_touch(generator *source, uint32_t id)
{
    if (!source->in_sample || random_number(source) % 100 == 0) {
        source->in_sample = true;
        return (trace_event){.kind = TRACE_SAMPLE, .id = random_bits(source, 24), .tag = id % 2};
    }
    trace_touch touch = {.first = random_bits(source, 27)};
    touch.length = (uint8_t)(1 + random_bits(source, 8) % UINT8_MAX);
    const uint32_t most_times = MIN((uint32_t)TRACE_TOUCH_GRAINS_MAX / touch.length, UINT8_MAX);
    touch.times = (uint8_t)(1 + random_bits(source, 8) % most_times);
    touch.stride = touch.times > 1 ? (uint16_t)random_bits(source, 16) : 0;
    return (trace_event){TRACE_TOUCH, random_number(source) % 2, id, .touch = touch};
}

static trace_event generate(generator *source)
{
    static const trace_object objects[] = {{.size = 100, .owned = true, .load_bytes = 100},
                                           {.size = 100, .owned = true, .mapped = true}};
    if (++source->made <= OBJECTS) {
        return (trace_event){TRACE_DEFINE, .id = source->made,
                             .object = &objects[source->made % 2]};
    }
    if (source->left == 0) {
        start_run(source);
    }
    const uint32_t id = source->cycle[--source->left % source->cycle_length];
    if (source->kind == TRACE_USE) {
        return (trace_event){.kind = TRACE_USE, .id = id, .tag = id % 16};
    }
    if (source->kind == TRACE_TOUCH) {
        return generate_touch(source, id);
    }
    if (source->kind == TRACE_FRAME) {
        source->in_sample = false;
        return (trace_event){.kind = TRACE_FRAME, .value = id % 2};
    }
    for (unsigned kind = 0; kind < ACCESS_NUMBERS; kind++) {
        const uint64_t number = random_number(source);
        *access_number(&source->counts, kind) = (uint32_t)(number >> random_number(source) % 48);
    }
    return (trace_event){.kind = TRACE_ACCESS, .id = id, .counts = &source->counts};
}

static void assert_comes_next(generator *source, const trace_event *event, trace_detail detail)
{
    trace_event expected = generate(source);
    while ((expected.kind == TRACE_ACCESS && detail < TRACE_WITH_ACCESSES) ||
           (expected.kind == TRACE_TOUCH && detail < TRACE_WITH_TOUCHES)) {
        expected = generate(source);
    }
    assert_int_equal(event->kind, expected.kind);
    assert_int_equal(event->id, expected.id);
    assert_int_equal(event->tag, expected.tag);
    if (event->kind == TRACE_ACCESS) {
        assert_memory_equal(event->counts, &source->counts, sizeof(trace_counts));
    } else if (event->kind == TRACE_TOUCH) {
        assert_memory_equal(&event->touch, &expected.touch, sizeof(trace_touch));
    } else if (event->kind == TRACE_DEFINE) {
        assert_int_equal(event->object->mapped, expected.object->mapped);
    }
}

static void assert_reads_back(bytes trace, uint32_t written, trace_detail detail)
{
    failure why;
    generator source = {0};
    trace_reader *reader = trace_reader_adopt(fmemopen(trace.data, trace.size, "r"), "", &why);
    trace_reader_limit(reader, detail);
    trace_batch batch;
    uint32_t folded = 0;
    do {
        assert_true(trace_read(reader, &batch, &why));
        for (const trace_event *event = batch.events; event < batch.events + batch.count; event++) {
            if (event->kind != TRACE_REPEAT) {
                assert_true(event->kind == TRACE_SAMPLE || event->id < batch.id_limit);
                assert_comes_next(&source, event, detail);
                continue;
            }
            assert_true(event - event->id >= batch.events);
            for (uint32_t i = 0; i < event->id * event->value; i++, folded++) {
                assert_comes_next(&source, event - event->id + i % event->id, detail);
            }
        }
    } while (batch.count > 0);
    assert_int_equal(source.made, written);
    assert_true(folded > written / 4);
    trace_reader_free(reader);
}

TEST(a_trace_of_several_chunks_reads_back)
{
    failure why;
    bytes trace = {0};
    generator source = {0};
    FILE *file = collect_into(&trace);
    trace_writer *writer =
        trace_writer_open(file, &(trace_header){.has_accesses = true, .has_lines = true}, &why);
    while (source.made < RANDOM_EVENTS || source.kind != TRACE_FRAME) {
        const trace_event event = generate(&source);
        assert_true(trace_write(writer, &event, &why));
    }
    assert_true(trace_writer_finish(writer, &why));
    trace_writer_free(writer);
    fclose(file);
    assert_true(trace.size > 2 << 20);
    for (trace_detail detail = TRACE_ONLY_CALLS; detail <= TRACE_WITH_TOUCHES; detail++) {
        assert_reads_back(trace, source.made, detail);
    }
    free(trace.data);
}

/* A trace and its text, for each format from 1. */
static const char *const samples[TRACE_VERSION][2] = {
    {SAMPLES "trace.ztrace", SAMPLES "trace.txt"},
    {SAMPLES "trace-2.ztrace", SAMPLES "trace-2.txt"}};

TEST(the_stored_samples_still_open)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        failure why;
        const bytes trace = read_file(samples[i][0]);
        char *exported = export_bytes(trace, &why);
        assert_int_equal(trace.data[8], i + 1);
        assert_exported_as(exported, samples[i][1]);
        free(exported);
        free(trace.data);
    }
}

static void assert_damage_is_noticed(const char *path)
{
    failure why;
    const bytes trace = read_file(path);
    char *sound = export_bytes(trace, &why);
    for (size_t size = 1; size < trace.size; size++) {
        assert_null(export_bytes((bytes){trace.data, size}, &why));
        assert_mentions(why.text, "cut short");
    }
    assert_null(export_bytes((bytes){trace.data, trace.size + 1}, &why));
    assert_mentions(why.text, "data follows");
    uint8_t *data = (uint8_t *)trace.data;
    for (size_t bit = 0; bit < trace.size * 8; bit++) {
        data[bit / 8] ^= (uint8_t)(1U << bit % 8);
        char *text = export_bytes(trace, &why);
        assert_true(!text || strcmp(text, sound) == 0); /* zstd has a few bits without meaning */
        free(text);
        data[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    data[8] = TRACE_VERSION + 1;
    assert_null(export_bytes(trace, &why));
    assert_mentions(why.text, "unknown to this release");
    free(sound);
    free(trace.data);
}

TEST(no_cut_and_no_flipped_bit_goes_unnoticed)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        assert_damage_is_noticed(samples[i][0]);
    }
}

enum { HAS_ACCESSES = 1, HAS_LINES = 16 };

/* Goes round the writer's checks: a trace of one chunk with these streams, and valid checksums. */
static bytes forge(uint8_t flags, const byte_buffer streams[STREAM_COUNT])
{
    uint8_t header[] = {4, flags, 0, 0};
    failure why;
    bytes trace = {0};
    section_file sections = {.file = collect_into(&trace)};
    assert_true(section_write_signature(&sections, &why));
    assert_true(section_write(&sections, &(byte_buffer){header, sizeof header, 0}, &why));
    for (size_t i = 0; i <= STREAM_COUNT; i++) {
        assert_true(
            section_write(&sections, i < STREAM_COUNT ? &streams[i] : &(byte_buffer){0}, &why));
    }
    fclose(sections.file);
    section_file_free(&sections);
    return trace;
}

#define STREAM(...)                                                                                \
    {                                                                                              \
        (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}), 0                              \
    }
#define OP(operation, tag) ((operation) << OP_SHIFT | (tag))
#define BLOCK_1 OP(OP_ALLOC, 1), 1, 100, 0, 0, 0, 0, 0, 0, 0
#define OUTSIDE_1(part) OP(OP_ALLOC, TAG_SECOND_KIND | (part)), 1, 100, 0, 0, 0, 0, 0, 0, 0
#define CACHED_1(flags, steps) OP(OP_DEFINE, 0), 1, 100, 0, 0, flags, 0, 0, 0, 0, 0, 0, 0, steps
#define HUGE_NUMBER 0xFF, 0xFF, 0xFF, 0xFF, 0x0F
/* The streams of one touch in a sample, after block 1. */
#define TOUCH(shapes, places)                                                                      \
    {                                                                                              \
        STREAM(BLOCK_1, OP(OP_SAMPLE, 1), 1, OP(OP_TOUCHES, 0), 1), {0}, {0}, {0}, shapes, places  \
    }
#define SHAPE(length, flags) ((length) << TOUCH_LENGTH_SHIFT | TOUCH_NEW_ID | (flags))

TEST(the_reader_refuses_nonsense_with_its_position)
{
    const struct {
        const char *cause;
        byte_buffer streams[STREAM_COUNT];
    } cases[] = {
        {"event 2, frame 1: unknown id 7", {STREAM(OP(OP_FRAME, 0), 0, OP(OP_USE, 8), 7)}},
        {"event 3, frame 0: block 1 has already been freed",
         {STREAM(BLOCK_1, OP(OP_FREE, 0), 1, OP(OP_FREE, 0), 1)}},
        {"needs itself", {STREAM(CACHED_1(3, 1), 1, 8, 0, 0, 0, 0, 0, 0)}},
        {"count of steps is 4294967295", {STREAM(CACHED_1(3, 0xFF), 0xFF, 0xFF, 0xFF, 0x0F)}},
        {"event 3, frame 0: the count of repeats is 4294967295",
         {STREAM(CACHED_1(1, 0), OP(OP_USE_REPEATED, 8), 1), STREAM(HUGE_NUMBER)}},
        {"event 2, frame 0: unknown id 2",
         {STREAM(BLOCK_1, OP(OP_ACCESSES, 0), 1), {0}, STREAM(4, 0)}},
        {"malformed", {STREAM(BLOCK_1, OP(OP_ACCESSES, 0), HUGE_NUMBER), {0}, STREAM(2, 0)}},
        {"malformed", {STREAM(OP(OP_CYCLE, 0), HUGE_NUMBER)}},
        {"malformed", {STREAM(OP(OP_TOUCHES, 0), 0)}},
        {"malformed", {STREAM(BLOCK_1, OP(OP_ACCESSES, 0), 1), {0}, STREAM(2, 0x80), STREAM(2)}},
        {"malformed", {STREAM(OP(OP_ALLOC, 1), 1, 100, 0, 0, OBJECT_MAPPED, 0, 0, 0, 0)}},
        {"the region is 5", {STREAM(OUTSIDE_1(REGIONS))}},
        {"unknown id 2", {STREAM(BLOCK_1, OP(OP_RESIZE, TAG_SECOND_KIND), 2, 8)}},
        {"cannot be rebuilt", {STREAM(CACHED_1(OBJECT_OWNED | OBJECT_REBUILT | OBJECT_MAPPED, 0))}},
        {"a sample's weight is 4294967295", {STREAM(OP(OP_SAMPLE, 0), HUGE_NUMBER)}},
        {"a sample's flag is 2", {STREAM(OP(OP_SAMPLE, 2), 1)}},
        {"event 3, frame 0: unknown id 2", TOUCH(STREAM(SHAPE(1, 0), 4), STREAM(0))},
        {"unknown id 2147483648", TOUCH(STREAM(SHAPE(1, 0), HUGE_NUMBER), STREAM(0))},
        {"first grain is 4294967295", TOUCH(STREAM(SHAPE(1, 0), 2), STREAM(1))},
        {"length is 0", TOUCH(STREAM(SHAPE(0, 0), 2, 0), STREAM(0))},
        {"count of grains is 1025", TOUCH(STREAM(SHAPE(5, TOUCH_REPEATS), 2, 205), STREAM(0, 5))},
        {"count of runs is 0", TOUCH(STREAM(SHAPE(1, TOUCH_REPEATS), 2, 0), STREAM(0, 1))},
        {"malformed", TOUCH(STREAM(SHAPE(1, TOUCH_REPEATS), 2, 2), STREAM(0, 0x80, 0x80, 4))},
        {"malformed", TOUCH(STREAM(SHAPE(1, 0)), STREAM(0))},
        {"malformed", TOUCH(STREAM(SHAPE(1, 0), 2), STREAM(0x80))},
        {"malformed", TOUCH(STREAM(SHAPE(1, 0), 2), STREAM(0, 0))},
        {"malformed", {STREAM(OP(OP_FRAME, 0))}},
        {"malformed", {STREAM(OP(OP_FRAME, 0), 0), STREAM(1)}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        const bytes trace = forge(HAS_ACCESSES | HAS_LINES, cases[i].streams);
        assert_null(export_bytes(trace, &why));
        assert_mentions(why.text, cases[i].cause);
        free(trace.data);
    }
}

TEST(a_sample_needs_a_header_that_promises_lines)
{
    const byte_buffer streams[STREAM_COUNT] = TOUCH(STREAM(SHAPE(3, TOUCH_WRITES), 2), STREAM(4));
    failure why;
    const bytes with = forge(HAS_ACCESSES | HAS_LINES, streams);
    const bytes without = forge(HAS_ACCESSES, streams);
    char *text = export_bytes(with, &why);
    assert_mentions(text, "sample 1 1\ntouch 1 1 2 3\nend\n");
    assert_null(export_bytes(without, &why));
    assert_mentions(why.text, "a sample in a trace that says it has no lines");
    free(text);
    free(with.data);
    free(without.data);
}

TEST(a_monotonous_trace_is_not_taken_for_a_bomb)
{
    enum { SIZE = 1 << 20 };
    byte_buffer streams[STREAM_COUNT] = {{allocate(SIZE, 1), SIZE, 0}};
    for (size_t i = 0; i < SIZE; i += 2) {
        streams[STREAM_EVENTS].items[i] = OP(OP_FRAME, 0);
    }
    failure why;
    const bytes trace = forge(HAS_ACCESSES, streams);
    char *text = export_bytes(trace, &why);
    assert_non_null(text);
    free(text);
    free(trace.data);
    free(streams[STREAM_EVENTS].items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_of_several_chunks_reads_back),
        cmocka_unit_test(the_stored_samples_still_open),
        cmocka_unit_test(no_cut_and_no_flipped_bit_goes_unnoticed),
        cmocka_unit_test(the_reader_refuses_nonsense_with_its_position),
        cmocka_unit_test(a_sample_needs_a_header_that_promises_lines),
        cmocka_unit_test(a_monotonous_trace_is_not_taken_for_a_bomb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
