#!/bin/bash
# Boards refuse mistakes by their cause, and reports say what a board's RAM, caches and flash do.
# Usage: boards.sh BIN_FOLDER
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
PATH=$1:$PATH
short=("$root/traces/doom1.ztrace" --frames 0-400)
# With room in SRAM for all of the engine's static objects, which are not the subject here.
esp32s3=(-b esp32s3 --set sram.ram=1M --set sram.holds=constants)

# refuses CAUSE ARGUMENT...
refuses() {
    expect 2 zonereplay "${@:2}" "${short[@]}"
    one_line "$err"
    contains "$err" "$1"
}

# Writes my.ini, with a pool and then these lines.
profile() {
    printf '%s\n' "[pool sram]" "size = 2M" "cycles = 1" "$@" > my.ini
}
cache=("[cache l1]" "size = 16K" "ways = 2" "line = 32" "fill = 50" "write_back = 50")

echo "== A pool larger than its RAM replays, and every report says so"
teensy=(-b teensy41 --set dtcm.ram=1M --set "dtcm.holds=heap")
over=("${teensy[@]}" -p "256K,8M" "${short[@]}")
for command in "" explain compare deadlines "sweep --from 512K --to 8M --points 2"; do
    [[ $command == sweep* ]] && status=0 || status=1
    # shellcheck disable=SC2086 # lists of words
    expect $status zonereplay $command "${over[@]}"
    equal "$(grep -c "pool 'ocram' at 8M is larger than its RAM of 512K" "$out")" 1
    # shellcheck disable=SC2086
    expect $status zonereplay $command "${over[@]}" --json
    holds '(.runs[-1] // .).over_ram == [{name: "ocram", size: 8388608, ram: 524288}]'
done
expect 1 zonereplay fit "${teensy[@]}" -p '16K,?' "${short[@]}"
contains "$out" "is larger than its RAM of 512K"
expect 1 zonereplay fit "${teensy[@]}" -p '16K,?' "${short[@]}" --json
holds '.over_ram[0].size == .min_bytes'
expect 1 zonereplay "${over[@]}" --map last
contains "$out" "8M, larger than its RAM of 512K"
expect 0 zonereplay "${teensy[@]}" "${short[@]}" --json
holds '.over_ram == []'
profile "ram = 1M"
refuses "pool 'sram' has a size of 2M, more than its ram of 1M" -b my.ini

echo "== Advice stays within the RAM"
# Follows each piece of advice in $out that changes a size.
follow_advice() {
    jq -c '.advice[] | select(.kind | IN("grow", "split", "more_ram")) | .commands[0]' "$out" > commands
    [[ -s commands ]] || fail "no advice changes a size"
    while read -r command; do
        mapfile -t arguments < <(jq -r '.[]' <<< "$command")
        expect 0 zonereplay "${arguments[@]}" --json
        holds '.over_ram == [] and .firmware.fits'
    done < commands
}
expect 0 zonereplay explain -b rp2350 -p 128K,8M "${short[@]}" --json
holds 'any(.advice[]; .action | test("pool .sram., .* the rest of its RAM"))'
follow_advice
expect 1 zonereplay explain -b spresense -p 16K,300K --set gnss.ram=300K "${short[@]}" --json
holds 'any(.advice[]; .kind == "grow") and all(.advice[]; .kind != "more_ram")'
follow_advice
expect 1 zonereplay explain -b gba "${short[@]}" --json
holds '.advice[-1].kind == "more_ram" and all(.advice[]; .kind != "grow")'
matches "$out" "RAM is too small: .*'ewram' would need [0-9.]+K, and has 256K"
follow_advice

echo "== Mistakes about caches"
refuses "pool 'psram' has no cache, so it needs 'cycles'" -b esp32s3 --set psram.cache=none
refuses "the flash has no cache, so it needs 'cycles'" -b esp32s3 --set flash.cache=none --mapped
for order in "cache=none cycles=9" "cycles=9 cache=none"; do
    expect 0 zonereplay "${esp32s3[@]}" --set "psram.${order% *}" --set "psram.${order#* }" "${short[@]}" --json
    holds '.line_fills == 0'
