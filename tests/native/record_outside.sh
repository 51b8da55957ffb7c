#!/bin/bash
# What a recording says of a program's static objects, C heap, code and stack.
# Usage: record_outside.sh BUILD_DIR
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
build=$1
PATH=$build/bin:$PATH

# record [OPTION...]: leaves its blocks as JSON in $out.
record() {
    expect 0 zonetrace record --program known "$@"
    zonetrace export known.ztrace -o known.txt
    jq -Rn -f "$root/tests/native/objects.jq" known.txt > "$out"
}

# object NAME CONDITION
object() {
    holds "map(select(.name == \"$1\")) | length == 1 and (.[0] | $2)"
}

lacks_object() {
    holds "all(.name != \"$1\")"
}

stack_with() {
    record -- "$1"
    jq '.[] | select(.region == "stack").size' "$out"
}

# compile NAME [FLAG...]: makes it the program that is recorded.
compile() {
    # shellcheck disable=SC2046 # a list of words
    gcc -O2 "$root/tests/native/$1.c" "${@:2}" -o known \
        $(PKG_CONFIG_PATH=$build/lib/pkgconfig pkg-config --cflags --libs zonekit-recordable)
}

compile outside
./known
record
cp known.ztrace first.ztrace

echo "Each static object has its size, accesses and usage"
# 50 + frame of each in 40 frames.
object counted '.region == "data" and .site == "outside.c" and .size == 400 and .reads == 0
    and .writes == 2780 and .zeroed and .changed and (.direct | not)
    and .reach >= 356 and .reach < 356 + 32 and .touches > 0'
object table '.region == "constants" and .size == 300 and .reads == 2780 and (.zeroed | not)
    and .reach == 300 and .lines == 1 and (.changed | not)'
object half_used '.size == 2000 and .writes == 40 and .reach >= 782 and .reach < 782 + 32'
object filled_at_start '.writes == 64 and .reads == 40 and (.changed | not) and .reach == 256'
object pool '.region == "data" and (.zeroed | not)'
object inner '.size == 50 and .reads == 40 and .writes == 40 and .changed'
object scalar '.size == 4 and .direct and .changed and .reach == 4'
object written_by_libc '.writes == 0 and .changed and .direct and .reach >= 8'
object never_used '.size == 500 and .reach == 0 and .reads + .writes == 0 and (.changed or .direct | not)'
holds 'map(select(.region == "constants" and .name == null)) | length == 1 and .[0].size < 1000'
holds 'all(.site == "outside.c" or .name == null)'

echo "A static object has the alignment that its source asks for, if that is above 8"
holds 'map(select(.name and .align) | {(.name): .align}) | add == {aligned_itself: 4096, aligned_by_type: 16}'

echo "A pool is left out, wherever it lies"
lacks_object pool_array
object with_pool '.size == 30104'
record -- --inner-pool
object pool_array '.size == 30000'
object with_pool '.size == 104'
record -- --malloc-pool
holds 'all(.region != "heap" or .size < 30000)'

echo "Each call of the C heap is there, in its order among the zone's"
record
cmp known.ztrace first.ztrace
holds 'map(select(.region == "heap")) | all(.freed) and (map(.size) | sort) == [4, 110, 120, 130, 140, 256, 777, 5000]
    and (.[0] | .writes == 40 and (.site | startswith("main (outside.c:")))
    and all(.[1:][]; .site | startswith("use_every_call ("))
    and (map(.align // empty) | sort) == [64, 128, 256]'
equal "$(grep -E '^(outside|alloc|free) ' known.txt | grep -B1 -A1 '^alloc' | cut -d' ' -f1,3 | xargs)" \
    'outside 140 alloc 150 free'

echo "The code is about as large as without the probe's flags"
gcc -O2 -m32 -fno-pie -I "$root/include" -c "$root/tests/native/outside.c" -o plain.o
plain=$(size -A plain.o | awk '/^\.text/ { sum += $2 } END { print sum }')
holds ".[] | select(.region == \"code\") | (.size / $plain - 1 | fabs) < 0.2"

echo "Each level of recursion takes its array and the saved registers"
shallow=$(stack_with 3)
((shallow > 3 * 1036 && shallow < 3 * 1036 + 200)) || fail "three levels take $shallow bytes"
equal $(($(stack_with 13) - shallow)) 10400

echo "A function that calls nothing counts with its alloca() or array of variable length"
takes_stack() {
    local bytes
    bytes=$(stack_with "$1")
    ((bytes > $2 && bytes < $2 + 400)) || fail "$1 takes $bytes bytes"
}
takes_stack --array 20000
takes_stack --alloca 40000

echo "Sizes need no access counts"
record --no-accesses
object never_used '.size == 500 and .reach == 500'
object scalar '.changed and .statements == 0'
expect 0 zonetrace info known.ztrace --json
holds '.outside.heap | .objects == 8 and .peak_bytes == 777 + 110 + 5000 + 4 + 120 + 256 + 130'

echo "The stack is seen to grow under an engine's inline counting too"
compile outside -include "$root/tools/probe/access_inline.h"
takes_stack --array 20000

echo "A block that outlives the first frame has its usage, which says whether it changed"
compile lasting
# changes REGION SIZES: of the blocks with a usage, those of these sizes are unchanged.
changes() {
    holds "map(select(.region == \"$1\" and .reach and .size < 1000)) | all(.reach == .size)
        and (map(select(.changed).size) | sort) == [303, 404, 505, 606, 707, 808, 909]
        and (map(select(.changed | not).size) | sort) == $2"
}
record
changes heap '[101, 202]'
changes zone '[12, 13, 101, 202]'
holds 'map(select(.size == 1010 or .size == 1111)) | length == 4 and all(.reach == null)'
expect 0 zonereplay explain known.ztrace --pools 64K
