#!/bin/bash
# Records a program that only calls malloc().
# Usage: record_malloc.sh BUILD_DIR
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
build=$1
PATH=$build/bin:$PATH

# record FRAMES [OPTION...]: leaves the zone's blocks as JSON in $out.
record() {
    expect 0 zonetrace record --program plain "${@:2}"
    zonetrace export plain.ztrace -o plain.txt
    equal "$(grep -c '^frame 1' plain.txt)" "$1"
    jq -Rn -f "$root/tests/native/objects.jq" plain.txt | jq 'map(select(.region == "zone"))' > "$out"
}

# refuses CAUSE OPTION...
refuses() {
    expect 2 zonetrace record --program plain "${@:2}"
    matches "$err" "$1"
}

flags=$(PKG_CONFIG_PATH=$build/lib/pkgconfig pkg-config --cflags --libs zonekit-recordable)
# shellcheck disable=SC2086 # a list of words
gcc -O2 "$root/tests/native/malloc_only.c" $flags -o plain
./plain --read

echo "Its blocks are the zone's. 500,000 accesses make three whole steps, and its exit a fourth"
record 4
contains plain.txt 'malloc-only yes'
holds 'map([.size, .writes, .freed, (.site | sub(":.*"; ""))]) ==
    [[400, 500000, true, "new_thing (malloc_only.c"], [800, 200, true, "main (malloc_only.c"]]'
holds '.[0] | .touches > 0 and .lines == 13'

echo "Where malloc() aligns to 16, the adapter's blocks take more room; and a plan has no C heap"
expect 0 zonereplay plain.ztrace --pools 16K --json
headroom=$(jq .headroom_bytes "$out")
expect 0 zonereplay plain.ztrace --pools 16K --set malloc_alignment=16 --json
holds ".headroom_bytes <= $headroom - 16"
expect 2 zonereplay plain.ztrace --pools 16K --set malloc_alignment=12
expect 0 zonereplay plan plain.ztrace --pools 16K,64K -o plan
contains "$out" "must serve the program's malloc()"
lacks plan/zonekit_plan.h sbrk

echo "The user may name a wrapper, the end of a frame, and the last frame"
record 6 --wrapper 'new_*' --frame present
holds '.[0] | .writes == 500000 and (.site | startswith("main ("))'
record 2 --frame present --frames 2 --wrapper '!inlined_calloc'
holds '.[1].site | startswith("inlined_calloc (")'
holds '.[0] | .writes == 200000 and (.freed | not)'
refuses "no function 'absent'" --frame absent
refuses "no function 'inlined_calloc'.*inlined" --frame inlined_calloc
refuses "no function 'absent' for --wrapper" --wrapper absent
refuses 'never called never_called' --frame never_called

echo "What the C library does to a block is kept, and what it reads into one counts"
record 4 -- --read
holds 'any(.size == 100000 and .writes == 1000) and any(.size == 70000 and .freed)'

echo "A program whose heap is largely another thread's is refused"
record 4 -- --thread 2000
refuses 'allocates over 16K on other threads' -- --thread 20000

echo "C++'s new and delete are recorded"
# shellcheck disable=SC2086 # a list of words
gcc -O2 -x c++ - -x none $flags -l:libstdc++.so.6 -o objects << 'END'
struct thing { char bytes[300]; };
int main() { thing *volatile one = new thing, *volatile many = new thing[5]; delete one; delete[] many; }
END
expect 0 zonetrace record --program objects
zonetrace export objects.ztrace | jq -Rn -f "$root/tests/native/objects.jq" > "$out"
holds 'map(select(.region == "zone") | [.size, .freed, .site[:4]]) == [[300, true, "main"], [1500, true, "main"]]'

echo "A block that grows in small steps takes no square time"
expect 0 timeout 5 zonetrace record --program plain -- --grow
zonetrace export plain.ztrace -o plain.txt
grep -Ev '^(resize|touch) ' plain.txt | jq -Rn -f "$root/tests/native/objects.jq" > "$out"
holds 'any(.size == 16 and .writes == .reads + 1 and .writes == 200000)'

echo "A block that another thread frees or resizes ends"
record 4 -- --hand-over
expect 0 zonereplay plain.ztrace --pools 64K --json
holds '.peak_pinned_bytes == 50000'

echo "A loop of nothing but calls has frames too"
expect 0 timeout 10 zonetrace record --program plain --frames 5 -- --for-ever
contains "$out" '5 frames'

echo "Two processes that both go on are refused"
refuses 'plain forks' -- --fork

echo "A program on the malloc adapter is still one that only calls malloc()"
cat > heap.c << 'END'
#include "zonekit/malloc.h"
zone_heap *zone_malloc_heap(void)
{
    static char memory[65536];
    static const zone_pool_config pool = {.base = memory, .size = sizeof memory};
    static const zone_config config = {.pools = &pool, .pool_count = 1};
    static zone_heap *heap;
    return heap != NULL ? heap : (heap = zone_init(&config));
}
END
# shellcheck disable=SC2086 # a list of words
gcc -O2 -w "$root/tests/native/malloc_only.c" heap.c "$root/lib/adapters/malloc.c" $flags -o adapted
expect 0 zonetrace record --program adapted
contains "$out" '4 frames'
expect 0 zonetrace info adapted.ztrace --json
holds '.malloc_only and .blocks == 2 and .outside.heap.objects == 0'

echo "A crash names the program's function"
for how in --write --in-libc --call; do
    refuses 'plain crashed: Segmentation fault in crash \(malloc_only\.c:[0-9]+\)' -- $how
done
refuses 'crashed: Aborted in crash ' -- --abort
