#!/bin/bash
# Usage: record_program.sh BUILD_DIR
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

# records FRAMES OPTION...
records() {
    expect 0 zonetrace record --program "my game" "${@:2}"
    replay_has 64K ".frames == $1"
}

flags=$(PKG_CONFIG_PATH=$build/lib/pkgconfig pkg-config --cflags --libs zonekit-recordable)
# shellcheck disable=SC2086 # a list of words
gcc -O2 "$root/tests/native/sample.c" $flags -o "my game"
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

refuses "lacks the probe" --program /bin/true
refuses "cannot run" --program missing
refuses "status 1" --program "my game" -- --fail
refuses "kill" --program "my game" -- --kill
refuses "without exit" --program "my game" -- --vanish
refuses "has not used its heap" --program "my game" --timeout 1 -- --hang
refuses "twice" --program "my game" -- --second-heap
refuses "zone_add_pool" --program "my game" -- --add-pool
refuses "zone_policy of its own" --program "my game" -- --own-policy
refuses "DOOM's" --program "my game" --demo demo1
refuses "goes with --program" doom1.wad --frame main
refuses "input" --program "my game" -o "my game"
refuses "status 1" --program "my game" -- --close-pipe

printf '#!/bin/sh\n"./my game"\n"./my game"\n' > twice
chmod +x twice
refuses "second recordable program" --program twice

# What a probe of release 0.1.0 sends first.
cat > old << 'END'
#!/bin/sh
[ -z "$ZONETRACE_RECORDING" ] || printf '\0\0\0\0\1\0\0\0' >&3
END
chmod +x old
refuses "another zonekit release" --program old

# A program that is slower than the time limit, but keeps calling, does not hang.
records 23 --timeout 0.8 -- --slow

# A named function ends the frames, and zone_upkeep() then does not.
records 2 --frames 2
records 4 --frame use_copied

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

# What exit handlers and destructors do is recorded too.
records 4 -- --frame-at-exit
records 4 -- --frame-in-destructor
records 3 -- --vanish-in-destructor

# After a fork, the process that calls exit() is the recorded one.
records 3 -- --early-helper
records 4 -- --fork-daemon
records 4 -- --fork-supervised
records 3 --timeout 0.8 -- --fork-helper
records 3 --timeout 0.8 -- --fork-idler
cp first.ztrace "my game.ztrace"
refuses "forks" --program "my game" -- --fork-and-both-exit
refuses "kill" --program "my game" --timeout 0.8 -- --fork-and-crash

# A program may give the C library's names, and the probe's, to things of its own.
printf 'int %s;\n' time times write readlink getpid fcntl probe_end probe_send > names.c
# shellcheck disable=SC2086 # a list of words
gcc -O2 -w "$root/tests/native/sample.c" names.c $flags -o namesake
expect 0 zonetrace record --program namesake --timeout 60
contains "$out" "3 frames"

# Another allocator, recorded as docs/contributing.md says.
expect 0 zonetrace record --program "$build/tests/native/own_allocator" -o "my game.ztrace"
replay_has 64K '.frames == 2 and .accesses == 2'

zonetrace record --program "my game" --no-accesses
replay_has 6K '.loads == 3 and .rebuilds == 3 and .accesses == null'
