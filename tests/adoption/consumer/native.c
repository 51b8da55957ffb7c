/* The smallest user of the native API. */
#ifdef SINGLE_FILE
#include "zonekit.h"
#else
#include <zonekit/zone.h>
#endif

int main(void)
{
    static unsigned char memory[16384];
    static const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    static const zone_config config = {.pools = &pool, .pool_count = 1};
    zone_heap *heap = zone_init(&config);
#ifdef ZONE_NO_CACHE
    zone_free(heap, zone_alloc(heap, 10000, ZONE_TAG_STATIC, NULL));
    return zone_alloc(heap, 10000, ZONE_TAG_STATIC, NULL) != NULL ? 0 : 1;
#else
    void *texture = NULL;
    const bool cached = zone_alloc(heap, 10000, ZONE_TAG_CACHE, &texture) != NULL;
    const bool purged = zone_alloc(heap, 10000, ZONE_TAG_LEVEL, NULL) != NULL && texture == NULL;
    return cached && purged && zone_check(heap) == ZONE_OK ? 0 : 1;
#endif
}
