#!/bin/bash
# The bundled engine is recorded by the hook, and as a program on its drop-in. The two traces must
# replay alike, but for the reads of the WAD's directory, which only the hook sees.
# Usage: both_ways.sh BUILD_DIR
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
build=$1
PATH=$build/bin:$PATH

ln -s "$build/share/zonekit/wads/doom1.wad" .
expect 0 zonetrace record doom1.wad --demo demo1 --frames 1000 -o hook.ztrace
expect 0 zonetrace record --program "$build/tests/engines/plain_port" --frame DG_DrawFrame --frames 1000 \
    -o program.ztrace -- -iwad ./doom1.wad

# replay WAY POOLS
replay() {
    local other_loads
    other_loads=$(zonetrace info "$1.ztrace" --json | jq .other_loads)
    zonereplay "$1.ztrace" --pools "$2" --json | jq ".loads -= $other_loads"
}

for pools in 4M 576K,640K 700K; do
    { replay hook $pools && replay program $pools; } | jq -s . > "$out"
    jq -c 'map({loads, rebuilds, purges, accesses})' "$out"
    holds 'map([.policy, .frames, .played_frames, .peak_pinned_bytes, .loads, .rebuilds, .purges, .moves])
        | .[0] == .[1]'
    holds '.[1].accesses / .[0].accesses - 1 | fabs < 0.01'
done
holds '.[0].purges > 500 and .[0].rebuilds > 10'
