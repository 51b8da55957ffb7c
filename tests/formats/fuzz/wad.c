#include "doom/wad/wad.h"

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    failure why;
    wad_summary wad;
    demo_summary demo;
    FILE *file = open_bytes(data, size);
    const bool is_iwad = wad_check_stream(file, WAD_AS_IWAD, &wad, &why);
    rewind(file);
    const bool is_wad = wad_check_stream(file, WAD_AS_PWAD, &wad, &why);
    require(is_wad || !is_iwad, &why);
    rewind(file);
    demo_check_stream(file, &demo, &why);
    fclose(file);
    return 0;
}
