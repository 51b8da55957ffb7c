#!/bin/bash
# explain on DOOM's tour, against the game itself. Usage: doom_cuts.sh BIN_FOLDER ENGINE_WITHOUT_WIPE
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

expect 0 zonetrace record doom1.wad --scenario tour -o tour.ztrace
expect 0 zonetrace record doom1.wad --scenario tour --engine "$2" -o no-wipe.ztrace

smallest() {
    expect 0 zonereplay fit "$@" --json
    jq .min_bytes "$out"
}
whole=$(smallest tour.ztrace)
without_wipe=$(smallest no-wipe.ztrace)

echo "At 400K it fails in the first level, and still gives the holders at the peak"
expect 1 zonereplay explain tour.ztrace --pools 400K --json
holds '.failure.level == "E1M1" and .peak.level != "E1M1" and (.peak.zone | map(.bytes) | add) == .floor_bytes'

echo "The wipe's saving is within 2% of that of an engine without it"
holds "first(.cuts[] | select(.action | test(\"f_wipe.c\"))).zone_saving_bytes / ($whole - $without_wipe) - 1 | fabs <= 0.02"

echo "With its WAD mapped, the real game fits in the pool that is given, and not in 2% of the saving less"
read -r pool saving < <(jq -r '.cuts[] | select(.kind == "mapped") | "\(.min_bytes) \(.zone_saving_bytes)"' "$out")
equal $((pool + saving)) "$whole"
play=(zonetrace run doom1.wad --scenario tour --mapped --no-accesses --no-reference --pools)
expect 0 "${play[@]}" "$pool"
expect 1 "${play[@]}" $((pool - saving / 50))

echo "Leaving out the intermission's lumps lowers the peak"
expect 0 zonereplay tour.ztrace --pools 2M --json
peak=$(jq .peak_pinned_bytes "$out")
expect 0 zonereplay tour.ztrace --pools 2M --leave-out WI_loadCallback --json
holds ".peak_pinned_bytes < $peak - 100000"

echo "On an ESP32-S3, no advice takes more SRAM than the chip has"
expect 1 zonereplay explain tour.ztrace --board esp32s3 --json
holds '.fits and (.firmware.fits | not) and .advice[0].kind == "plan" and all(.advice[]; .needs_hardware | not)'
jq -r '.advice[].commands[-1] | @sh' "$out" > commands
while read -r command; do
    eval "expect 0 zonereplay $command --json"
    holds '(.runs[0] // .).firmware.rams[0] | .size == 512 * 1024 and .left_bytes >= 0'
done < commands
