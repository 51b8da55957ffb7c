#!/bin/sh
# Usage: record_program.sh BUILD_DIR SAMPLE.c
# Builds a program with the exported flags, as a user would, and records it.
set -eu

build=$1
PATH=$build/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

check() {
    "$@" >/dev/null || {
        echo "failed: $*" >&2
        exit 1
    }
}

# replay_has POOLS CONDITION
replay_has() {
    zonereplay "my game.ztrace" --pools "$1" --json >replay.json
    check jq -e "$2" replay.json
}

# refuses CAUSE OPTION...: the old trace must survive.
refuses() {
    cause=$1
    shift
    status=0
    zonetrace record -o "my game.ztrace" "$@" 2>errors || status=$?
    check test $status -eq 2
    check grep -i "$cause" errors
    check cmp "my game.ztrace" first.ztrace
}

flags=$(PKG_CONFIG_PATH=$build/lib/pkgconfig pkg-config --cflags --libs zonekit-recordable)
# shellcheck disable=SC2086 # a list of words
gcc -O2 "$2" $flags -o "my game"
check test "$("./my game")" = "cached: 1"

zonetrace record --program "my game" 2>printed
check grep "cached: 2" printed
zonetrace record --program "./my game" -o first.ztrace
check cmp "my game.ztrace" first.ztrace
zonetrace export first.ztrace >trace.txt
check grep "sample\.c:" trace.txt

# A load is 750 writes and a rebuild 100; each frame also reads once and writes once.
replay_has 64K '.frames == 3 and .loads == 1 and .load_bytes == 3000 and .rebuilds == 1 and .accesses == 856'
replay_has 6K '.loads == 3 and .rebuilds == 3 and .accesses == 2556'

refuses "lacks the hook" --program /bin/true
refuses "cannot run" --program missing
refuses "status 1" --program "my game" -- --fail
refuses "kill" --program "my game" -- --kill
refuses "without exit" --program "my game" -- --vanish
refuses "twice" --program "my game" -- --second-heap
refuses "DOOM's" --program "my game" --demo demo1
refuses "input" --program "my game" -o "my game"

zonetrace record --program "my game" --no-accesses
replay_has 6K '.loads == 3 and .rebuilds == 3 and .accesses == null'
