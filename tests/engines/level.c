#include "engine.h"

enum { TABLES = 20, TABLE_BYTES = 4000 };

void P_SetupLevel(int episode, int map, int players, int skill)
{
    (void)episode, (void)players, (void)skill;
    Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);
    READ_LUMP(map, Z_Malloc(9000, PU_LEVEL, NULL));
}

/* As PrBoom's does, it keeps tables as cache, and never retags them. */
int P_FindDoomedNum(int number)
{
    static void *tables[TABLES];
    void **const table = &tables[number % TABLES];
    if (*table == NULL) {
        *(volatile uint8_t *)Z_Malloc(TABLE_BYTES, PU_CACHE, table) = 1;
        rebuilds++;
    }
    return *(volatile uint8_t *)*table;
}
