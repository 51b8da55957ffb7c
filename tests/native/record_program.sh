#!/bin/bash
# Usage: record_program.sh BUILD_DIR SAMPLE.c
# Builds a program with the exported flags, as a user would, and records it.
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
build=$1
PATH=$build/bin:$PATH

# replay_has POOLS CONDITION
replay_has() {
    expect 0 zonereplay "my game.ztrace" --pools "$1" --json
    holds "$2"
}

# refuses CAUSE OPTION...: the old trace must survive.
refuses() {
    expect 2 zonetrace record -o "my game.ztrace" "${@:2}"
    matches "$err" "$1"
    cmp "my game.ztrace" first.ztrace
}

flags=$(PKG_CONFIG_PATH=$build/lib/pkgconfig pkg-config --cflags --libs zonekit-recordable)
# shellcheck disable=SC2086 # a list of words
gcc -O2 "$2" $flags -o "my game"
equal "$("./my game")" "cached: 1"

expect 0 zonetrace record --program "my game"
contains "$err" "cached: 2"
zonetrace record --program "./my game" -o first.ztrace
cmp "my game.ztrace" first.ztrace
expect 0 zonetrace export first.ztrace
contains "$out" sample.c:

# A load is 750 writes and a rebuild 100; each frame also reads once and writes once.
replay_has 64K '.frames == 3 and .loads == 1 and .load_bytes == 3000 and .rebuilds == 1 and .accesses == 856'
replay_has 6K '.loads == 3 and .rebuilds == 3 and .accesses == 2556'

refuses "lacks the hook" --program /bin/true
refuses "cannot run" --program missing
refuses "status 1" --program "my game" -- --fail
refuses "kill" --program "my game" -- --kill
refuses "without exit" --program "my game" -- --vanish
refuses "hangs" --program "my game" --timeout 1 -- --hang
refuses "twice" --program "my game" -- --second-heap
refuses "zone_add_pool" --program "my game" -- --add-pool
refuses "zone_policy of its own" --program "my game" -- --own-policy
refuses "DOOM's" --program "my game" --demo demo1
refuses "input" --program "my game" -o "my game"

# A program that is slower than the time limit, but keeps calling, does not hang.
zonetrace record --program "my game" --timeout 3 -o slow.ztrace -- --slow

# The heap's settings reach the replay, and the program's own on_call still gets its observer.
zonetrace record --program "my game" -- --observer
replay_has 64K '.frames == 3 and .policy == "none" and (.never_move | not)'
zonetrace record --program "my game" -- --doom-policy
replay_has 64K '.policy == "doom" and .loads == 1'
zonetrace record --program "my game" -- --never-move
replay_has 64K '.policy == "none" and .never_move'
zonetrace record --program "my game" -- --fixed
expect 0 zonetrace export "my game.ztrace"
contains "$out" placement=3

# What an exit handler does is recorded too.
zonetrace record --program "my game" -- --frame-at-exit
replay_has 64K '.frames == 4'

zonetrace record --program "my game" --no-accesses
replay_has 6K '.loads == 3 and .rebuilds == 3 and .accesses == null'
