#!/bin/bash
# Lua is recorded as any program that calls malloc(), and every question can be asked of its trace.
# Usage: record_lua.sh BIN_FOLDER LUA
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
PATH=$1:$PATH
lua=$2
board=(--board esp32s3 --pools "128K,4M")

echo "Each script gives the answer that it gives unrecorded"
for script in logger game particles mesh; do
    cp "$root/tests/lua/$script.lua" .
    expect 0 zonetrace record --program "$lua" -o $script.ztrace -- $script.lua
    equal "$(cat "$err")" "$("$lua" $script.lua)"
done

echo "Call sites are Lua's own, past its allocator"
expect 0 zonetrace export game.ztrace
contains "$out" 'malloc-only yes'
matches "$out" '"luaH_new \(ltable\.c:[0-9]+\)"'
matches "$out" '"createstrobj \(lstring\.c:[0-9]+\)"'
! grep -E '^name [0-9]+ "(l_alloc|luaM_|luaC_newobj|0x)' "$out" || fail "a site is a wrapper, or has no name"

echo "The trace has steps, accesses, lines, constants and a stack"
expect 0 zonetrace info game.ztrace --json
holds '.frames > 20 and .blocks > 16000 and .has_lines and .cached_objects == 0
    and .outside.heap.objects == 0 and .outside.constants.objects > 10 and .outside.stack.peak_bytes > 1000'
expect 0 zonereplay game.ztrace "${board[@]}" --json
holds '.accesses > 1e6 and .slow_accesses > 0 and .line_fills > 0 and .policy == "none"'
peak=$(jq .peak_pinned_bytes "$out")

echo "fit, explain and plan answer"
expect 1 zonereplay game.ztrace --pools "$peak"
expect 0 zonereplay fit game.ztrace
expect 0 zonereplay explain game.ztrace "${board[@]}"
contains "$out" 'luaH_new (ltable.c:'
expect 0 zonereplay plan game.ztrace --board esp32s3 -o plan

# judge TAUGHT SCRIPT: the stall of a script without hints, and with those of another.
judge() {
    expect 0 zonereplay tune "$1.ztrace" "${board[@]}" -o learned.hints
    zonereplay "$2.ztrace" "${board[@]}" --hints learned.hints --json > hinted.json
    zonereplay "$2.ztrace" "${board[@]}" --json > plain.json
    jq -s '{plain: .[0].stall_seconds, hinted: .[1].stall_seconds}' plain.json hinted.json > "$out"
}

echo "Hints halve the stall of another script whose large blocks are cold"
judge particles mesh
holds '.hinted <= .plain / 2'
contains learned.hints ZONE_SIZE_FROM
judge mesh particles
holds '.hinted <= .plain / 2'

echo "Where hot and cold blocks have the same sizes, there are no hints, and their file costs nothing"
judge logger game
holds '.hinted <= .plain * 1.01'
