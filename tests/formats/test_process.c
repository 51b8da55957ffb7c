/* Child processes and scratch folders. Outputs are tested through zonetrace, in outputs.sh. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/support/cleanup.h"
#include "common/support/output.h"
#include "common/support/process.h"
#include "helpers.h"

enum { PATIENCE_MS = 30000 };

static process start_script(const char *script, int writing)
{
    static const char *const environment[] = {"HOME=$(not run)", NULL};
    const char *const argv[] = {"sh", "-c", script, NULL};
    const process_redirect redirect = {writing, STDOUT_FILENO};
    const process_options options = {argv, environment, "/", &redirect, 1};
    process child;
    failure why;
    assert_true(process_start(&child, &options, &why));
    return child;
}

/* A pipe ends only when every process that holds it is gone. */
static void assert_pipe_ends(int reading)
{
    struct pollfd waiting = {.fd = reading, .events = POLLIN};
    assert_int_equal(poll(&waiting, 1, PATIENCE_MS), 1);
    assert_int_equal(waiting.revents, POLLHUP);
    close(reading);
}

TEST(a_child_gets_its_folder_and_environment_and_leaves_no_stray)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    process child = start_script("sleep 100 & echo \"$PWD $HOME\"; exit 3", ends[1]);
    close(ends[1]);
    failure why;
    int status = 0;
    assert_false(process_wait(&child, &status, &why));
    assert_int_equal(status, 3);
    assert_string_equal(why.text, "sh exited with status 3");
    char said[32] = "";
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    assert_string_equal(said, "/ $(not run)\n");
    assert_pipe_ends(ends[0]);
}

TEST(a_crash_and_a_missing_program_are_named)
{
    failure why;
    process child = start_script("kill -KILL $$", STDOUT_FILENO);
    assert_false(process_wait(&child, NULL, &why));
    assert_mentions(why.text, "died of signal 9");
    const char *const argv[] = {"zonekit-no-such-program", NULL};
    assert_false(process_start(&child, &(process_options){.argv = argv}, &why));
    assert_int_equal(errno, ENOENT);
    assert_mentions(why.text, "cannot run zonekit-no-such-program");
}

static _Noreturn void make_a_mess_and_be_interrupted(const char *parent, int writing)
{
    failure why;
    setenv("TMPDIR", parent, 1);
    signal(SIGINT, SIG_DFL);
    char *inner = format_text("%s/inner", scratch_folder_create(&why));
    mkdir(inner, S_IRWXU);
    fclose(fopen(format_text("%s/file", inner), "w"));
    fputs("half", output_stream(output_open(format_text("%s/result", parent), &why)));
    start_script("sleep 100 & sleep 100", writing);
    raise(SIGINT);
    _exit(EXIT_SUCCESS);
}

/* Runs first: the handlers belong to the process that first needs them. */
TEST(an_interrupt_leaves_nothing_behind)
{
    char parent[] = P_tmpdir "/zonekit-test-XXXXXX";
    int ends[2];
    assert_non_null(mkdtemp(parent));
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    const pid_t id = fork();
    if (id == 0) {
        make_a_mess_and_be_interrupted(parent, ends[1]);
    }
    close(ends[1]);
    int status = 0;
    assert_int_equal(waitpid(id, &status, 0), id);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_pipe_ends(ends[0]);
    assert_int_equal(rmdir(parent), 0);
}

TEST(two_outputs_cannot_share_a_file)
{
    failure why;
    output *first = output_open("twice", &why);
    assert_non_null(first);
    assert_null(output_open("./twice", &why));
    assert_mentions(why.text, "two outputs");
    output_discard(first);
    assert_int_equal(access("twice", F_OK), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_leaves_nothing_behind),
        cmocka_unit_test(a_child_gets_its_folder_and_environment_and_leaves_no_stray),
        cmocka_unit_test(a_crash_and_a_missing_program_are_named),
        cmocka_unit_test(two_outputs_cannot_share_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
