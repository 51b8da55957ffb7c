#!/bin/bash
# The ways to take the library into another build without installing it.
# Usage: test-embedding.sh RELEASE_FOLDER VERSION
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
release=$1
version=$2
strict=(-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror)

echo "== add_subdirectory and FetchContent"
build_consumer by-folder "-DCHECKOUT=$root"
publish
build_consumer by-url "-DREPOSITORY=$url"

echo "== Each header alone, as C and as C++"
for header in "$root"/include/zonekit/*.h "$release/zonekit.h"; do
    for dialect in "gcc -x c -std=c99" "g++ -x c++ -std=c++11" "clang++ -x c++ -std=c++20"; do
        $dialect "${strict[@]}" "-I$root/include" -fsyntax-only -include "$header" /dev/null
    done
done

echo "== One header and one source"
cp "$release"/zonekit.[ch] .
for compiler in gcc clang; do
    $compiler -std=c99 "${strict[@]}" -DSINGLE_FILE -I. zonekit.c "$consumer/native.c" -o native
    ./native
    $compiler -std=c99 "${strict[@]}" -fsyntax-only -DZONEKIT_DOOM -DZONE_DEBUG -DZONE_TRACE zonekit.c
    $compiler -std=c99 "${strict[@]}" -O2 -DZONE_NO_CACHE -DSINGLE_FILE -I. zonekit.c \
        "$consumer/native.c" -o heap-alone
    ./heap-alone
    $compiler -std=c99 "${strict[@]}" -fsyntax-only -DZONE_NO_CACHE -DZONEKIT_MALLOC -DZONE_DEBUG \
        -DZONE_TRACE zonekit.c
done
gcc -std=c99 "${strict[@]}" -O2 -DZONEKIT_DOOM -DZONEKIT_MALLOC -c zonekit.c
g++ -DSINGLE_FILE -I. "$consumer/port.cpp" zonekit.o -o port
./port

echo "== Each other family, from the one header"
gcc -std=c99 -O1 -c zonekit.c
for family in linuxdoom prboom gbadoom; do
    build_family "$family" zonekit.h "-DZONEKIT_IMPLEMENT_${family^^}" -I. zonekit.o
done

echo "== The sources that library.json names"
manifest() {
    jq -r "$1" "$root/library.json"
}
[[ $(manifest .version) == "$version" ]]
mkdir platformio
cd "$root/$(manifest .build.srcDir)"
shopt -s extglob
included=$(manifest '[.build.srcFilter[] | capture("^\\+<(?<files>.*)>").files] | join("|")')
excluded=$(manifest '[.build.srcFilter[] | capture("^-<(?<files>.*)>").files] | join("|")')
for file in */*; do
    if [[ $file == @($included) && $file != @($excluded) ]]; then
        gcc "-I$root/$(manifest .build.includeDir)" -c "$file" -o "$work/platformio/${file##*/}.o"
    fi
done
cd "$work"
ar rc platformio.a platformio/*.o
gcc "-I$root/include" "$consumer/native.c" platformio.a -o native
./native
build_family prboom zonekit/dropin/prboom.h "-I$root/include" platformio.a
symbols=$(nm --defined-only platformio.a)
[[ $symbols == *" T Z_Malloc"* && $symbols != *" T malloc"* ]]
