#!/bin/bash
# What explain finds to cut, in a program that is not DOOM.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# The peak is in frame 30 of 40. Of each kind of cut there is one case, and one that only looks so.
write_trace << END
name 1 "fade (fade.c:1)"; name 2 "blend (fade.c:2)"; name 3 "world (main.c:1)"; name 4 "curves (main.c:2)"
name 5 "scene (main.c:3)"; name 6 "skin (art.c:1)"; name 7 SKIN
name 8 lookup; name 9 poked; name 10 queue; name 11 log; name 12 flags
outside 1 6000 2 name=8; outside 2 6000 2 name=9; outside 3 9000 2 name=10; outside 4 5000 2 name=11
outside 5 5000 2 name=12; alloc 6 40000 1 site=3; alloc 7 20000 1 site=4
define 8 30000 site=6 name=7; use 8 1
access 1 9 0 0 9 0 0; access 2 9 0 0 0 0 0; access 3 9 0 0 9 0 0; access 4 0 0 0 9 0 0
access 6 9 0 0 9 0 0; access 7 9 0 0 9 0 0; access 8 9 0 0 0 0 0; frame 1
access 1 9 0 0 0 0 0; access 7 9 0 0 0 0 0
$(printf 'frame 1;%.0s' {1..29})
alloc 9 32000 1 site=1; alloc 10 16000 1 site=2; alloc 11 25000 5 site=5
access 9 9 0 0 9 0 0; access 10 9 0 0 9 0 0; access 11 9 0 0 9 0 0; frame 1
free 9; free 10; free-tags 5 6
$(printf 'frame 1;%.0s' {1..9})
usage 1 6000 0; usage 2 6000 1; usage 3 1000 1; usage 4 5000 1; usage 5 5000 3; usage 6 40000 1; usage 7 20000 0
END

echo "The holders at the peak are given although the run fails long before"
expect 1 zonereplay explain game.ztrace --pools 50K --json
holds '.failure.frame == 0 and .peak.frame == 30 and (.peak.zone | map(.bytes) | add) == 163000'
holds '.peak.zone[1] == {name: "fade (fade.c:1)", part: "zone", bytes: 32000}'
holds '.peak.outside[0] == {name: "queue", part: "static", bytes: 9000}'

echo "Each cut names what it should, and no more"
cp "$out" explained.json
holds '.cuts | map({(.kind): .options}) | add | del(.all) == {
    brief: ["--leave-out", "fade (fade.c:1)", "--leave-out", "blend (fade.c:2)"],
    mapped: ["--mapped"],
    constant: ["--place", "curves (main.c:2)=flash", "--place", "lookup=flash"],
    tail: ["--shrink", "queue=1K"],
    unread: ["--leave-out", "log"]}'
holds '.cuts[-1] | .kind == "all" and .floor_bytes == 65000 and .outside_saving_bytes == 6000 + 7976 + 5000'

echo "Each saving is what fit gives with its options"
expect 0 zonereplay fit game.ztrace --json
cp "$out" uncut.json
jq -r '.cuts[] | "\(.zone_saving_bytes) \(.outside_saving_bytes) \(.options | @sh)"' explained.json > cuts
while read -r zone outside options; do
    eval "expect 0 zonereplay fit game.ztrace --json $options"
    holds "$(jq .min_bytes uncut.json) - .min_bytes - $zone | fabs <= $zone / 50"
    holds "31000 - .outside_zone.static_bytes == $outside"
done < cuts

echo "Leaving out a site that loads lumps, or a lump, lowers the peak and saves the load"
for name in skin 'skin (art.c:1)' SKIN; do
    expect 0 zonereplay game.ztrace --pools 1M --leave-out "$name" --json
    holds '.peak_pinned_bytes == 133000 and .loads == 0'
done
expect 2 zonereplay game.ztrace --pools 1M --leave-out Skin
contains "$err" "could be 'SKIN' or 'skin'"

echo "Cuts say when they are not of the run that was asked for"
expect 0 zonereplay explain game.ztrace --pools 1M --frames 1-2
contains "$out" 'one pass of the whole trace'

echo "A board without flash is told what flash would save, but is not advised to use it"
expect 1 zonereplay explain game.ztrace --board spresense --pools 100K,48K
contains "$out" 'in memory-mapped flash. This board has no memory-mapped flash'
expect 1 zonereplay explain game.ztrace --board spresense --pools 100K,48K --json
holds 'any(.advice[]; .kind == "cut") and ([.advice[].commands[][]] | any(test("mapped|=flash")) | not)'

echo "Where the program rereads without pause, a failure in one frame still sets the answer"
frame="$(printf 'use %s 8;' {3..14}) frame 1;"
frames=$(for _ in {1..205}; do echo "$frame"; done)
write_trace << END
name 1 "world (main.c:1)"; name 2 "fade (fade.c:1)"; name 3 "burst (level.c:1)"
alloc 1 40000 1 site=1; define 3 30000; $(printf 'define %s 8000;' {4..14})
alloc 2 90000 1 site=2; frame 1; free 2
$frames alloc 2 9000 5 site=3; $frame free 2; $frames
END
expect 1 zonereplay explain game.ztrace --pools 50K --json
smallest=$(jq '.cuts[] | select(.kind == "brief").min_bytes' "$out")
expect 0 zonereplay game.ztrace --leave-out fade --pools "$smallest"
expect 1 zonereplay game.ztrace --leave-out fade --pools $((smallest - 256)) --json
holds '.failure.frame == 206'

echo "A name can be given as it is printed"
write_trace <<< 'name 1 "a\x09b\xFF"; alloc 1 40000 1 site=1; frame 1'
expect 1 zonereplay game.ztrace --pools 16K
contains "$out" 'a\x09b\xFF'
expect 0 zonereplay game.ztrace --pools 16K --leave-out 'a\x09b\xFF'
