#!/bin/bash
# The ESP-IDF component and the Zephyr module compile every file of the library that their options
# ask for, and no other. The makers' own tools are not used.
# Usage: test-packages.sh VERSION
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

contains "$root/idf_component.yml" "version: \"$1\""
module=$root/$(sed -n 's/^  cmake: //p' "$root/zephyr/module.yml")
[[ -f $root/$(sed -n 's/^  kconfig: //p' "$root/zephyr/module.yml") ]]
component=(-DESP_PLATFORM=1 "-DFOLDER=$root" "-DCOMPONENT_DIR=$root")

# configure STATUS CMAKE_OPTION...: leaves the compile commands in `commands`.
configure() {
    rm -rf build
    expect "$1" cmake -S "$root/tests/adoption/packages" -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_C_COMPILER_WORKS=ON "${@:2}"
    (($1 != 0)) || jq -r '.[].command' build/compile_commands.json > commands
}

# left_out: the library's files that the latest build does not compile.
left_out() {
    local file
    for file in "$root"/lib/*/*.c; do
        grep -qF -- "-c $file" commands || basename "$file"
    done | xargs
}

echo "== Defaults"
configure 0 "-DFOLDER=$module" -DCONFIG_ZONEKIT=y
equal "$(left_out)" "malloc.c z_zone.c"
configure 0 "${component[@]}"
equal "$(left_out)" "malloc.c z_zone.c"
lacks commands -DZONE_
cmake --build build > /dev/null
build_family prboom zonekit/dropin/prboom.h "-I$root/include" build/package/libpackage.a

echo "== Every option of Kconfig"
mapfile -t options < <(sed -n 's/^ *\(menu\)\?config \(.*\)/-DCONFIG_\2=y/p' "$root"/{,zephyr/}Kconfig)
configure 0 "-DFOLDER=$module" "${options[@]}" -DCONFIG_PICOLIBC=y
equal "$(left_out)" ""
for option in NO_CACHE TRACE DEBUG DEBUG_PURGE; do
    contains commands "-DZONE_$option "
done
configure 1 "-DFOLDER=$module" "${options[@]}" -DCONFIG_PICOLIBC=y -DCONFIG_COMMON_LIBC_MALLOC=y
contains "$err" COMMON_LIBC_MALLOC

echo "== A folder that one of ESP-IDF's components adds is the usual library"
configure 0 "${component[@]}" "-DCOMPONENT_DIR=$work"
contains commands zonekit.dir
