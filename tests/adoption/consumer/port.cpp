// A port in C++, as Arduino's are, with the drop-in and the malloc adapter.
#ifdef SINGLE_FILE
#include "zonekit.h"
#else
#include <zonekit/doom.h>
#include <zonekit/malloc.h>
#endif

#include <cstdlib>

extern "C" {
void Z_Init(void);

unsigned char *I_ZoneBase(int *size)
{
    static unsigned char memory[1 << 20];
    *size = sizeof memory;
    return memory;
}

void I_Error(const char *, ...)
{
    std::abort();
}
}

zone_heap *zone_malloc_heap(void)
{
    Z_Init();
    return Z_Heap();
}

int main()
{
    int *numbers = new int[100];
    zone_block_info info;
    const bool in_zone = zone_block_get_info(zone_malloc_heap(), numbers, &info);
    delete[] numbers;
    return in_zone && zone_check(Z_Heap()) == ZONE_OK ? 0 : 1;
}
