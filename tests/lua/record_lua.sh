#!/bin/bash
# Lua is recorded as any program that calls malloc(), and every question can be asked of its trace.
# Usage: record_lua.sh BIN_FOLDER LUA
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
PATH=$1:$PATH
lua=$2
board=(--board esp32s3 --pools "128K,4M")

echo "Each script gives the answer that it gives unrecorded"
for script in logger game server; do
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

# Foresight places blocks for free. Beside it stands what the allocator takes with no slow RAM at all.
echo "On a script that they were not tuned on, hints halve the stall, unless foresight could not"
for pair in logger:game game:server server:logger; do
    IFS=: read -r taught script <<< "$pair"
    expect 0 zonereplay tune "$taught.ztrace" "${board[@]}" -o learned.hints
    zonereplay "$script.ztrace" "${board[@]}" --hints learned.hints --json > hinted.json
    zonereplay "$script.ztrace" --board esp32s3 --pools 4M --json > fast.json || (($? == 1))
    zonereplay explain "$script.ztrace" "${board[@]}" --json > plain.json
    jq -s '{plain: .[0].stall_seconds, hinted: .[1].stall_seconds,
            foresight: .[0].foresight.stall_seconds, allocator: .[2].allocator_seconds}' \
        plain.json hinted.json fast.json > "$out"
    echo "  $script, tuned on $taught: $(jq -c 'map_values(. * 1e4 | round / 10)' "$out") ms"
    holds '.hinted <= .plain / 2 or .foresight + .allocator > .plain / 2'
done
