/* Threads share a heap through the lock callbacks. Built with ThreadSanitizer. */
#include "../core/fixture.h"

#include <pthread.h>
#include <string.h>

enum { THREADS = 4, SLOTS = 16, STEPS = 30000 };

typedef struct worker {
    pthread_t thread;
    zone_heap *heap;
    uint32_t random;
    unsigned char mark;
    size_t faults; /* cmocka can assert only on the main thread */
    void *pinned[SLOTS];
    size_t sizes[SLOTS];
    void *cache[SLOTS];
} worker;

/* Recursive, since another thread may purge cache unless its user holds the lock as well. */
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void lock(void *context)
{
    (void)context;
    pthread_mutex_lock(&mutex);
}

static void unlock(void *context)
{
    (void)context;
    pthread_mutex_unlock(&mutex);
}

static void verify(worker *self, const unsigned char *block, size_t size)
{
    self->faults += block[0] != self->mark || memcmp(block, block + 1, size - 1) != 0;
}

static void churn_pinned(worker *self, size_t slot, size_t size)
{
    void *block = self->pinned[slot];
    if (block) {
        verify(self, block, self->sizes[slot]);
    }
    if (!block) {
        block = zone_alloc(self->heap, size, size % 2 ? ZONE_TAG_STATIC : ZONE_TAG_LEVEL, NULL);
    } else if (size % 4 == 0) {
        block = zone_realloc(self->heap, block, size);
    } else {
        zone_free(self->heap, block);
        self->pinned[slot] = NULL;
        return;
    }
    if (block) {
        self->pinned[slot] = memset(block, self->mark, size);
        self->sizes[slot] = size;
    }
}

static void use_cache(worker *self, size_t slot)
{
    const size_t size = 200 + slot * 90;
    lock(NULL);
    void *block = self->cache[slot];
    const bool is_new = !block;
    if (is_new) {
        block = zone_alloc(self->heap, size, ZONE_TAG_STATIC, &self->cache[slot]);
    } else {
        self->faults += zone_change_tag(self->heap, block, ZONE_TAG_STATIC) != ZONE_OK;
    }
    unlock(NULL);

    if (block) {
        verify(self, is_new ? memset(block, self->mark, size) : block, size);
        self->faults += zone_change_tag(self->heap, block, ZONE_TAG_CACHE) != ZONE_OK;
    }
}

static void *work(void *context)
{
    worker *self = context;
    for (int step = 0; step < STEPS; step++) {
        const size_t slot = next_random(&self->random) % SLOTS;
        const uint32_t action = next_random(&self->random) % 200;
        if (action == 0) {
            self->faults += zone_check(self->heap) != ZONE_OK;
            self->faults += zone_get_stats(self->heap, 0).size == 0;
            self->faults += zone_last_error(self->heap).status > ZONE_FRAGMENTED;
        } else if (action < 6) {
            zone_upkeep(self->heap, 4096);
        } else if (action < 100) {
            churn_pinned(self, slot, 1 + next_random(&self->random) % 700);
        } else {
            use_cache(self, slot);
        }
    }
    return NULL;
}

TEST(threads_share_a_heap_of_several_pools)
{
    static worker workers[THREADS];
    fixture_reset();
    fixture_add_pool(20001, 1);
    fixture_add_pool(15003, 7);
    fixture_add_pool(17000, 0);
    fixture.config.lock = lock;
    fixture.config.unlock = unlock;
    zone_heap *heap = fixture_start();

    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.heap = heap, .random = i + 1, .mark = (unsigned char)('a' + i)};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        assert_int_equal(workers[i].faults, 0);
    }
    assert_true(fixture.purges > 0 && fixture.moves > 0);
    assert_sound(heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_heap_of_several_pools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
