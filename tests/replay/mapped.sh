#!/bin/bash
# --mapped, in every command.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# A block of 10,000 bytes, a pinned lump of 50,000 and an object of 2,000 that is rebuilt. In each of
# 20 frames, 1,000 bytes of the lump are read.
write_trace << END
name 1 BIGLUMP; name 2 "main.c:1"
alloc 1 10000 1 site=2; define 2 50000 name=1; define 3 2000 rebuilt=1
use 2 1; use 3 8; access 2 1000 0 0 0 0 0
$(printf 'frame 1;%.0s' {1..20})
END
costs=(--set clock=1MHz --set flash.cycles=5)
mapped=(game.ztrace --mapped "${costs[@]}")
flash=$((20 * 1000 * 4))

echo "A replay loads nothing, still rebuilds, and charges the reads to flash"
expect 1 zonereplay game.ztrace --pools 16K "${costs[@]}"
expect 0 zonereplay "${mapped[@]}" --pools 16K --json
holds '.mapped and .loads == 0 and .rebuilds == 1 and .peak_pinned_bytes == 10000'
holds '.mapped_accesses == 20000 and .accesses == 0 and .flash.writes == 0'
takes .flash.seconds $flash
takes .slow_tier_seconds $flash
expect 0 zonereplay "${mapped[@]}" --pools 16K
contains "$out" 'with its lumps in flash'
matches "$out" '^Flash +20,000 more accesses'
lacks "$out" WRITES
expect 0 zonereplay game.ztrace --pools 80K "${costs[@]}" --json
holds '(.mapped | not) and .loads == 1 and .mapped_accesses == 0 and .flash == null'

echo "Without a board, flash is assumed to be like slow RAM; a board must have some"
expect 0 zonereplay game.ztrace --mapped --pools 16K --set clock=1MHz --json
takes .flash.seconds '20000 * 7'
holds '.assumed["flash.cycles"] == "8"'
for command in "" fit explain sweep compare deadlines "tune -o hints"; do
    # shellcheck disable=SC2086 # a list of words
    expect 2 zonereplay $command game.ztrace --mapped --board spresense
    contains "$err" "the board 'spresense' has no memory-mapped flash"
    one_line "$err"
done
expect 0 zonereplay "${mapped[@]}" --board spresense --json
takes .flash.seconds $flash

echo "fit"
expect 0 zonereplay fit game.ztrace --json
holds '.min_bytes > 62000'
expect 0 zonereplay fit game.ztrace --mapped --json
holds '.peak_pinned_bytes == 10000 and .min_bytes > 12000 and .min_bytes < 14000'

echo "sweep"
expect 0 zonereplay sweep "${mapped[@]}" --from 16K --to 32K --step 16K --json
holds '[.runs[] | [.fits, .loads, .mapped_accesses]] == [[true, 0, 20000], [true, 0, 20000]]'

echo "compare"
expect 0 zonereplay compare "${mapped[@]}" --pools 16K --pools 80K --allocator zone,classic --json
holds '(.runs | length) == 4 and all(.runs[]; .fits and .loads == 0 and .mapped_accesses == 20000)'

echo "deadlines: flash takes 4 ms of each frame"
expect 0 zonereplay deadlines "${mapped[@]}" --pools 16K --allocator classic --deadline 3.9ms --json
holds '.late_frames == 20 and .late_spells[0].cause == "slow RAM"'
expect 0 zonereplay deadlines "${mapped[@]}" --pools 16K --allocator classic --deadline 5ms --json
holds '.late_frames == 0'

echo "explain"
expect 0 zonereplay explain "${mapped[@]}" --pools 16K --json
holds '.culprits.main_cost == "flash"'
holds '.culprits.hottest_in_slow_ram[0] | .name == "BIGLUMP" and .mapped'
takes '.culprits.hottest_in_slow_ram[0].seconds' $flash
expect 0 zonereplay explain "${mapped[@]}" --pools 16K
matches "$out" '^ +flash +80.0 ms +20,000 accesses'
contains "$out" 'BIGLUMP, in flash'

echo "The commands that explain prints keep the option, and work"
expect 1 zonereplay explain "${mapped[@]}" --pools 8K
sed -n 's/^ *\$ //p' "$out" > commands
contains commands zonereplay
while read -r command; do
    [[ $command == *" --mapped"* ]] || fail "no --mapped in $command"
    expect 0 sh -c "$command"
done < commands

echo "tune"
expect 1 zonereplay tune game.ztrace --pools 16K,16K -o hints
expect 0 zonereplay tune "${mapped[@]}" --pools 16K,16K -o hints
lacks "$err" 'too small'

echo "The page's other allocator uses lumps in place too"
expect 0 zonereplay "${mapped[@]}" --pools 16K --html page.html
page_data page.html
holds '[.[1:][].about | [.name, .failure]] == [["zone", null], ["classic", null]]'

echo "What every budget reads from storage comes from flash too"
write_trace <<< 'alloc 1 4000 1; load 0 4000; accesses yes; frame 1'
expect 0 zonereplay "${mapped[@]}" --pools 16K --json
holds '.loads == 0 and .mapped_accesses == 1000'

echo "Writes to flash are reported, whether it is the option or the trace that maps the lump"
for case in "mapped=0 --mapped" "mapped=1"; do
    read -r field option <<< "$case"
    write_trace <<< "define 1 5000 $field; use 1 1; access 1 100 0 0 1 2 4; frame 1; frame 1"
    expect 0 zonereplay game.ztrace --pools 2K ${option:+"$option"} --json
    holds '.loads == 0 and .mapped_accesses == 214 and .flash.writes == 14'
    expect 0 zonereplay game.ztrace --pools 2K ${option:+"$option"}
    contains "$out" '14 of them are WRITES'
done
