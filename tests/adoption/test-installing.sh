#!/bin/bash
# Builds a clone, first without game data. Installs it, and unpacks its .deb; then uses both
# with the clone gone.
# Usage: test-installing.sh GAME_FOLDER
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
game=$1
unset DOOMWADDIR DOOMWADPATH

echo "== A plain build, without an engine or game data"
publish
git clone -q "$url" clone
cmake -S clone -B clone/build
cmake --build clone/build
[[ -f clone/build/lib/libzonekit.a ]]
cmake --build clone/build --target raycaster_gba
[[ -s clone/build/firmware/raycaster.gba ]]
clone/build/bin/zonereplay --pools 576K,640K --json | jq -e '.fits and .frames > 10000'

echo "== With them: cmake --install and cpack"
cp -r "$game" clone/build/game
cmake -S clone -B clone/build
cmake --build clone/build
cmake --install clone/build --prefix "$work/a prefix" > /dev/null
cpack --config clone/build/CPackConfig.cmake -B packages
dpkg-deb -x packages/zonekit_*.deb unpacked
depends=$(dpkg-deb -f packages/zonekit_*.deb Depends)
[[ $depends == *gnuplot* && $depends == *libzstd* && $depends == *libc6-i386* ]]
[[ -z $(find unpacked -iname '*.wad') ]]
rm -rf clone published

# use_tools PREFIX WAD, in a new folder
use_tools() {
    local tool command file
    cd "$(mktemp -d -p "$work")"
    "$1/bin/zonereplay" --board spresense --json | jq -e '.fits and .frames > 10000'
    "$1/bin/zonetrace" record "$2" --scenario tour --maps E1M1
    "$1/bin/zonereplay" --pools 576K,640K --plot plot.png --html page.html
    [[ $(file -b plot.png) == PNG* && -s page.html ]]

    for tool in zonetrace zonereplay; do
        check_page "$1" "$tool"
        for command in $("$1/bin/$tool" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\).*/\1/p'); do
            check_page "$1" "$tool" "$command"
        done
    done
    grep -q 'General Public License' "$1/share/doc/zonekit/copyright"
    grep -q 'source package chocolate-doom [0-9]' "$1/share/doc/zonekit/copyright"
    [[ -s $1/share/doc/zonekit/engine/COPYING.md ]]
    for file in docs/recording-programs.md {docs/,}examples/raycaster/game.c; do
        [[ -s $1/share/doc/zonekit/$file ]]
    done
}

# check_page PREFIX TOOL [COMMAND]: the man page has every option of --help.
check_page() {
    local page options option
    page=$(LC_ALL=C MANWIDTH=200 man -M "$1/share/man" "$2${3:+-$3}")
    options=$("$1/bin/$2" "${@:3}" --help | grep -oE -- '--[a-z][a-z-]+')
    for option in $options; do
        [[ $page == *"$option"* ]]
    done
}

# use_library PREFIX
use_library() {
    local flags words
    cd "$(mktemp -d -p "$work")"
    build_consumer build "-DCMAKE_PREFIX_PATH=$1"
    flags=$(PKG_CONFIG_LIBDIR=$(dirname "$(find "$1" -name zonekit.pc)") \
        pkg-config --cflags --libs zonekit)
    mapfile -t words < <(xargs printf '%s\n' <<< "$flags")
    gcc "$consumer/native.c" "${words[@]}" -o native
    ./native
    build_family linuxdoom zonekit/dropin/linuxdoom.h "${words[@]}"
}

echo "== Installed"
use_tools "$work/a prefix" doom1.wad
use_library "$work/a prefix"

echo "== From the .deb"
use_tools "$work/unpacked/usr" "$game/wads/doom1.wad"
use_library "$work/unpacked/usr"
