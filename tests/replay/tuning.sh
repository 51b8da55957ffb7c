#!/bin/bash
# What tune learns from one trace, and what that does for another. No program here has a policy.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

frames() { printf 'frame 1;%.0s' $(seq "$1"); }
# block ID SIZE TAG SITE ACCESSES: the last is for each frame.
block() { echo "alloc $1 $2 $3 site=$4; access $1 $5 0 0 0 0 0 1;"; }
names='name 1 first; name 2 second; name 3 third; name 4 thing;'

# slow_is ACCESSES OPTION...
slow_is() {
    expect 0 zonereplay game.ztrace "${@:2}" --json
    holds ".slow_accesses == $1"
}

# The same, with the hints that tune learns for those options.
tuned_slow_is() {
    expect 0 zonereplay tune game.ztrace "${@:2}" -o hints
    slow_is "$@" --hints hints
}

# heats_are SIZE "HEAT...": of the hints for that size, in order.
heats_are() {
    equal "$(sed -nE "s/^\{ *$1,.*ZONE_HEAT_([A-Z]+(\([0-9]+\))?).*/\1/p" hints | xargs)" "$2"
}

echo "Blocks of one size are told apart by their order"
write_trace <<< "$names $(block 1 32000 1 1 10) $(block 2 32000 1 1 9000) $(block 3 32000 1 1 10) $(frames 30)"
slow_is '30 * 9010' --pools 48K,256K
expect 0 zonereplay tune game.ztrace --pools 48K,256K -o hints
heats_are 32000 "LEAVE(32) HOT HOT"
slow_is '30 * 20' --pools 48K,256K --hints hints

echo "And by their tag"
write_trace <<< "$names $(block 1 32000 1 1 10) $(block 2 32000 2 1 9000) $(frames 30)"
tuned_slow_is '30 * 10' --pools 48K,256K

echo "A level's arrays are known by their order, whatever their size"
# level COLD_SIZE HOT_SIZE: with small blocks between the two, which take no turn.
level() {
    echo "free-tags 5 6; $(block 1 "$1" 5 1 10)"
    for id in $(seq 10 "$((13 + $1 % 7))"); do echo "alloc $id 40 5 site=4;"; done
    echo "$(block 2 "$2" 5 2 9000) $(block 3 30000 5 3 10) $(frames 30)"
}
write_trace <<< "$names $(level 30100 31000) $(level 28000 33000)"
expect 0 zonereplay tune game.ztrace --pools 48K,256K -o hints
write_trace <<< "$names $(level 31000 28000) $(level 33000 30100) $(level 25001 36000)"
expect 0 zonereplay game.ztrace --pools 48K,256K --json
holds '.slow_accesses >= 90 * 9000'
# A block also counts in the frame in which it is freed.
slow_is '(90 + 2) * 20' --pools 48K,256K --hints hints

echo "A size that the trace lacks leaves room too"
start_up() { echo "$names $(block 1 "$1" 1 1 10) $(block 2 "$2" 1 2 10) $(block 3 32000 1 3 9000) $(frames 30)"; }
write_trace <<< "$(start_up 20000 21000)"
expect 0 zonereplay tune game.ztrace --pools 48K,256K -o hints
write_trace <<< "$(start_up 22000 23000)"
slow_is '30 * 20' --pools 48K,256K --hints hints

echo "Room is left for scratch that lasts less than a frame"
write_trace <<< "$names $(block 1 32000 1 1 10) $(for _ in {1..30}; do echo "$(block 2 30000 1 2 9000) free 2; frame 1;"; done)"
slow_is '30 * 9000' --pools 48K,256K
tuned_slow_is '30 * 10' --pools 48K,256K

echo "Room is left for cache that is denser"
write_trace <<< "$names $(block 1 32000 1 1 10) define 2 30000; access 2 9000 0 0 0 0 0 1; $(printf 'use 2 8; frame 1;%.0s' {1..30})"
expect 0 zonereplay game.ztrace --pools 48K,256K --json
holds '.slow_accesses >= 30 * 9000'
tuned_slow_is '30 * 10' --pools 48K,256K

echo "A hot block moves cache out of its way"
write_trace <<< "$names $(for id in {10..18}; do echo "define $id 4000; use $id 8;"; done) $(frames 5)
    alloc 1 20000 1 owned=1 site=1; access 1 9000 0 0 0 0 0 1; $(frames 30)"
slow_is '30 * 9000' --pools 48K,256K
expect 0 zonereplay tune game.ztrace --pools 48K,256K -o hints
heats_are 20000 HOT
slow_is 0 --pools 48K,256K --hints hints

echo "There are no more series than the library can follow"
write_trace <<< "$names $(for n in {1..9}; do
    block "$((2 * n))" "$((16000 + n))" 1 1 1 && block "$((2 * n + 1))" "$((16000 + n))" 1 2 "$((n * 1000))"
done) $(frames 30)"
expect 0 zonereplay tune game.ztrace --pools 160K,256K -o hints
equal "$(grep '^{' hints | cut -d, -f1-3 | uniq -d | tr -d '{ ' | xargs)" "$(echo 1600{4..9},1,0)"
expect 0 zonereplay game.ztrace --pools 160K,256K --hints hints

