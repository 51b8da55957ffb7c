#!/bin/bash
# The parts of the stall, and what a report says of caches and of a slow card.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

echo "The stall is the sum of its five parts, in a run, a frame and the estimate"
cached="--board esp32s3 --pools 64K,4M --set psram.holds=data,heap"
for budget in "--pools 576K,640K" "$cached" "$cached --mapped"; do
    # shellcheck disable=SC2086 # a list of words
    expect 0 zonereplay "$root/traces/doom1.ztrace" $budget --frames 0-600 --json
    holds '.slow_tier_seconds > 0 and .allocator_seconds > 0 and .rebuild_seconds > 0'
    holds '.mapped or (.storage_seconds > 0 and .move_seconds > 0)'
    takes '.stall_seconds - .slow_tier_seconds - .storage_seconds - .move_seconds
        - .allocator_seconds - .rebuild_seconds' 0
    parts='.slow_tier_ms + .storage_ms + .move_ms + .allocator_ms + .rebuild_ms'
    holds "all(.worst_frames[]; .stall_ms - ($parts) | fabs < 1e-5)"
    holds ".estimate | .frame_ms - .cpu_ms - .display_ms - ($parts) | fabs < 1e-5"
done

# Two lumps are loaded, and an object is built twice from 100 narrow accesses and 1,000 words.
write_trace << END
define 1 1000; define 2 5000; define 3 4000 rebuilt=1
step 1 8 60 0 0 0 0 0; step 3 0 0 0 0 0 40 1000
use 2 8; use 3 8; free 3; use 3 8
access 1 10 0 0 0 0 0 1; frame 1
END

echo "Each rebuild costs its instructions"
expect 0 zonereplay game.ztrace --board cached.ini --set cycles_per_instruction=2 --json
holds '.rebuilds == 2 and .work.rebuild_narrow == 200 and .work.rebuild_words == 2000'
holds '.rebuild_instructions - 2 * (895 + 910) | fabs <= 1'
takes .rebuild_seconds '2 * 2 * (895 + 910)'

echo "Misses are reported only where there is a cache"
holds '.line_fills > 0 and .write_backs > 0'
expect 0 zonereplay game.ztrace --board cached.ini
matches "$out" '^CPU misses +[0-9,]+ line fills and [0-9,]+ write-backs'
expect 0 zonereplay game.ztrace --board spresense --json
holds 'has("line_fills") and .line_fills == null and .write_backs == null'
expect 0 zonereplay game.ztrace --board spresense
lacks "$out" 'line fills'
lacks "$out" 'Instruction fetches'

echo "A slow card is supposed only where storage is assumed to be faster"
expect 0 zonereplay game.ztrace --pools 64K --json
takes '.slow_card.stall_seconds - .stall_seconds + .storage_seconds' '2 * 1000 + 6000 / 0.6'
for command in "" explain; do
    expect 0 zonereplay $command game.ztrace --pools 64K
    matches "$out" '^Slow card +12\.[0-9] ms of stall, if a load takes 1.00 ms and 0.6 MB/s'
done
sed 's/sourced/assumed/' cached.ini > assumed.ini
sed 's,1MB/s,0.5MB/s,' assumed.ini > slower.ini
expect 0 zonereplay game.ztrace --board assumed.ini
contains "$out" 'Slow card'
for budget in "--board cached.ini" "--board slower.ini" "--board assumed.ini --mapped" \
    "--pools 64K --set storage.latency=0.1ms --set storage.rate=20MB/s"; do
    read -ra words <<< "$budget"
    expect 0 zonereplay game.ztrace "${words[@]}"
    lacks "$out" 'Slow card'
    expect 0 zonereplay game.ztrace "${words[@]}" --json
    holds 'has("slow_card") and .slow_card == null'
done
