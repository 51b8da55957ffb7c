#include "engine.h"

enum { TABLE_BYTES = 3000 };

void P_SetupLevel(int episode, int map, int players, int skill)
{
    (void)episode, (void)players, (void)skill;
    Z_FreeTags(PU_LEVEL, PU_PURGELEVEL - 1);
    W_ReadLump(map, Z_Malloc(9000, PU_LEVEL, NULL));
}

/* As PrBoom's does, it keeps a table as cache, and never retags it. */
int P_FindDoomedNum(int number)
{
    static volatile uint8_t *table;
    if (table == NULL) {
        Z_Malloc(TABLE_BYTES, PU_CACHE, (void **)&table);
        table[number] = 1;
        rebuilds++;
    }
    return table[number];
}
