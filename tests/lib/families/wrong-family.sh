#!/bin/bash
# A drop-in compiles, without a warning, only after the header of an engine of its own family.
# shellcheck source=../../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../assertions.sh"
families=$root/tests/lib/families

# compile STATUS ENGINE_HEADER FAMILY [FLAG...]
compile() {
    printf '#include "%s"\n#include <zonekit/dropin/%s.h>\n' "$2" "$3" > z_zone.c
    expect "$1" "$compiler" -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror \
        -Wmissing-prototypes "-I$root/include" -c z_zone.c "${@:4}"
}

for compiler in gcc clang; do
    for family in linuxdoom prboom gbadoom; do
        for engine in "$families"/*_engine.h "$root/tests/lib/host/engine.h"; do
            if [[ $engine == */${family}_engine.h ]]; then
                compile 0 "$engine" "$family"
            else
                compile 1 "$engine" "$family"
                contains "$err" "the_tags_of_z_zone_h_are_not_those_of_$family"
            fi
        done
    done

    compile 0 "$families/prboom_engine.h" prboom -DRETRO_GO
    compile 1 "$families/prboom_engine.h" prboom -DINSTRUMENTED
    contains "$err" "without INSTRUMENTED"
    compile 1 "$families/linuxdoom_engine.h" linuxdoom -DMACRO_READS_HEADER
    contains "$err" must_only_call_Z_ChangeTag2

    # PureDOOM has no C library.
    compile 0 "$families/linuxdoom_engine.h" linuxdoom -DDOOM_SAMPLERATE -ffreestanding
    equal "$(nm --undefined-only --format=just-symbols z_zone.o |
        grep -Ev '^(zone_|I_|_|mem(set|cpy)$)')" ""
done
