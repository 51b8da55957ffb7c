#include "zonetrace/launch/session.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/memory.h"
#include "common/support/units.h"
#include "zonetrace/launch/progress.h"

enum { PIPE_BYTES = 1 << 20 };

static bool spawn(session *run, failure *why)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail(why, "cannot make a pipe: %s", strerror(errno));
    }
    run->pipe = ends[0];
    int answer[2]; /* a socket, as writing to it need not raise SIGPIPE */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, answer) != 0) {
        close(ends[1]);
        return fail(why, "cannot make a pair of sockets: %s", strerror(errno));
    }
    run->briefing = answer[0];
    fcntl(run->pipe, F_SETPIPE_SZ, PIPE_BYTES); /* only for speed */
    const int console = run->options.shows_output ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open("/dev/null", O_WRONLY | O_CLOEXEC);
    const process_redirect redirects[] = {{console, STDOUT_FILENO},
                                          {console, STDERR_FILENO},
                                          {ends[1], WIRE_DESCRIPTOR},
                                          {answer[1], WIRE_BRIEFING_DESCRIPTOR}};
    /* Wherever a port keeps its settings and saved games, it is inside the scratch folder. */
    const char *const homed[] = {"HOME=.", "XDG_DATA_HOME=.", "XDG_CONFIG_HOME=.", NULL};
    const char *const plain[] = {run->options.variable, NULL};
    const process_options options = {.argv = run->options.argv,
                                     .environment = run->options.scratch != NULL ? homed : plain,
                                     .folder = run->options.scratch,
                                     .redirects = redirects,
                                     .redirect_count = COUNT_OF(redirects)};
    const bool started = process_start(&run->child, &options, why);
    run->child.name = run->options.subject;
    close(console);
    close(ends[1]);
    close(answer[1]);
    return started;
}

/* Returns false, as there is nothing more to read. */
static bool judge_end(session *run, const char *silence, failure *why)
{
    run->ended_well = run->options.judge(run, silence, why);
    return false;
}

/* Waits until `size` bytes are there. */
static bool fill(session *run, size_t size, failure *why)
{
    memmove(run->bytes, run->bytes + run->start, run->end - run->start);
    run->end -= run->start;
    run->start = 0;
    const double limit = run->greeted ? run->options.timeout : run->options.hello_timeout;
    while (run->end < size) {
        struct pollfd waiting = {.fd = run->pipe, .events = POLLIN};
        const int ready = poll(&waiting, 1, limit > 0 ? (int)MIN(limit * 1000, INT_MAX) : -1);
        if (ready == 0 && run->greeted && run->options.outlasts_end &&
            process_has_ended(&run->child)) {
            continue; /* it does not hang: a child of it still holds the pipe */
        }
        if (ready == 0) {
            return judge_end(run, format_seconds(limit).text, why);
        }
        const ssize_t got =
            ready < 0 ? -1 : read(run->pipe, run->bytes + run->end, SESSION_READ_BYTES - run->end);
        if (got > 0) {
            run->end += (size_t)got;
        } else if (got == 0) {
            return judge_end(run, NULL, why);
        } else if (errno != EINTR) {
            return fail(why, "cannot read from %s: %s", run->child.name, strerror(errno));
        }
    }
    return true;
}

static bool is_well_formed(const message *next)
{
    enum { TEXT = -1, VARIES = -2 };
    static const int sizes[WIRE_KINDS] = {[WIRE_HELLO] = TEXT,
                                          [WIRE_ERROR] = TEXT,
                                          [WIRE_SKIPPED] = TEXT,
                                          [WIRE_LEVEL] = TEXT,
                                          [WIRE_FILL_BEGIN] = TEXT,
                                          [WIRE_CALL] = sizeof(wire_call),
                                          [WIRE_BLOCK_ACCESS] = sizeof(wire_block_access),
                                          [WIRE_ALLOC] = sizeof(wire_object),
                                          [WIRE_DEFINE] = sizeof(wire_object),
                                          [WIRE_STEP] = sizeof(trace_counts),
                                          [WIRE_ACCESS] = sizeof(trace_counts),
                                          [WIRE_TOUCH] = sizeof(trace_touch),
                                          [WIRE_BLOCK_USAGE] = sizeof(uint32_t),
                                          [WIRE_C_HEAP] = sizeof(wire_heap_call),
                                          [WIRE_POOL] = sizeof(wire_pool_part),
                                          [WIRE_OUTSIDE_ACCESS] = sizeof(trace_counts),
                                          [WIRE_OUTSIDE_TOUCH] = sizeof(trace_touch),
                                          [WIRE_USAGE] = sizeof(uint32_t),
                                          [WIRE_ACTIVITY] = VARIES,
                                          [WIRE_POOL_STATS] =
                                              sizeof(wire_pool_stats[BOARD_POOLS_MAX]),
                                          [WIRE_STATE] = sizeof(wire_state),
                                          [WIRE_NO_MEMORY] = sizeof(wire_failure),
                                          [WIRE_FINDING] = sizeof(wire_finding)};
    const int size = next->header.size;
    const int wanted = next->header.kind < WIRE_KINDS ? sizes[next->header.kind] : 0;
    return wanted != TEXT
               ? size == wanted || (wanted == VARIES && size % 4 == 0)
               : size > 0 && size % 4 == 0 && ((const char *)next->payload)[size - 1] == '\0';
}

static bool read_any(session *run, message *next, failure *why)
{
    if (run->end - run->start < sizeof(wire_header) && !fill(run, sizeof(wire_header), why)) {
        return false;
    }
    memcpy(&next->header, run->bytes + run->start, sizeof(wire_header));
    const size_t size = sizeof(wire_header) + next->header.size;
    if (run->end - run->start < size && !fill(run, size, why)) {
        return false;
    }
    next->payload = run->bytes + run->start + sizeof(wire_header);
    run->start += size;
    return is_well_formed(next) || fail(why, "%s sent a damaged message", run->child.name);
}

