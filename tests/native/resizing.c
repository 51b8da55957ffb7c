/* A program whose blocks are resized by realloc() and by the C library. It fails if one loses its
 * contents. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 5000, STEP = 16, STEPS = 400000 };

static void *resize(void *block, size_t size)
{
    void *const resized = realloc(block, size);
    if (resized == NULL) {
        abort();
    }
    return resized;
}

/* getline() grows the block where it lies, as it was once larger. */
static int loses_line(void)
{
    static char text[LINE_BYTES];
    FILE *const file = fmemopen(memset(text, 'x', sizeof text), sizeof text, "r");
    size_t size = 3000;
    char *line = resize(resize(NULL, 20000), size);
    const ssize_t length = getline(&line, &size, file);
    line = resize(line, 100000);
    const int is_lost = length != LINE_BYTES || memcmp(line, text, sizeof text) != 0;
    free(line);
    return fclose(file) != 0 || is_lost;
}

static int loses_steps(void)
{
    volatile uint8_t *bytes = NULL;
    for (size_t step = 0; step < STEPS; step++) {
        bytes = resize((void *)bytes, (step + 1) * STEP);
        bytes[step * STEP] = (uint8_t)step;
    }
    int is_lost = 0;
    for (size_t step = STEPS; step > 0; step--) {
        bytes = resize((void *)bytes, step * STEP);
        is_lost |= bytes[(step - 1) * STEP] != (uint8_t)(step - 1);
    }
    free((void *)bytes);
    return is_lost;
}

int main(void)
{
    return loses_line() || loses_steps();
}
