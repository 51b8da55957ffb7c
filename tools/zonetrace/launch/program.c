#include "zonetrace/launch/program.h"

#include <string.h>

#include "common/support/paths.h"

/* The probe answers before main() starts. */
enum { HELLO_TIMEOUT_SECONDS = 10 };

static bool judge(session *run, const char *silence, failure *why)
{
    if (!run->greeted) {
        return fail(why,
                    "%s lacks the probe for --program: build it with `pkg-config "
                    "zonekit-recordable`, or give an engine that has the hook to --engine",
                    run->options.program);
    }
    if (*run->last_words.text != '\0') {
        return fail(why, "%s %s", run->options.program, run->last_words.text);
    }
    if (silence != NULL) {
        return fail(why, "%s has not used its heap for %s (see --timeout)", run->options.program,
                    silence);
    }
    int status = 0;
    if (!process_wait(&run->child, &status, why)) {
        return status > 128 && *run->crash_place.text != '\0' &&
               fail(why, "%s crashed: %s%s", run->options.program, strsignal(status - 128),
                    run->crash_place.text);
    }
    return run->sent_end ||
           fail(why, "%s ended without exit(), so its last calls are lost", run->options.program);
}

session *program_start(const char *path, const word_list *arguments,
                       const executable_wishes *wishes, bool count_accesses, double timeout,
                       failure *why)
{
    g_autofree char *file = format_text("%s%s", strchr(path, '/') != NULL ? "" : "./", path);
    g_autofree const char **argv = allocate(arguments->count + 2, sizeof *argv);
    for (size_t i = 0; i <= arguments->count; i++) {
        argv[i] = i == 0 ? file : arguments->items[i - 1];
    }
    const session_options wanted = {argv,
                                    path_base_name(path),
                                    path_base_name(path),
                                    timeout > 0 ? WIRE_PROGRAM_VARIABLE "=1"
                                                : WIRE_PROGRAM_VARIABLE "=0",
                                    .hello_timeout = HELLO_TIMEOUT_SECONDS,
                                    .timeout = timeout,
                                    .outlasts_end = true,
                                    .shows_output = true,
                                    .count_accesses = count_accesses,
                                    .wishes = *wishes,
                                    .judge = judge};
    return session_start(&wanted, why);
}
