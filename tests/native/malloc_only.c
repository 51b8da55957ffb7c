/* A program without a zone. Its argument chooses how it ends. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noipa))

enum { FRAMES = 5, WRITES = 100000, LINE_BYTES = 5000, GROWTHS = 200000 };

static APART void *new_thing(size_t size)
{
    return malloc(size);
}

static inline __attribute__((always_inline)) void *inlined_calloc(size_t size)
{
    return calloc(1, size);
}

static APART void present(void)
{
}

static APART void never_called(void)
{
}

static APART void crash(const char *how, volatile uintptr_t nowhere)
{
    if (strcmp(how, "--write") == 0) {
        *(volatile int *)nowhere = 1;
    } else if (strcmp(how, "--in-libc") == 0) {
        puts((const char *)nowhere);
    } else if (strcmp(how, "--call") == 0) {
        ((void (*)(void))nowhere)();
    } else if (strcmp(how, "--abort") == 0) {
        abort();
    } else if (strcmp(how, "--never") == 0) {
        never_called();
    }
}

/* getline() resizes the block behind the probe's back. */
static APART void read_line(void)
{
    static char text[LINE_BYTES];
    FILE *file = fmemopen(memset(text, 'x', sizeof text), sizeof text, "r");
    size_t size = 3000;
    char *line = realloc(malloc(20000), size);
    if (getline(&line, &size, file) != LINE_BYTES) {
        abort();
    }
    line = realloc(line, 100000);
    if (line == NULL || strlen(line) != LINE_BYTES) {
        abort();
    }
    rewind(file);
    if (fread(line, 4, 1000, file) != 1000) {
        abort();
    }
    free(line);
    fclose(file);
}

static APART void grow_slowly(void)
{
    char *block = NULL;
    for (size_t size = 16; size <= (size_t)16 * GROWTHS; size += 16) {
        char *const grown = realloc(block, size);
        if (grown == NULL || (block != NULL && grown[size - 17] != 1)) {
            abort();
        }
        block = grown;
        block[size - 1] = 1;
    }
    free(block);
}

static APART void adopt_line(void)
{
    FILE *file = fmemopen("line", 4, "r");
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, file) != 4 || (line = realloc(line, 70000)) == NULL ||
        strcmp(line, "line") != 0) {
        abort();
    }
    free(line);
    fclose(file);
}

static void *churn_and_hold(void *bytes)
{
    for (int i = 0; i < 100; i++) {
        void *volatile brief = malloc(1000);
        free(brief);
    }
    return malloc((size_t)bytes);
}

static void allocate_on_a_thread(const char *bytes)
{
    pthread_t thread;
    void *block = NULL;
    if (pthread_create(&thread, NULL, churn_and_hold, (void *)strtoul(bytes, NULL, 10)) != 0 ||
        pthread_join(thread, &block) != 0) {
        abort();
    }
    free(block);
}

static void *shrink_and_free(void *block)
{
    char *const rest = realloc(block, 1);
    if (rest == NULL || *rest != 1) {
        abort();
    }
    free(rest);
    return NULL;
}

static void *only_free(void *block)
{
    free(block);
    return NULL;
}

static void hand_to_threads(void)
{
    for (int turn = 0; turn < 10; turn++) {
        pthread_t thread;
        char *const block = malloc(50000);
        *block = 1;
        if (pthread_create(&thread, NULL, turn % 2 ? only_free : shrink_and_free, block) != 0 ||
            pthread_join(thread, NULL) != 0) {
            abort();
        }
    }
}

int main(int argc, char **argv)
{
    const char *option = argc > 1 ? argv[1] : "";
    volatile uint32_t *const hot = new_thing(400);
    void *volatile cold = inlined_calloc(800);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < WRITES; i++) {
            hot[i % 100] = frame;
        }
        present();
    }
    free(cold);
    free((void *)hot);
    if (strcmp(option, "--read") == 0) {
        read_line();
        adopt_line();
    } else if (strcmp(option, "--hand-over") == 0) {
        hand_to_threads();
    } else if (strcmp(option, "--fork") == 0 && fork() != 0) {
        wait(NULL);
    } else if (strcmp(option, "--for-ever") == 0) {
        for (;;) {
            cold = malloc(9);
            free(cold);
        }
    } else if (strcmp(option, "--thread") == 0) {
        allocate_on_a_thread(argv[2]);
    } else if (strcmp(option, "--grow") == 0) {
        grow_slowly();
    }
    crash(option, 8);
    return 0;
}
