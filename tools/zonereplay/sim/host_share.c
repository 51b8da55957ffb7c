#include "zonereplay/sim/host_share.h"

#include <pthread.h>
#include <sched.h>

#define ADDRESS_SPACE_BYTES ((uint64_t)1 << 30)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t returned = PTHREAD_COND_INITIALIZER;
static size_t cores_taken;
static uint64_t bytes_taken;

size_t host_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

void host_take_share(uint64_t pool_bytes)
{
    const size_t cores = host_core_count();
    pthread_mutex_lock(&lock);
    while (cores_taken > 0 &&
           (cores_taken >= cores || bytes_taken + pool_bytes > ADDRESS_SPACE_BYTES)) {
        pthread_cond_wait(&returned, &lock);
    }
    cores_taken++;
    bytes_taken += pool_bytes;
    pthread_mutex_unlock(&lock);
}

void host_return_share(uint64_t pool_bytes)
{
    pthread_mutex_lock(&lock);
    cores_taken--;
    bytes_taken -= pool_bytes;
    pthread_cond_broadcast(&returned);
    pthread_mutex_unlock(&lock);
}