echo "Where nothing can be gained there are no hints"
write_trace <<< "$names $(block 1 32000 1 1 9000) $(block 2 30000 1 2 10) $(frames 30)"
expect 0 zonereplay tune game.ztrace --pools 48K,256K -o hints
contains "$err" "Wrote 0 hints"
slow_is '30 * 10' --pools 48K,256K --hints hints

echo "sweep --tuned gives at each size what tune would"
write_trace <<< "$names $(block 1 32000 1 1 10) $(block 2 31000 1 2 500) $(block 3 30000 1 3 9000) $(frames 30)"
sweep=(zonereplay sweep game.ztrace --pools "48K,256K" --vary 1 --from 48K --to 112K --step 32K)
expect 0 "${sweep[@]}" --json
holds '[.runs[].slow_accesses / 30] == [9500, 9000, 0]'
expect 0 "${sweep[@]}" --tuned --allocator classic,zone --json
holds '[.runs[].slow_accesses / 30] == [9500, 9000, 0, 510, 10, 0]'
holds '[.runs[].hints != null] == [false, false, false, true, true, true]'
expect 0 "${sweep[@]}" --tuned --frames 10-19 --json
holds '[.runs[].slow_accesses / 10] == [510, 10, 0]'
expect 0 "${sweep[@]}" --tuned
contains "$out" "hints from tuning at each size"
for wrong in --hints=hints --allocator=classic; do
    expect 2 "${sweep[@]}" --tuned "$wrong"
    one_line "$err"
    contains "$err" "tuned"
done
write_trace <<< "accesses no; alloc 1 100 1; frame 1"
expect 2 "${sweep[@]}" --tuned
contains "$err" "no access counts"

echo "On DOOM, hints are never worse than none on their own trace, and help much without the policy"
doom=$root/traces/doom1.ztrace
# stall_ratio_is CONDITION OPTION...
stall_ratio_is() {
    local before
    before=$(zonereplay "$doom" "${@:2}" --json | jq .stall_seconds)
    expect 0 zonereplay tune "$doom" "${@:2}" -o hints
    expect 0 zonereplay "$doom" "${@:2}" --hints hints --json
    holds ".stall_seconds / $before $1"
}
# A file without hints has one that says nothing, which the library still looks up.
stall_ratio_is '< 1.001' --pools 128K,8M
stall_ratio_is '< 1.001' --board spresense
stall_ratio_is '< 0.33' --pools 192K,8M --policy none

echo "A block that grows is judged by what it becomes"
write_trace <<< "$names alloc 1 31000 1 site=1; resize 1 32000; access 1 10 0 0 0 0 0 1; $(block 2 33000 1 2 9000) $(frames 30)"
tuned_slow_is '30 * 10' --pools 48K,256K

echo "An exclusive last pool is not the slow RAM"
write_trace <<< "$names $(block 1 32000 1 1 9000) $(block 2 33000 1 2 2000) access 2 2000 0 0 0 0 0 1000; $(frames 30)"
three=(--board cached.ini --pools '48K,256K,16K:1x' --set slow2.exclusive=yes)
tuned_slow_is '30 * 9000' "${three[@]}"

echo "Without a trace, it takes the only one in the folder"
expect 0 zonereplay tune game.ztrace --pools 48K,256K -o named
expect 0 zonereplay tune --pools 48K,256K -o found
cmp named found

echo "A trace that does not fit is named, and the file is left alone"
cp hints before
expect 1 zonereplay tune game.ztrace --pools 16K,16K -o hints
contains "$err" 'too small for game.ztrace'
cmp hints before
