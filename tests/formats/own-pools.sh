#!/bin/bash
# Captures of random programs, replayed on the pools that they ran on.
# Usage: own-pools.sh BIN_FOLDER DEVICE
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
PATH=$1:$PATH
device=$2

# replay STATUS HABIT SEED UPKEEP POOL [SLOW_POOL]: sets the device's `loads` and `refusals`.
replay() {
    "$device" "${@:2}" > log
    read -r _ loads _ refusals < <(tail -n 1 log)
    zonetrace import log -o a.ztrace 2> warnings
    expect "$1" zonereplay a.ztrace --upkeep "$4" --pools "$5${6:+,$6:8x}" --json
}

# each_board COMMAND ARGUMENT...: adds a seed, an upkeep budget and pools.
each_board() {
    for seed in 1 2 3; do
        "$@" "$seed" 0 100000
        "$@" "$seed" 131072 100000
        "$@" "$seed" 0 40000 90000
        "$@" "$seed" 16384 40000 90000
    done
}

loads_exactly() {
    replay 0 "$@"
    holds ".loads == $loads and .loads > 500 and .refusals == $refusals"
}

# The trace frees such a block when it becomes cache, and allocates it anew.
loads_nearly() {
    replay 0 "$@"
    holds "(.loads - $loads | fabs) < 0.04 * $loads"
}

fails_as_the_device_did() {
    replay 1 "$@"
    holds ".failure.frame > 150 and .loads == $loads and .refusals == $refusals - 1"
}

for habit in cache pins pins-each-use scratch nests owns-at-once trims collects collects-for-resize; do
    echo "$habit"
    each_board loads_exactly "$habit"
done
each_board loads_nearly owns-when-full
each_board fails_as_the_device_did dies

echo "Refusals are shown"
replay 0 collects-for-resize 1 0 100000
((refusals > 1)) || fail 'the device was never refused'
contains warnings "went on: $refusals;"
for command in 'zonetrace info' 'zonereplay fit' 'zonereplay --pools 8M'; do
    # shellcheck disable=SC2086 # a list of words
    expect 0 $command a.ztrace
    matches "$out" "^Refused +$refusals requests"
done
expect 0 zonetrace info --json a.ztrace
holds ".refusals == $refusals"

echo "Other allocators, and later passes, take the same traces"
for habit in trims owns-at-once collects-for-resize; do
    replay 0 "$habit" 1 0 100000
    expect 0 zonereplay a.ztrace --pools 400K --allocator classic
    expect 0 zonereplay a.ztrace --pools 400K --repeat 2
done

echo "An object that is trimmed is loaded once if there is room"
replay 0 trims 1 0 100000
expect 0 zonereplay a.ztrace --pools 8M --json
holds '.loads <= 120'
