#include "probe/doom/keyboard.h"

enum { KEYS_QUEUED_MAX = 16 };

static struct {
    unsigned char key;
    bool pressed;
} events[KEYS_QUEUED_MAX];
static unsigned queued, taken;

void keyboard_queue(int key, bool pressed)
{
    events[queued % KEYS_QUEUED_MAX].key = (unsigned char)key;
    events[queued++ % KEYS_QUEUED_MAX].pressed = pressed;
}

bool keyboard_take(int *pressed, unsigned char *key)
{
    if (taken == queued) {
        return false;
    }
    *pressed = events[taken % KEYS_QUEUED_MAX].pressed;
    *key = events[taken++ % KEYS_QUEUED_MAX].key;
    return true;
}
