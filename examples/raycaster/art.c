#include "art.h"

#include <string.h>

#include "memory.h"

__asm__(".pushsection .rodata.art, \"a\"\n"
        ".balign 4\n"
        ".global rom_art\n"
        "rom_art: .incbin \"art.bin\"\n"
        ".popsection");

/* The owners: the heap clears one when it purges the image, and rewrites it when it moves it. */
static void *cached[IMAGE_COUNT];
static uint32_t loads;

const image *art_image(unsigned number)
{
    void **const owner = &cached[number];
    if (*owner) {
        zone_change_tag(heap, *owner, ZONE_TAG_CACHE); /* says that it is in use */
    } else {
        void *const block = memory_alloc(sizeof(image), ZONE_TAG_CACHE, owner);
        memcpy(block, &rom_art.images[number], sizeof(image));
        loads++;
    }
    return *owner;
}

uint32_t art_loads(void)
{
    return loads;
}
