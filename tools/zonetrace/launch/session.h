/* The launcher: one run of a program that has the probe in it, read message by message. */
#ifndef ZONEKIT_LAUNCH_SESSION_H
#define ZONEKIT_LAUNCH_SESSION_H

#include <glib.h>

#include "common/support/process.h"
#include "probe/protocol.h"
#include "zonetrace/launch/executable.h"

enum { SESSION_READ_BYTES = 128 * 1024 };

typedef struct session session;

typedef struct session_options {
    const char *const *argv;
    const char *program;  /* the name of its executable, for the trace and for errors */
    const char *subject;  /* what errors call the running program, such as "the engine" */
    const char *variable; /* "NAME=value", for a program that has no scratch folder */
    const char *activity; /* for the progress bar; NULL for a run that says nothing */
    char *scratch;        /* a scratch folder to run in, which the session takes over; optional */
    double hello_timeout; /* seconds of silence that are allowed before the probe answers */
    double timeout;       /* and after; 0 for no limit */
    bool outlasts_end;    /* it may send more after WIRE_END, so the run ends with its pipe */
    bool shows_output;    /* on stderr */
    bool count_accesses;
    executable_wishes wishes;
    /* Whether the run has ended well. `silence` is how long it has been silent, or NULL if its pipe
     * has closed. The child has not been waited for. */
    bool (*judge)(session *run, const char *silence, failure *why);
    void (*on_skipped)(const char *part, int signal, const session *run); /* optional */
} session_options;

/* The payload has the size that its kind calls for, and is valid until the next read. */
typedef struct message {
    wire_header header;
    const void *payload;
} message;

struct session {
    session_options options;
    process child;
    sites *sites;
    executable executable;
    bool greeted, sent_end;
    bool counts_accesses; /* false if not asked for, or the program was built without them */
    GString *skipped;     /* the parts that the program gave up, such as "E2M7 E4M1" */
    failure last_words;   /* of its WIRE_ERROR, or "" */
    failure crash_place;  /* such as " in main (game.c:7)", or "" */

    /* Private. */
    int pipe, briefing;
    uint32_t batches;
    bool ended_well;
    size_t start, end;
    _Alignas(uint32_t) unsigned char bytes[SESSION_READ_BYTES];
};

/* Starts the program and waits for its probe to answer. NULL on failure. */
session *session_start(const session_options *options, failure *why);

/* The next message that is not about progress, errors or skipped parts; the last is WIRE_END.
 * Fails, with the cause, if the program stops, crashes or hangs. */
bool session_read(session *run, message *next, failure *why);

/* Gives `take` every such message, WIRE_END too, unless either fails. */
typedef bool message_taker(void *context, const message *next, failure *why);
bool session_read_all(session *run, message_taker *take, void *context, failure *why);

/* Appends a copy of the message to `queue`. */
void queue_message(GByteArray *queue, const message *next);

/* Gives `take` each message of the queue, unless it fails. */
bool read_queue(const GByteArray *queue, message_taker *take, void *context, failure *why);

/* Stops the program if it still runs, and removes its scratch folder. Ignores NULL. */
void session_end(session *run);

#endif
