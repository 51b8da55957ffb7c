/* Captures of lib/adapters/emit.c, picked out of a console log. */
#include "zonekit/capture.h"

#include <inttypes.h>
#include <string.h>

#include "trace/import/job.h"

typedef enum capture_state {
    CAPTURE_FLOWING,
    CAPTURE_STOPPED, /* what came before is good; a warning says why nothing follows */
    CAPTURE_FAILED
} capture_state;

typedef struct capture_parser {
    import_job *job;
    failure *why;
    capture_state state;
    bool started;
    uint32_t next_line_number;
    const char *digits; /* what is left of the current piece */
    const char *digits_end;
    char *rest_of_line;
    uint64_t last_block;
    uint64_t address_mask;
} capture_parser;

static void stop(capture_parser *parser, const char *cause)
{
    parser->state = CAPTURE_STOPPED;
    failure located;
    fail(&located, "%s", cause);
    if (parser->job->line) {
        fail_at_line(&parser->job->lines, &located);
    }
    import_cut_short(parser->job, located.text);
}

/* A number never spans two lines. */
static uint64_t decode_number(capture_parser *parser)
{
    uint64_t number = 0;
    for (unsigned shift = 0; parser->digits < parser->digits_end && shift < 64;
         shift += CAPTURE_DIGIT_BITS) {
        const unsigned digit = (unsigned)(*parser->digits++ - CAPTURE_FIRST_DIGIT);
        number |= (uint64_t)(digit & (CAPTURE_MORE - 1)) << shift;
        if (!(digit & CAPTURE_MORE)) {
            break;
        }
    }
    return number;
}

/* Makes the piece that starts at `marker` the current one, if its check holds. */
static bool open_piece(capture_parser *parser, char *marker)
{
    char *digits = marker + strlen(CAPTURE_MARKER);
    char *end = strchr(digits, CAPTURE_TERMINATOR);
    parser->rest_of_line = digits;
    if (!end || end - digits <= CAPTURE_CHECK_DIGITS) {
        return false;
    }
    char sent[CAPTURE_CHECK_DIGITS];
    char *check = end - CAPTURE_CHECK_DIGITS;
    memcpy(sent, check, sizeof sent);
    capture_append_check(marker, (size_t)(check - marker));
    if (memcmp(sent, check, sizeof sent) != 0) {
        return false;
    }
    parser->digits = digits;
    parser->digits_end = check;
    return true;
}

static char *find_marker(capture_parser *parser)
{
    import_job *job = parser->job;
    while (job->line) {
        char *marker = strstr(parser->rest_of_line, CAPTURE_MARKER);
        if (marker) {
            return marker;
        }
        if (!import_advance(job, parser->why)) {
            parser->state = CAPTURE_FAILED;
        }
        parser->rest_of_line = job->line;
    }
    return NULL;
}

/* The log may begin with the tail of an earlier run, which is passed over. */
static void next_piece(capture_parser *parser)
{
    char *marker = find_marker(parser);
    if (parser->state == CAPTURE_FAILED) {
        return;
    }
    if (!marker) {
        stop(parser, "the log ends before zone_emit_finish()");
        return;
    }
    const bool sound = open_piece(parser, marker);
    const uint64_t number = sound ? decode_number(parser) : 0;
    if (sound && number == parser->next_line_number) {
        parser->next_line_number++;
        parser->started = true;
    } else if (!parser->started) {
        parser->digits = parser->digits_end;
    } else {
        stop(parser, !sound        ? "a line of the capture is damaged"
                     : number == 0 ? "the program starts again"
                                   : "a line of the capture is missing");
    }
}

/* Gives 0 once the capture has stopped: check the state before acting on a record. */
static uint64_t get_number(capture_parser *parser)
{
    while (parser->state == CAPTURE_FLOWING && parser->digits == parser->digits_end) {
        next_piece(parser);
    }
    return parser->state == CAPTURE_FLOWING ? decode_number(parser) : 0;
}

static uint8_t get_byte(capture_parser *parser)
{
    const uint64_t number = get_number(parser);
    return number < UINT8_MAX ? (uint8_t)number : UINT8_MAX;
}

static uint64_t get_block(capture_parser *parser)
{
    const uint64_t number = get_number(parser);
    parser->last_block += number & 1 ? ~(number >> 1) : number >> 1;
    return parser->last_block &= parser->address_mask;
}

static void get_text(capture_parser *parser, char text[CAPTURE_TEXT_MAX + 1])
{
    size_t length = 0;
    while ((text[length] = (char)get_byte(parser)) != '\0' && length < CAPTURE_TEXT_MAX) {
        length++;
    }
    text[length] = '\0';
}

