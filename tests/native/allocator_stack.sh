#!/bin/bash
# The stack that the probe adds for an allocation is the library's deepest path on a Cortex-M4.
# Usage: allocator_stack.sh FIRMWARE_OBJECTS_FOLDER
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"

assumed=$(sed -n 's/^enum { ALLOCATOR_BYTES = \([0-9]*\) };$/\1/p' "$root/tools/probe/stack.c")
awk -v roots=Z_Malloc -f "$root/bench/firmware/calls/stack.awk" "$1"/{calls_core,zone_drop-in}/*.ci > "$out"
read -r _ measured < "$out"
((20 * assumed >= 19 * measured && 20 * assumed <= 21 * measured)) ||
    fail "ALLOCATOR_BYTES in tools/probe/stack.c is $assumed, and the library takes $measured"
