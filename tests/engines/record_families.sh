#!/bin/bash
# A game of each family is recorded once. At every budget, a replay must then have the loads, rebuilds
# and purges of the game itself.
# Usage: record_families.sh BUILD_DIR
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
build=$1
PATH=$build/bin:$PATH

# agrees FAMILY [--mapped]
agrees() {
    local game=$build/tests/engines/small_$1 size
    echo "$*"
    # The game would go on for much longer.
    expect 0 zonetrace record --program "$game" --frame I_FinishUpdate --frames 300 -o game.ztrace \
        -- 1024 1000000 "${@:2}"
    for size in 1024 160 100 60 48; do
        "$game" $size 300 "${@:2}" > real.json
        expect 0 zonereplay game.ztrace --pools ${size}K --json
        equal "$(jq -c '{loads, rebuilds, purges}' "$out")" "$(jq -c . real.json)"
    done
    holds '.frames == 300 and .played_frames == 290 and .purges > 100'
    zonetrace export game.ztrace -o game.txt
    local name
    for name in LUMP7 E1M2 MAP03 'draw_sprite (game.c:' 'P_SetupLevel (level.c:' lumpinfo; do
        contains game.txt "\"$name"
    done
    lacks game.txt '"memory"'
}

agrees linuxdoom
holds '.policy == "doom" and (.never_move | not)'
contains game.txt WALL3
agrees prboom
holds .never_move
contains game.txt WALL3
agrees prboom --mapped
holds '.mapped_accesses > 0'
agrees gbadoom --mapped
holds '.policy == "none" and .never_move and .mapped_accesses > 0'

echo "A texture that an unknown function of its own file makes first keeps every later use"
# pins [OPTION]: how many uses pin a cached object.
pins() {
    expect 0 zonetrace record --program "$build/tests/engines/small_prboom" -o pins.ztrace -- 1024 300 "$@"
    zonetrace export pins.ztrace | awk '$1 == "use" { sum += pin[++uses] = $3 == 1 }
        $1 == "repeat" { for (i = 0; i < $2; i++) sum += pin[uses - i] * $3 } END { print sum }'
}
# Its build pins four lumps and itself, which are otherwise steps, and the function locks it once.
equal $(($(pins --precache) - $(pins))) 6

flags=$(PKG_CONFIG_PATH=$build/lib/pkgconfig pkg-config --cflags --libs zonekit-recordable)
sources=("$root"/tests/engines/{game,level,textures,wad}.c)

echo "A port in one file hides its lookups, and is refused"
printf '#include "%s"\n' "${sources[@]}" > whole.c
# shellcheck disable=SC2086 # a list of words
gcc -O2 -w -D_GNU_SOURCE whole.c "$root/tests/engines/zone.c" $flags -o whole
expect 2 zonetrace record --program whole -- 1024 10
contains "$err" 'compile each'

echo "So is one on a zone of its own"
cat > own_zone.c << 'END'
#include <stdlib.h>
void *Z_Malloc(int size, int tag, void **owner) { void *block = malloc(size); return owner ? *owner = block : block; }
void Z_Init() {} void Z_Configure() {} void Z_Upkeep() {} void Z_FreeTags() {} void Z_ChangeTag2() {}
END
# shellcheck disable=SC2086 # a list of words
gcc -O2 -w -D_GNU_SOURCE "${sources[@]}" own_zone.c $flags -o own
expect 2 zonetrace record --program own -- 1024 10
contains "$err" "its family's drop-in"
