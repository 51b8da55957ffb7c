#!/bin/bash
# With --sound, the bundled engine pins each effect while it plays, and the game is the same.
# Usage: [BUILD_DIR=build] effects.sh
# shellcheck source=../record/common.sh
source "$(dirname "$0")/../record/common.sh"
play=(doom1.wad --demo demo1 --frames 900)

# Prints how many effects a recording has, how often they were pinned, the most that were pinned at
# once, and how many were never read.
effects_of() {
    expect 0 zonetrace record "$@" -o game.ztrace
    expect 0 zonetrace export game.ztrace -o game.txt
    awk '$1 == "name" && $3 ~ /^"DS/ { is_effect["name=" $2] }
        $1 == "define" && $5 in is_effect { effects[$2]; count++ }
        $1 == "access" && $2 in effects { was_read[$2] }
        $1 == "use" && $2 in effects {
            is_pin = $3 < 7
            pins += is_pin
            held += is_pin - is_held[$2]
            is_held[$2] = is_pin
            most = held > most ? held : most
        }
        END {
            for (id in effects) unread += !(id in was_read)
            print count + 0, pins + 0, most + 0, unread + 0
        }' game.txt
}

echo "== Effects are cached only with --sound, and held only by a channel"
equal "$(effects_of doom1.wad --demo demo1 --frames 300)" "0 0 0 0"
read -r count pins most unread < <(effects_of "${play[@]}" --sound)
echo "$count effects, $pins pins, at most $most at once, $unread unread"
((count > 8 && pins > 2 * count && most >= 2 && most <= 8 && unread == 0)) || fail "not a mixer's use"

echo "== A replay equals the live run, and the game is that of a run without sound"
expect 0 zonetrace run "${play[@]}" --pools 2M --no-accesses --no-reference --json
silent=$(jq .state_hash "$out")
for pools in 576K,640K 800K; do
    expect 0 zonereplay game.ztrace --pools $pools --json
    replayed=$(jq -c '[.fits, .loads, .load_bytes]' "$out")
    expect 0 zonetrace run "${play[@]}" --sound --pools $pools --no-accesses --no-reference --json
    echo "$pools: $replayed"
    holds "[.fits, .loads, .load_bytes] == $replayed and .state_hash == $silent"
done

echo "== No channel reads an effect that another has released"
expect 0 zonetrace check "${play[@]}" --sound
lacks "$out" mixer.c

echo "== A lump that is no sound is not played"
write_demo 109 40 > shooting.lmp
for size in 0 28; do
    # The lump is the start of the WAD itself.
    { printf PWAD && write_bytes 1 0 0 0 12 0 0 0 0 0 0 0 $size 0 0 0 && printf DSPISTOL; } > odd.wad
    expect 0 zonetrace check freedoom1.wad --file odd.wad --demo shooting.lmp --sound
    lacks "$out" mixer.c
done
