# shellcheck shell=bash
# Sourced by the engine tests. Each runs in an empty folder, with its own HOME and TMPDIR.
set -euo pipefail
build=$(realpath "${BUILD_DIR:-$(dirname "${BASH_SOURCE[0]}")/../../build}")
DOOMWADDIR=$(realpath "${ZONEKIT_GAME_DIR:-$build/game}/wads")
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"

# shellcheck disable=SC2034 # for the scripts that source this
planted=$build/tests/record/planted-doom
mkdir "$sandbox"/{home,tmp}
export DOOMWADDIR HOME=$sandbox/home TMPDIR=$sandbox/tmp PATH=$build/bin:$PATH

# Runs a command whose workload may or may not fit.
may_not_fit() {
    "$@" || (($? == 1))
}

nothing_left_behind() {
    local left
    left=$(find "$HOME" "$TMPDIR" -mindepth 1)
    [[ -z $left ]] || fail "files were left behind: $left"
}

write_bytes() {
    printf '%b' "$(printf '\\x%02x' "$@")"
}

# write_wad KIND LUMP...: a WAD of empty lumps.
write_wad() {
    local lump
    printf %s "$1"
    shift
    write_bytes $# 0 0 0 12 0 0 0
    for lump; do
        write_bytes 0 0 0 0 0 0 0 0
        printf %-8s "$lump" | tr ' ' '\0'
    done
}

# write_demo VERSION TICS [EPISODE MAP]: the player runs in a circle, and shoots.
write_demo() {
    local tic turn='\x02'
    (($1 != 111)) || turn='\x80\x02'
    write_bytes "$1" 3 "${3:-1}" "${4:-1}" 0 0 0 0 0 1 0 0 0
    for ((tic = 0; tic < $2; tic++)); do
        printf '\x19\x00%b\x01' "$turn"
    done
    write_bytes 128
}