static void get_allocation(capture_parser *parser, heap_call *call)
{
    call->kind = ZONE_CALL_ALLOC;
    call->block = get_block(parser);
    call->size = get_number(parser);
    call->tag = get_byte(parser);
    call->owner = get_number(parser);
    call->alignment = (uint32_t)get_number(parser);
    call->caps = (uint32_t)get_number(parser);
    call->placement = get_byte(parser);
    call->pool = get_byte(parser);
}

static bool read_call(capture_parser *parser, uint64_t record)
{
    heap_call call = {.kind = ZONE_CALL_UPKEEP};
    if (record == CAPTURE_ALLOC) {
        get_allocation(parser, &call);
    } else if (record == CAPTURE_REALLOC) {
        call.kind = ZONE_CALL_REALLOC;
        call.previous = get_block(parser);
        call.block = get_block(parser);
        call.size = get_number(parser);
    } else if (record == CAPTURE_FREE) {
        call = (heap_call){.kind = ZONE_CALL_FREE, .block = get_block(parser)};
    } else if (record == CAPTURE_FREE_TAGS) {
        call = (heap_call){.kind = ZONE_CALL_FREE_TAGS, .tag = get_byte(parser)};
        call.high_tag = get_byte(parser);
    } else if (record == CAPTURE_CHANGE_OWNER) {
        call = (heap_call){.kind = ZONE_CALL_CHANGE_OWNER, .block = get_block(parser)};
        call.owner = get_number(parser);
    } else if (record <= ZONE_TAG_MAX) {
        call = (heap_call){ZONE_CALL_CHANGE_TAG, get_block(parser), .tag = (uint8_t)record};
    } else if (record != CAPTURE_FRAME) {
        return fail(parser->why, "unknown record %" PRIu64 " in the capture", record);
    }
    return parser->state != CAPTURE_FLOWING ||
           converter_call(parser->job->calls, &call, parser->why);
}

static bool read_note(capture_parser *parser, uint64_t record)
{
    converter *calls = parser->job->calls;
    char text[CAPTURE_TEXT_MAX + 1] = "";
    uint64_t number = 0;
    const uint64_t block = record == CAPTURE_LEVEL ? 0 : get_block(parser);
    if (record == CAPTURE_LEVEL || record == CAPTURE_NAME) {
        get_text(parser, text);
    } else {
        number = get_number(parser);
    }
    if (parser->state != CAPTURE_FLOWING) {
        return true;
    }
    switch (record) {
    case CAPTURE_EVICT:
        return converter_evict(calls, block, number, parser->why);
    case CAPTURE_LEVEL:
        return converter_level(calls, text, parser->why);
    case CAPTURE_NAME:
        return converter_note_name(calls, block, text, parser->why);
    default:
        return converter_note_load(calls, block, number, parser->why);
    }
}

static bool read_settings(capture_parser *parser)
{
    const uint64_t settings = get_number(parser);
    parser->job->header.never_move |= (settings & CAPTURE_NEVER_MOVE) != 0;
    parser->job->header.doom_policy |= (settings & CAPTURE_DOOM_POLICY) != 0;
    return (settings & CAPTURE_OWN_POLICY) == 0 ||
           fail(parser->why, "the device's heap has " TRACE_OWN_POLICY_ADVICE);
}

static bool read_start(capture_parser *parser)
{
    const uint64_t record = get_number(parser);
    const uint8_t pointer_size = get_byte(parser);
    if (parser->state == CAPTURE_FAILED) {
        return false;
    }
    if (record != CAPTURE_START || pointer_size == 0 || pointer_size > TRACE_POINTER_SIZE_MAX) {
        return fail(parser->why, "no capture starts in it");
    }
    parser->job->header.pointer_size = pointer_size;
    parser->address_mask = UINT64_MAX >> (64 - 8 * pointer_size);
    return true;
}

bool import_capture(import_job *job, failure *why)
{
    capture_parser parser = {.job = job, .why = why, .rest_of_line = job->line};
    snprintf(job->header.program, sizeof job->header.program, "capture from a device");
    if (!read_start(&parser)) {
        return false;
    }
    uint64_t record;
    while ((record = get_number(&parser)) != CAPTURE_END && parser.state == CAPTURE_FLOWING) {
        const bool is_note = record >= CAPTURE_EVICT && record <= CAPTURE_LOAD;
        const bool understood = record == CAPTURE_SETTINGS ? read_settings(&parser)
                                : is_note                  ? read_note(&parser, record)
                                                           : read_call(&parser, record);
        if (!understood) {
            return false;
        }
    }
    return parser.state != CAPTURE_FAILED;
}
