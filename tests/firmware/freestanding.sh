#!/bin/sh
# Usage: freestanding.sh "COMPILER FLAG..." INCLUDE_DIR SOURCE...
# The library must compile without a warning or a C library's headers, for speed and for size,
# and need no symbol but memcpy, memmove and memset.
set -eu

compiler=$1
include=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

own_headers=$($compiler -print-file-name=include)
for options in -O2 -Os "-Os -DZONE_NO_CACHE" "-O2 -DZONE_DEBUG -DZONE_TRACE"; do
    # shellcheck disable=SC2086 # both are lists of words
    $compiler $options -std=c99 -pedantic -ffreestanding -nostdinc -isystem "$own_headers" \
        -I "$include" -c "$@"
    ld.lld -r ./*.o -o library
    needed=$(llvm-nm --undefined-only --just-symbol-name library)
    # Clang calls the same three functions by their names in the ARM EABI.
    if echo "$needed" | grep -Ev '^(mem(cpy|move|set)|__aeabi_mem(cpy|move|set|clr)[48]?|)$'; then
        echo "with $options, the library needs the symbols above" >&2
        exit 1
    fi
done
