/* The allocators that a live run can play on, each behind the engine's own interface. */
#ifndef ZONEKIT_PROBE_DOOM_ALLOCATORS_H
#define ZONEKIT_PROBE_DOOM_ALLOCATORS_H

#include "zonekit/zone.h"

typedef struct live_allocator {
    /* `config` stays valid. */
    void (*start)(const zone_config *config);
    /* Calls I_Error() if it fails. */
    void *(*allocate)(int size, int tag, void *owner);
    /* These two do too. They are for static blocks, and optional. */
    void *(*allocate_aligned)(size_t size, size_t alignment);
    void *(*resize)(void *block, size_t size);
    void (*release)(void *block);
    void (*release_tags)(int low, int high);
    void (*change_tag)(void *block, int tag, const char *file, int line);
    void (*change_owner)(void *block, void **owner);
    void (*check)(void);          /* optional */
    void (*upkeep)(size_t bytes); /* optional */
    zone_stats (*stats)(size_t pool);
    zone_status (*failure_cause)(size_t size);
} live_allocator;

/* Declares the functions of a z_zone.c that is linked under other names. */
#define DECLARE_ZONE_CALLS(prefix)                                                                 \
    void prefix##Z_Init(void);                                                                     \
    void *prefix##Z_Malloc(int size, int tag, void *user);                                         \
    void prefix##Z_Free(void *ptr);                                                                \
    void prefix##Z_FreeTags(int lowtag, int hightag);                                              \
    void prefix##Z_ChangeTag2(void *ptr, int tag, const char *file, int line);                     \
    void prefix##Z_ChangeUser(void *ptr, void **user);                                             \
    void prefix##Z_CheckHeap(void)

extern const live_allocator dropin_allocator;
extern const live_allocator classic_allocator;
extern const live_allocator engine_allocator;

/* How many pools the engine's own zone took when it started. */
size_t engine_pools_taken(void);

#endif
