#!/bin/bash
# Usage: gba.sh BUILD_DIR
# In mGBA, the calibration file recovers the wait states that GBATEK gives, and prints a board.
build=$(realpath "$1")
# shellcheck source=../assertions.sh
source "$(dirname "$0")/../assertions.sh"

# figures SECTION KEY_PATTERN: the values of the measured ones, parted by slashes.
figures() {
    sed -n "/^\[$1\]/,/^\$/s/^$2 = \(.*\) (derived: measured by zonekit_calibrate)\$/\1/p" \
        board.ini | paste -sd /
}

# check WAITCNT ROM_CYCLES
check() {
    expect 0 "$build/firmware/calibrate_run" "$build/firmware/calibrate_rom.gba" "$1"
    cp "$out" board.ini
    equal "$(figures 'pool iwram' '[a-z0-9]*')" 1/1/1/1/1/1
    equal "$(figures 'pool ewram' '[a-z0-9]*')" 3/3/6/3/3/6
    equal "$(figures 'pool vram' '[a-z0-9]*')" 1/1/2/1/2
    equal "$(figures flash '[a-z0-9]*')" "$2"

    # The file is the cartridge, copied by half-words in a loop whose own cost is constant.
    local rate
    rate=$(figures storage rate)
    local loop=$(((2 * 16777216 * 10 / ${rate%B/s} + 5) / 10 - ${2%%/*}))
    equal "$loop" "${first_loop:=$loop}"

    expect 1 "$build/bin/zonereplay" "$root/traces/doom1.ztrace" --board board.ini \
        --pools 16K,2M,96K --json
    holds '.fits and (.firmware.fits | not) and (.firmware.rams | map(.size / 1024)) == [32, 256, 96]'
}

check 0x0000 5/5/8 # as at power-on: 4 waits for the first half-word, and 2 for the second
check 0x4014 4/4/6 # 3 and 1, with prefetch
check 0x000c 9/9/12 # 8 and 2
