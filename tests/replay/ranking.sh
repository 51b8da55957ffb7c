#!/bin/bash
# Behind a cache, blocks rank by their misses. Without one, they rank by their accesses.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# In each of 30 frames, "busy" has 100,000 accesses to 2 lines, and "sparse" one to each of 400.
# Every line misses.
write_trace << END
name 1 busy; name 2 sparse
alloc 1 16360 1 site=1; alloc 2 16392 1 site=2
access 1 100000 0 0 0 0 0 2; access 2 400 0 0 0 0 0 400
$(printf 'sample 1 1; touch 1 0 41 1 2 4; touch 2 0 41 1 200 4; touch 2 0 841 1 200 4; frame 1;%.0s' {1..30})
END
cached=(game.ztrace --board cached.ini --allocator classic)
uncached=("${cached[@]}" --set psram.cycles=8 --set flash.cycles=8)

echo "explain"
expect 0 zonereplay explain "${cached[@]}" --json
holds '[.culprits.hottest_in_slow_ram[] | [.site, .line_fills]] == [["sparse", 12000], ["busy", 60]]'
takes '.culprits.hottest_in_slow_ram[0].seconds' '12000 * 100'
expect 0 zonereplay explain "${cached[@]}"
matches "$out" 'Stall +line fills +bytes'
matches "$out" '1.20 s +12,000 .* sparse'
expect 0 zonereplay explain "${uncached[@]}" --json
holds '[.culprits.hottest_in_slow_ram[] | [.site, .line_fills]] == [["busy", null], ["sparse", null]]'

echo "The heat map"
# grades_are "BUSY SPARSE" OPTION...: their symbols in the terminal's map, where they lie in turn.
grades_are() {
    expect 0 zonereplay "${@:2}" --map 20 --colour heat
    equal "$(grep -E '^ +[0-9]+K?  ' "$out" | sed -E 's/^ +[0-9]+K?  //' | grep -o '[1-4]' | uniq | xargs)" "$1"
}
# Per K, 0.125 and 25 misses; but 6,250 and 25 accesses.
grades_are "1 3" "${cached[@]}"
contains "$out" 'misses per K and frame'
grades_are "4 2" "${uncached[@]}"
contains "$out" 'accesses per K and frame'

echo "The page's table and map"
expect 0 zonereplay "${cached[@]}" --html page.html
page_data page.html
# shellcheck disable=SC2016 # jq's variable
ranked='.[1].about.tables.sites | .ranking as $stall | [.columns[$stall - 1].title, (.rows | sort_by(-.[$stall])[] | .[0], .[$stall - 1])]'
holds "$ranked"' == ["Line fills", "sparse", 12000, "busy", 60]'
holds '.[1].heats.grade[-2:] == [1, 3]'
expect 0 zonereplay "${uncached[@]}" --html page.html
page_data page.html
holds "$ranked"' == ["Slow accesses", "busy", 3000000, "sparse", 12000]'
holds '.[1].heats.grade[-2:] == [4, 2]'

echo "tune gives a fast pool with room for one block to the one that misses"
budget=(game.ztrace --board cached.ini --set sram.size=20K)
expect 0 zonereplay "${budget[@]}" --json
holds '.slow_accesses == 30 * 400'
expect 0 zonereplay tune "${budget[@]}" -o hints
expect 0 zonereplay "${budget[@]}" --hints hints --json
holds '.slow_accesses == 30 * 100000'
budget+=(--set psram.cycles=8)
expect 0 zonereplay tune "${budget[@]}" -o hints
expect 0 zonereplay "${budget[@]}" --hints hints --json
holds '.slow_accesses == 30 * 400'
