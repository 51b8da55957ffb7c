/* Runs zonereplay as a user would. */
#ifndef ZONEKIT_TESTS_REPLAY_PROGRAM_H
#define ZONEKIT_TESTS_REPLAY_PROGRAM_H

#include <jansson.h>

#include "testing.h"

/* Of the latest run, and valid until the next. */
typedef struct outcome {
    int status;
    char *out;
    char *err;
    json_t *json; /* NULL unless stdout is JSON */
} outcome;

/* `argv` ends with NULL. */
const outcome *run_program(const char *const *argv);

#define ZONEREPLAY(...) run_program((const char *const[]){ZONEREPLAY_PATH, __VA_ARGS__, NULL})

/* Runs the commands of one entry of explain's advice, the last with --json. */
const outcome *follow_advice(const json_t *entry);

/* `path` is keys and indices between dots, as in "pools.0.size". What it names must exist. */
const json_t *at(const json_t *root, const char *path);
uint64_t count_at(const json_t *root, const char *path);
double real_at(const json_t *root, const char *path);
const char *text_at(const json_t *root, const char *path);

void assert_contains(const char *text, const char *part);

/* Exit status 2, nothing on stdout, and one line on stderr that has `cause`. */
void assert_refused(const outcome *run, const char *cause);

/* The whole file, to be freed. */
char *read_file(const char *path);

#endif
