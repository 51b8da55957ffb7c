#!/bin/bash
# What explain says of a failure that is not simply for want of memory.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

echo "Only the pools that a request may use count"
write_trace <<< 'alloc 1 6000 1 placement=2; alloc 2 6000 1 placement=2; frame 1'
expect 1 zonereplay explain game.ztrace --pools 10K,1M --json
holds '.postmortem | .unpinned_bytes < 4240 and .shortfall_bytes == 6000 - .unpinned_bytes'
expect 1 zonereplay explain game.ztrace --pools 10K,1M
contains "$out" 'Cause: the memory that the request may use is full.'
contains "$out" "may use only 'fast'"
expect 0 zonereplay game.ztrace --pools 10K,1M --allocator classic
contains "$out" 'which classic ignores'

echo "A resize is told from an allocation"
write_trace <<< 'alloc 1 40000 1; alloc 2 40 1; resize 1 41000; frame 1'
expect 1 zonereplay explain game.ztrace --pools 64K
contains "$out" 'to resize a block of 40,000'
contains "$out" 'cannot grow where it lies'
write_trace <<< 'name 1 "grow"; alloc 1 3000 1 site=1; resize 1 9000; frame 1; resize 1 50000; frame 1'
expect 1 zonereplay explain game.ztrace --pools 32K,32K
contains "$out" 'each is too small for this one'
contains "$out" 'bytes for this request'
expect 1 zonereplay game.ztrace --pools 32K,32K --html page.html
page_data page.html
holds '.[1].about.tables.sites | .rows[0][.columns | map(.title) | index("Largest")] == 9000'

echo "A request that no pool suits says what it needs"
write_trace <<< 'alloc 1 100 1 placement=2 pool=2 caps=17; frame 1'
expect 1 zonereplay explain game.ztrace --pools 16K,16K
contains "$out" 'needs a pool of index 2 with caps dma+16,'
write_trace <<< 'alloc 1 100 1 caps=1; frame 1'
expect 1 zonereplay explain game.ztrace --pools 16K --set fast.exclusive=yes --set fast.caps=dma
contains "$out" 'every pool is exclusive'

echo "Between passes, a block that may live on is kept"
sites='name 1 "L"; name 2 "grow"; name 3 "load"'
for events in \
    'level 1; alloc 1 40000 1; frame 1; frame 1; free 1; alloc 2 30000 1; frame 1; free 2; alloc 1 40000 1' \
    'level 1; alloc 1 30000 1 site=2; frame 1; frame 1; free 1; alloc 2 40000 1 site=2' \
    'level 1; alloc 2 30000 1; free 2; alloc 1 16 1 site=2; frame 1; free 1; alloc 1 16 1 site=2; resize 1 40000' \
    'alloc 1 40000 1 site=2; frame 1; frame 1; free 1; level 1; alloc 2 30000 1; free 2; alloc 1 40000 1 site=2' \
    'level 1; alloc 2 30000 1; free 2; alloc 1 40000 2 site=2; frame 1; free 1; alloc 1 40000 1 site=2' \
    'level 1; alloc 2 30000 1; free 2; free-tags 5 6; alloc 1 40000 5 site=2; frame 1; free 1; alloc 1 40000 5 site=2'; do
    write_trace <<< "$sites; $events"
    expect 0 zonereplay game.ztrace --pools 64K
    expect 1 zonereplay game.ztrace --pools 64K --repeat 2
done
write_trace <<< "$sites; free-tags 5 6; level 1; alloc 1 40000 5 site=2; frame 1; free 1; alloc 1 40000 5 site=2"
expect 0 zonereplay game.ztrace --pools 64K --repeat 2

echo "A failure between two visits to the chosen level leaves the totals of the first"
write_trace <<< 'name 1 A; name 2 B; level 1; alloc 1 100 1; frame 1
    level 2; alloc 2 20000 1; frame 1; level 1; frame 1; level 2; alloc 3 60000 1; frame 1; level 1; frame 1'
expect 1 zonereplay game.ztrace --pools 64K --level A --html page.html
contains "$out" '20,100 bytes at the peak'
page_data page.html
holds '.[1].about.peakFrame == 2'
write_trace <<< 'name 1 A; name 2 B; define 9 100; level 1; alloc 1 100 1; frame 1
    level 2; alloc 2 20000 1; frame 1; level 1; use 9 8; free 2; frame 1'
expect 0 zonereplay explain game.ztrace --pools 64K --level A
contains "$out" 'At its peak, in frame 2 (A)'

echo "A failure before the chosen frames goes by its own need"
write_trace <<< 'alloc 1 40000 1; alloc 2 40000 1; free 2; frame 1; frame 1; frame 1'
expect 1 zonereplay explain game.ztrace --pools 64K --frames 1-2
contains "$out" 'no allocator could fit in 64K'
contains "$out" 'pins 80,000 bytes in frame 0, before the frames that are counted'
expect 1 zonereplay game.ztrace --pools 64K --frames 1-2
contains "$out" '40,000 bytes at the failure, which comes before anything is counted'

echo "A recording that is cut short says so when it fails too"
write_trace <<< 'alloc 1 40000 1; frame 1; incomplete yes'
expect 1 zonereplay game.ztrace --pools 16K
contains "$out" 'cut short'
