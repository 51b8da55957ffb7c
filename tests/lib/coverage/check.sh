#!/bin/bash
# Runs the library's tests on an instrumented plain and debug build, lists each outcome of a
# condition in lib/ or a drop-in that neither reached, and fails if the share reached is too low.
# Usage: check.sh LEAST_PERCENT
set -euo pipefail
least=$1
cd -P "$(dirname "$0")/../../.."
root=$PWD
failed=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure NAME FLAG...: leaves NAME.json.
measure() {
    local clang=(clang -D_GNU_SOURCE -DMODEL_STEPS=96000 "-I$root/include" -fuse-ld=lld
        -Qunused-arguments -fprofile-instr-generate "${@:2}")
    local source object program objects=() programs=()
    mkdir "$work/$1"
    cd "$work/$1"
    # Folders of lib/ may have files of the same name.
    for source in "$root"/lib/*/*.c; do
        object=$(basename "$(dirname "$source")")-$(basename "$source" .c).o
        "${clang[@]}" -O1 -fcoverage-mapping -c "$source" -o "$object"
        # The objects come too, so that a file that no test links still counts.
        objects+=(-object "$object")
        [[ $source == */adapters/malloc.c ]] || ar rc library.a "$object"
    done
    "${clang[@]}" -O1 -c "$root"/tests/lib/core/{fixture,model*}.c
    ar rc library.a fixture.o model*.o

    for source in "$root"/tests/lib/{core,emit,families,host,libc}/test_*.c; do
        [[ $source != */emit/* || $* == *ZONE_TRACE* ]] || continue
        program=./$(basename "$source" .c)
        local adapter=()
        # These compile a drop-in, which is a header.
        [[ $source != */families/* ]] || adapter=(-fcoverage-mapping)
        [[ $source != */libc/* ]] || adapter=(adapters-malloc.o)
        "${clang[@]}" "$source" "${adapter[@]}" library.a -lcmocka -o "$program"
        LLVM_PROFILE_FILE=$program.profraw "$program" > log 2>&1 || { cat log && failed=1; }
        programs+=(-object "$program")
    done
    llvm-profdata merge ./*.profraw -o merged.profdata
    llvm-cov export -skip-functions -instr-profile merged.profdata "${programs[@]:1}" \
        "${objects[@]}" > "$work/$1.json"
}

measure plain
measure debug -DZONE_DEBUG -DZONE_TRACE

jq --raw-output --slurp --arg root "$root/" --argjson least "$least" \
    --from-file "$root/tests/lib/coverage/report.jq" "$work"/{plain,debug}.json
exit "$failed"
