#include "zonetrace/launch/session.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/output.h"
#include "common/support/paths.h"
#include "common/support/process.h"
#include "common/support/text.h"
#include "common/support/units.h"
#include "zonetrace/launch/progress.h"
#include "zonetrace/launch/sites.h"

enum { PIPE_BYTES = 1 << 20, READ_BYTES = 128 * 1024 };

struct session {
    session_options options;
    char *engine;
    char *folder;
    process child;
    int pipe;
    bool greeted;
    bool counts_accesses;
    sites *sites;
    char *skipped_maps;
    failure error; /* the engine's own last words */
    size_t start, end;
    _Alignas(uint32_t) unsigned char bytes[READ_BYTES];
};

static bool find_engine(session *run, failure *why)
{
    const char *given = run->options.play->engine;
    if (given == NULL) {
        run->engine = libexec_path(run->options.count_accesses ? "doom" : "doom-uncounted");
        return access(run->engine, X_OK) == 0 ||
               fail(why,
                    "this build has no bundled engine: run scripts/quickstart, or give --engine");
    }
    run->engine = realpath(given, NULL);
    if (run->engine == NULL) {
        return fail(why, "cannot run the engine %s: %s", given, strerror(errno));
    }
    output_protect_input(run->engine);
    return true;
}

static bool write_heap(const session *run, failure *why)
{
    const wire_heap *heap = run->options.heap;
    char *path = format_text("%s/" WIRE_HEAP_FILE, run->folder);
    output *file = output_open(path, why);
    free(path);
    if (file == NULL) {
        return false;
    }
    fwrite(heap, sizeof *heap, 1, output_stream(file));
    if (heap->hint_count > 0) {
        fwrite(run->options.hints, sizeof(zone_hint), heap->hint_count, output_stream(file));
    }
    return output_commit(file, why);
}

static bool spawn(session *run, const argument_list *arguments, failure *why)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail(why, "cannot make a pipe: %s", strerror(errno));
    }
    run->pipe = ends[0];
    fcntl(run->pipe, F_SETPIPE_SZ, PIPE_BYTES); /* only for speed */
    const bool shown = run->options.play->verbose && run->options.activity != NULL;
    const int console =
        shown ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : open("/dev/null", O_WRONLY | O_CLOEXEC);
    const process_redirect redirects[] = {
        {console, STDOUT_FILENO}, {console, STDERR_FILENO}, {ends[1], WIRE_DESCRIPTOR}};
    /* Wherever a port keeps its settings and saved games, it is inside the scratch folder. */
    const char *const environment[] = {"HOME=.", "XDG_DATA_HOME=.", "XDG_CONFIG_HOME=.", NULL};
    const process_options options = {.argv = (const char *const *)arguments->items,
                                     .environment = environment,
                                     .folder = run->folder,
                                     .redirects = redirects,
                                     .redirect_count = COUNT_OF(redirects)};
    const bool started = process_start(&run->child, &options, why);
    run->child.name = "the engine";
    close(console);
    close(ends[1]);
    return started;
}

static bool launch(session *run, failure *why)
{
    argument_list arguments = {0};
    ARRAY_PUSH(&arguments, copy_text(run->engine));
    ARRAY_PUSH(&arguments, copy_text("-zonetrace"));
    ARRAY_PUSH(&arguments, copy_text(run->options.mode));
    if (!run->options.count_accesses) {
        ARRAY_PUSH(&arguments, copy_text("-nocounts"));
    }
    bool launched = game_stage(run->options.play, run->folder, &arguments, why);
    ARRAY_PUSH(&arguments, NULL);
    launched = launched && (run->options.heap == NULL || write_heap(run, why)) &&
               spawn(run, &arguments, why);
    for (size_t i = 0; i < arguments.count; i++) {
        free(arguments.items[i]);
    }
    free(arguments.items);
    return launched;
}

static bool explain_silence(session *run, failure *why)
{
    const short_text limit = format_seconds(run->options.play->timeout);
    if (!run->greeted) {
        return fail(why, "%s lacks the hook, or hangs at start-up: it has not answered in %s",
                    run->options.play->engine != NULL ? run->options.play->engine : run->engine,
                    limit.text);
    }
    return fail(why, "the engine hangs: it has been silent for %s (see --timeout)", limit.text);
}

static bool explain_exit(session *run, failure *why)
{
    if (run->error.text[0] != '\0') {
        return fail(why, "the engine stopped: %s", run->error.text);
    }
    int status = 0;
    const bool clean = process_wait(&run->child, &status, why);
    if (status > 128) {
        return fail(why, "the engine crashed: %s", strsignal(status - 128));
    }
    if (!run->greeted) {
        return fail(why, "%s lacks the hook: build it with the flags of `pkg-config zonekit-hook`",
                    session_program(run));
    }
    return clean ? fail(why, "the engine quit before the end of the scenario") : false;
}

