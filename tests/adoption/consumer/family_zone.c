/* The z_zone.c of a port that is not of doomgeneric's family, and a game that only starts.
 * FAMILY_ENGINE and FAMILY_DROPIN name the two headers. */
#include FAMILY_ENGINE
#include FAMILY_DROPIN

#include <stdlib.h>

#ifdef ERROR_TAKES_NO_FORMAT
unsigned char *I_ZoneBase(int *size)
{
    static unsigned char memory[1 << 16];
    *size = sizeof memory;
    return memory;
}

void I_Error(char *format)
#else
void I_Error(const char *format, ...)
#endif
{
    (void)format;
    abort();
}

int main(void)
{
    static void *lump;
    Z_Init();
    Z_Malloc(100, PU_CACHE, &lump);
    return zone_get_stats(Z_Heap(), ZONE_ALL_POOLS).cached_blocks == 1 ? 0 : 1;
}
