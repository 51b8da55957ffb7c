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

echo "A failure before the chosen frames goes by its own need"
write_trace <<< 'alloc 1 40000 1; alloc 2 40000 1; free 2; frame 1; frame 1; frame 1'
expect 1 zonereplay explain game.ztrace --pools 64K --frames 1-2
contains "$out" 'no allocator could fit in 64K'
contains "$out" 'pins 80,000 bytes in frame 0, before the frames that are counted'

echo "A recording that is cut short says so when it fails too"
write_trace <<< 'alloc 1 40000 1; frame 1; incomplete yes'
expect 1 zonereplay game.ztrace --pools 16K
contains "$out" 'cut short'