/* Waits until `size` bytes are there. */
static bool fill(session *run, size_t size, failure *why)
{
    memmove(run->bytes, run->bytes + run->start, run->end - run->start);
    run->end -= run->start;
    run->start = 0;
    const double limit_ms = run->options.play->timeout * 1000;
    while (run->end < size) {
        struct pollfd waiting = {.fd = run->pipe, .events = POLLIN};
        const int ready = poll(&waiting, 1, limit_ms < INT_MAX ? (int)limit_ms : INT_MAX);
        if (ready == 0) {
            return explain_silence(run, why);
        }
        const ssize_t got =
            ready < 0 ? -1 : read(run->pipe, run->bytes + run->end, READ_BYTES - run->end);
        if (got > 0) {
            run->end += (size_t)got;
        } else if (got == 0) {
            return explain_exit(run, why);
        } else if (errno != EINTR) {
            return fail(why, "cannot read from the engine: %s", strerror(errno));
        }
    }
    return true;
}

static bool is_well_formed(const session *run, const message *next)
{
    const size_t size = next->header.size;
    switch (next->header.kind) {
    case WIRE_HELLO:
    case WIRE_ERROR:
    case WIRE_SKIPPED:
    case WIRE_LEVEL:
        return size > 0 && size % 4 == 0 && ((const char *)next->payload)[size - 1] == '\0';
    case WIRE_ALLOC:
    case WIRE_DEFINE:
        return size == sizeof(wire_object);
    case WIRE_STEP:
    case WIRE_ACCESS:
    case WIRE_POOL_ACCESS:
        return size == sizeof(trace_counts);
    case WIRE_EVICTION:
        return size == sizeof(wire_eviction);
    case WIRE_POOL_STATS:
        return run->options.heap != NULL &&
               size == run->options.heap->pool_count * sizeof(wire_pool_stats);
    case WIRE_STATE:
        return size == sizeof(wire_state);
    case WIRE_NO_MEMORY:
        return size == sizeof(wire_failure);
    case WIRE_FINDING:
        return size == sizeof(wire_finding);
    default:
        return size == 0;
    }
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
    return is_well_formed(run, next) || fail(why, "the engine sent a damaged message");
}

static bool await_hello(session *run, failure *why)
{
    message hello;
    if (!read_any(run, &hello, why)) {
        return false;
    }
    if (hello.header.kind != WIRE_HELLO || hello.header.id != WIRE_VERSION) {
        return fail(why, "%s has the hook of another zonekit release: rebuild it",
                    session_program(run));
    }
    run->greeted = true;
    run->counts_accesses = hello.header.tag != 0;
    run->sites = sites_open(hello.payload);
    return true;
}

session *session_start(const session_options *options, failure *why)
{
    session *run = allocate(1, sizeof *run);
    run->options = *options;
    run->pipe = -1;
    run->skipped_maps = copy_text("");
    if (find_engine(run, why)) {
        run->folder = scratch_folder_create(why);
    }
    if (run->folder == NULL || !launch(run, why) || !await_hello(run, why)) {
        session_end(run);
        return NULL;
    }
    return run;
}

/* The engine's messages run over several lines. */
static void keep_error(session *run, const char *text)
{
    fail(&run->error, "%s", text + strspn(text, " \n"));
    char *out = run->error.text;
    for (const char *in = run->error.text; *in != '\0'; in++) {
        if (!isspace((unsigned char)*in)) {
            *out++ = *in;
        } else if (in[1] != '\0' && !isspace((unsigned char)in[1])) {
            *out++ = ' ';
        }
    }
    *out = '\0';
}

static void note_skipped_map(session *run, const char *map, uint32_t signal)
{
    if (run->options.activity != NULL) {
        const char *cause = signal != 0                  ? strsignal((int)signal)
                            : run->error.text[0] != '\0' ? run->error.text
                                                         : "it quit";
        progress_clear();
        fprintf(stderr, "Skipped %s, which the engine cannot run: %s\n", printable(map).text,
                printable(cause).text);
    }
    run->error.text[0] = '\0';
    char *longer =
        format_text("%s%s%s", run->skipped_maps, run->skipped_maps[0] != '\0' ? " " : "", map);
    free(run->skipped_maps);
    run->skipped_maps = longer;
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
        case WIRE_SKIPPED:
            note_skipped_map(run, next->payload, next->header.id);
            break;
        case WIRE_END:
            /* Reaped in order, each process of a tour adds its CPU time to ours. */
            return process_wait(&run->child, NULL, why);
        default:
            return true;
        }
    }
    return false;
}

bool session_counts_accesses(const session *run)
{
    return run->counts_accesses;
}

const char *session_program(const session *run)
{
    return run->options.play->engine != NULL ? path_base_name(run->engine) : "Chocolate Doom";
}

const char *session_skipped_maps(const session *run)
{
    return run->skipped_maps;
}

const char *session_site(session *run, uint32_t address)
{
    return sites_name(run->sites, address);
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
    scratch_folder_remove(run->folder);
    sites_close(run->sites);
    free(run->skipped_maps);
    free(run->engine);
    free(run);
}
