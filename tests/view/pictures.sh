#!/bin/bash
# gnuplot's pictures and the terminal map.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# The text of an SVG file, which must be well formed and hold no script.
read_svg() {
    equal "$(xmllint --huge --xpath 'count(//*[local-name() = "script"])' "$1")" 0
    xmllint --huge --xpath 'string(/)' "$1" > text
}

exits_with 0 zonereplay "${roomy[@]}" --plot plot.SVG --heap-map map.svg --side-by-side
contains "$out" Fits
read_svg plot.SVG
for words in "$hostile" "$pool" @second pinned cached free 'largest possible' fragmentation Stall; do
    contains text "$words"
done
read_svg map.svg
for words in "$hostile" "$pool" 'classic: ' 'zone: ' static; do
    contains text "$words"
done

exits_with 0 zonereplay "${roomy[@]}" --plot "$pool.png" --heap-map heat.png --colour HEAT
file -b "$pool.png" heat.png > kinds
equal "$(grep -c '^PNG image data, 1400 x' kinds)" 2

exits_with 1 zonereplay "${cramped[@]}" --plot failed.svg --heap-map failed-map.svg
for picture in failed.svg failed-map.svg; do
    read_svg $picture
    contains text 'fails in frame 30'
    contains text 'fails ▼'
done

# A run without a single whole frame, and one on as many pools as there can be.
exits_with 1 zonereplay "$trace" --pools 8K --plot none.png --heap-map none-map.png --html none.html
exits_with 0 zonereplay "$trace" --pools "$(printf '96K,%.0s' {1..15})96K" --plot many.svg
read_svg many.svg
contains text 'Pool 16'

exits_with 1 zonereplay sweep "$trace" --from 16K --to 32K --plot nothing-fits.png
exits_with 0 zonereplay sweep "$trace" --allocator classic,zone --from 64K --to 256K --plot sweep.svg
read_svg sweep.svg
for words in "$hostile" 'Stall, seconds' 'Does not fit' zone classic; do
    contains text "$words"
done

# Frame 5 holds 20,000 static bytes, 30,000 of a level and six lumps, at 128 bytes a character.
exits_with 0 zonereplay "$trace" --pools 128K --map 5
contains "$out" "The heap in frame 5, $hostile"
near() {
    local count
    count=$(grep -E '^ +[0-9]+K?  ' "$out" | tr -cd "$1" | wc -c)
    ((count * 128 > $2 - 400 && count * 128 < $2 + 400)) || fail "$count cells of $1 for $2 bytes"
}
near '#' 20000
near L 30000
near c 18000
equal "$(tr -cd '\033' < "$out")" ''
# A level's last frame is not the trace's.
exits_with 0 zonereplay "$trace" --pools 128K --level @second --map last
contains "$out" 'The heap in frame 59, @second'
exits_with 1 zonereplay "${cramped[@]}" --map last
contains "$out" 'The heap in frame 30'
exits_with 2 zonereplay "${cramped[@]}" --map 31
contains "$err" 'frame 31 was not replayed'