/* If the program is gone, the next read says why. */
static void send_briefing(session *run)
{
    const executable *program = &run->executable;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const void *)&program->head, sizeof program->head);
    for (size_t i = 0; i < program->statics.count; i++) {
        g_byte_array_append(bytes, (const void *)&program->statics.items[i].place,
                            sizeof(wire_static));
    }
    g_byte_array_append(bytes, (const void *)program->functions.items,
                        program->head.function_count * (guint)sizeof(wire_function));
    for (ssize_t done = 0, sent = 0; done < bytes->len && (sent >= 0 || errno == EINTR);
         done += MAX(sent, 0)) {
        sent = send(run->briefing, bytes->data + done, bytes->len - (size_t)done, MSG_NOSIGNAL);
    }
    shutdown(run->briefing, SHUT_WR);
}

static bool await_hello(session *run, failure *why)
{
    message hello;
    if (!fill(run, sizeof hello.header, why)) {
        return false;
    }
    /* Only the header is the same in every release. */
    memcpy(&hello.header, run->bytes, sizeof hello.header);
    if (hello.header.kind != WIRE_HELLO || hello.header.id != WIRE_VERSION) {
        return fail(why, "%s has the hook of another zonekit release: rebuild it",
                    run->options.program);
    }
    if (!read_any(run, &hello, why)) {
        return false;
    }
    run->greeted = true;
    run->counts_accesses = hello.header.tag != 0 && run->options.count_accesses;
    run->sites = sites_open(hello.payload, &run->options.wishes.wrappers);
    if (!executable_read(&run->executable, run->sites, &run->options.wishes, why)) {
        return fail_within(why, "%s", run->options.program);
    }
    send_briefing(run);
    return true;
}

session *session_start(const session_options *options, failure *why)
{
    session *run = allocate(1, sizeof *run);
    run->options = *options;
    run->pipe = run->briefing = -1;
    run->skipped = g_string_new("");
    if (!spawn(run, why) || !await_hello(run, why)) {
        session_end(run);
        return NULL;
    }
    return run;
}

/* An engine's messages run over several lines. */
static void keep_error(session *run, const char *text)
{
    fail(&run->last_words, "%s", text + strspn(text, " \n"));
    char *out = run->last_words.text;
    for (const char *in = run->last_words.text; *in != '\0'; in++) {
        if (!isspace((unsigned char)*in)) {
            *out++ = *in;
        } else if (in[1] != '\0' && !isspace((unsigned char)in[1])) {
            *out++ = ' ';
        }
    }
    *out = '\0';
}

static void note_skipped(session *run, const char *part, uint32_t signal)
{
    if (run->options.on_skipped != NULL) {
        run->options.on_skipped(part, (int)signal, run);
    }
    run->last_words.text[0] = run->crash_place.text[0] = '\0';
    g_string_append_printf(run->skipped, "%s%s", run->skipped->len > 0 ? " " : "", part);
}

bool session_read(session *run, message *next, failure *why)
{
    while (read_any(run, next, why)) {
        switch (next->header.kind) {
        case WIRE_PROGRESS:
            if (run->options.activity != NULL) {
                progress_show(run->options.activity, (double)next->header.id / WIRE_PROGRESS_FULL);
            }
            break;
        case WIRE_ERROR:
            keep_error(run, next->payload);
            break;
        case WIRE_BATCH:
            if (next->header.id != run->batches++) {
                return fail(why,
                            "%s forks, and a trace holds one process: end the other with _exit()",
                            run->options.program);
            }
            break;
        case WIRE_CRASH:
            fail(&run->crash_place, "%s%s", next->header.id != 0 ? " in " : "",
                 sites_name(run->sites, next->header.id));
            break;
        case WIRE_SKIPPED:
            note_skipped(run, next->payload, next->header.id);
            break;
        case WIRE_END:
            run->sent_end = true;
            if (run->options.outlasts_end) {
                break;
            }
            /* Reaped in order, each process of a tour adds its CPU time to ours. */
            return process_wait(&run->child, NULL, why);
        default:
            return true;
        }
    }
    next->header = (wire_header){.kind = WIRE_END};
    return run->ended_well;
}

bool session_read_all(session *run, message_taker *take, void *context, failure *why)
{
    for (message next; session_read(run, &next, why) && take(context, &next, why);) {
        if (next.header.kind == WIRE_END) {
            return true;
        }
    }
    return false;
}

void queue_message(GByteArray *queue, const message *next)
{
    g_byte_array_append(queue, (const void *)&next->header, sizeof next->header);
    g_byte_array_append(queue, next->payload, next->header.size);
}

bool read_queue(const GByteArray *queue, message_taker *take, void *context, failure *why)
{
    message next;
    for (size_t at = 0; at < queue->len; at += sizeof next.header + next.header.size) {
        memcpy(&next.header, queue->data + at, sizeof next.header);
        next.payload = queue->data + at + sizeof next.header;
        if (!take(context, &next, why)) {
            return false;
        }
    }
    return true;
}

void session_end(session *run)
{
    if (run == NULL) {
        return;
    }
    progress_clear();
    process_kill(&run->child);
    if (run->pipe >= 0) {
        close(run->pipe);
    }
    if (run->briefing >= 0) {
        close(run->briefing);
    }
    scratch_folder_remove(run->options.scratch);
    executable_free(&run->executable);
    sites_close(run->sites);
    g_string_free(run->skipped, true);
    free(run);
}
