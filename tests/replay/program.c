#include "program.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/memory.h"
#include "common/support/process.h"

enum { ARGUMENTS_MAX = 128 };

char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    size_t room = 0;
    assert_non_null(file);
    if (getdelim(&text, &room, '\0', file) < 0) {
        free(text);
        text = g_strdup("");
    }
    fclose(file);
    return text;
}

const outcome *run_program(const char *const *argv)
{
    static outcome latest;
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    const process_redirect redirects[] = {{open("stdout.txt", flags, 0600), STDOUT_FILENO},
                                          {open("stderr.txt", flags, 0600), STDERR_FILENO}};
    const process_options options = {
        .argv = argv, .redirects = redirects, .redirect_count = COUNT_OF(redirects)};
    process child;
    failure why;
    assert_true(process_start(&child, &options, &why));
    process_wait(&child, &latest.status, &why);
    close(redirects[0].from);
    close(redirects[1].from);
    free(latest.out);
    free(latest.err);
    json_decref(latest.json);
    latest.out = read_file("stdout.txt");
    latest.err = read_file("stderr.txt");
    latest.json = json_loads(latest.out, 0, NULL);
    return &latest;
}

const outcome *follow_advice(const json_t *entry)
{
    json_t *commands = json_deep_copy(at(entry, "commands"));
    const size_t count = json_array_size(commands);
    const outcome *run = NULL;
    for (size_t line = 0; line < count; line++) {
        const json_t *words = json_array_get(commands, line);
        const char *argv[ARGUMENTS_MAX] = {ZONEREPLAY_PATH};
        assert_in_range(json_array_size(words), 1, ARGUMENTS_MAX - 3);
        for (size_t i = 0; i < json_array_size(words); i++) {
            argv[i + 1] = json_string_value(json_array_get(words, i));
        }
        argv[json_array_size(words) + 1] = line + 1 == count ? "--json" : NULL;
        run = run_program(argv);
        assert_int_equal(run->status, 0);
    }
    json_decref(commands);
    assert_non_null(run);
    return run;
}

const json_t *at(const json_t *root, const char *path)
{
    char *copy = g_strdup(path);
    for (char *rest = copy; rest != NULL;) {
        const char *key = strsep(&rest, ".");
        root = isdigit((unsigned char)*key) ? json_array_get(root, strtoul(key, NULL, 10))
                                            : json_object_get(root, key);
    }
    free(copy);
    if (root == NULL) {
        print_error("no %s in the JSON\n", path);
    }
    assert_non_null(root);
    return root;
}

uint64_t count_at(const json_t *root, const char *path)
{
    assert_true(json_is_integer(at(root, path)));
    return (uint64_t)json_integer_value(at(root, path));
}

double real_at(const json_t *root, const char *path)
{
    assert_true(json_is_number(at(root, path)));
    return json_number_value(at(root, path));
}

const char *text_at(const json_t *root, const char *path)
{
    assert_true(json_is_string(at(root, path)));
    return json_string_value(at(root, path));
}

void assert_contains(const char *text, const char *part)
{
    if (strstr(text, part) == NULL) {
        print_error("no \"%s\" in:\n%s\n", part, text);
    }
    assert_non_null(strstr(text, part));
}

void assert_refused(const outcome *run, const char *cause)
{
    assert_contains(run->err, cause);
    assert_int_equal(run->status, 2);
    assert_string_equal(run->out, "");
    assert_string_equal(strchr(run->err, '\n'), "\n");
}