done
profile "cache = None"
expect 0 zonereplay -b my.ini "${short[@]}"
profile "[pool psram]" "size = 1M" "cache = none"
refuses "pool 'psram' has no cache, so it needs 'cycles'" -b my.ini
profile "[pool psram]" "size = 1M" "cycles = 2" "cache = l1" "${cache[@]}"
refuses "has both a cache and cycles" -b my.ini
profile "[pool psram]" "size = 1M" "cache = ll" "${cache[@]}"
refuses "no cache named 'll' is defined; the board has 'l1'" -b my.ini
refuses "no cache named 'cahce' is defined; the board has 'cache'" -b esp32s3 --set psram.cache=cahce
profile "[cache]" "line_size = 32"
refuses "did you mean 'line'?" -b my.ini
profile "ram_size = 4M"
refuses "did you mean 'ram'?" -b my.ini
refuses "did you mean 'cache.line'?" -b esp32s3 --set cache.line_size=32
refuses "the board has no cache" -p 256K,8M --set cache.size=32K
refuses "did you mean 'slow.size'?" -p 256K,8M --set slw.size=32K
refuses "is a range" -b esp32s3 --set cache.fill=10..20
for section in flash board storage frame display; do
    profile "[$section foo]" "cycles = 3"
    refuses "[$section] takes no name" -b my.ini
done

echo "== Cycles take a pool from behind its cache"
expect 0 zonereplay "${esp32s3[@]}" --set psram.read=30 "${short[@]}"
contains "$out" "'psram' was given cycles, so it is no longer behind its cache"
contains "$out" "its writes keep a range"
lacks "$out" "line fills"
expect 0 zonereplay "${esp32s3[@]}" -p 256K,8M:9x "${short[@]}" --json
holds '.left_cache == [{name: "psram", keeps_range: false}]'

echo "== A pool named flash"
profile "[pool flash]" "size = 1M" "cycles = 4"
expect 0 zonereplay -b my.ini --set flash.size=2M "${short[@]}"
refuses "a pool named 'flash' hides" -b my.ini --mapped
refuses "a pool named 'Flash' hides" -p 1M,Flash=1M --mapped
profile "[pool flash]" "size = 1M" "cycles = 4" "[flash]" "cycles = 9"
refuses "a pool named 'flash' hides" -b my.ini

echo "== Flash is named wherever its time is shown"
mapped=("${esp32s3[@]}" --mapped "${short[@]}")
expect 0 zonereplay "${mapped[@]}" --html page.html --plot plot.svg --heap-map map.svg --colour heat \
    --chrome-trace chrome.json
node "$root/tests/view/page/print_data.mjs" page.html > page.json
for file in "$out" page.json plot.svg chrome.json; do
    contains "$file" "slow RAM and flash"
done
expect 0 zonereplay sweep "${mapped[@]}" --points 2 --plot sweep.svg
for file in page.json plot.svg map.svg sweep.svg chrome.json; do
    contains "$file" "with lumps in flash"
done
contains map.svg "coloured by lines touched"
contains page.json "coloured by lines touched"
expect 0 zonereplay deadlines "${mapped[@]}" --deadline 1ms
contains "$out" "main causes: slow RAM and flash in"
matches "$out" "slow RAM and flash [0-9.]+ ms"
expect 0 zonereplay deadlines "${mapped[@]}" --deadline 1ms --json
holds '.late_spells[0].cause == "slow RAM"'
expect 1 zonereplay -b esp32s3 "${short[@]}" --plot plot.svg
contains "$out" "slow RAM and flash"
lacks plot.svg "with lumps in flash"
expect 0 zonereplay "${esp32s3[@]}" "${short[@]}"
lacks "$out" "and flash"

echo "== The summary of a cached board"
expect 0 zonereplay -b esp32s3 -p psram=2M "${short[@]}"
contains "$out" "all in 'psram', whose cache misses count as slow RAM"
matches "$out" "^CPU misses .* in the processor's cache"
printf '%s\n' "zonekit-trace 1" "accesses yes" "alloc 1 100 1" "frame 1" end | zonetrace import - -o old.ztrace
expect 0 zonereplay old.ztrace -b esp32s3
contains "$out" "from streaming to missing at every access. Data that stays in the cache costs less"

echo "== A sweep keeps every pool at the least size"
for range in "--split --points 3" "--split --step 1K" "--step 1K"; do
    # shellcheck disable=SC2086 # lists of words
    expect 0 zonereplay sweep old.ztrace -p 4097,4097 $range --json
    holds '[.runs[].pools[].size] | min >= 16'
done
refuses "a pool has at least 16 bytes" sweep -p 1M,1M --from 1

echo "== run plays only DOOM"
expect 2 zonetrace run --program x
contains "$err" "run plays only DOOM engines"
