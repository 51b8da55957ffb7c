#!/bin/bash
# Logs that glibc and heaptrack write of a real program, callers in real ELF files, and what a
# replay says of a log's gaps.
# Usage: real-logs.sh BIN_FOLDER
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
samples=$root/tests/formats/samples
program=$root/tests/formats/allocating.c
PATH=$1:$PATH

site_in() {
    echo "\"$1 (allocating.c:$(grep -n "the site in $1" "$program" | cut -d: -f1))\""
}

# names_both_sites IMPORT_ARGUMENT...
names_both_sites() {
    expect 0 zonetrace import -o a.ztrace "$@"
    zonetrace export a.ztrace > text
    contains text "$(site_in main)"
    contains text "$(site_in churn)"
}

mtraced() {
    MALLOC_TRACE=log LD_PRELOAD=libc_malloc_debug.so "$@"
}

echo "An mtrace log's callers"
for build in 'clang -gdwarf-4' 'cc -m32 -pie' 'cc -m32 -no-pie' 'cc -pie -rdynamic' 'cc -no-pie'; do
    $build -g -fPIE "$program" -o 'my game'
    mtraced './my game'
    names_both_sites log --elf 'my game'
done
# Older releases of glibc log the address itself.
sed 's/\[0x1/[0x401/' log > old.log
cp 'my game' game.debug
names_both_sites old.log --elf game.debug
strip game.debug
expect 0 zonetrace import log --elf game.debug
contains "$err" 'names no caller'
expect 2 zonetrace import log --elf "$program"
contains "$err" 'not an ELF'
expect 2 zonetrace import log --elf 'my game' -o 'my game'
contains "$err" 'also an input'

echo "A program that forks, before and after the log's buffer first fills"
for blocks in 0 1 50 333 1000; do
    mtraced './my game' "$blocks"
    expect 2 zonetrace import log -o forked.ztrace
    matches "$err" 'line [0-9]+: .*the program forks'
done
[[ ! -e forked.ztrace ]] || fail 'a trace was written'

echo "heaptrack's own figures"
for blocks in '' 50; do
    rm -f data.*
    expect 0 heaptrack -o data './my game' ${blocks:+"$blocks"}
    heaptrack_print data.* > printed
    names_both_sites data.*
    expect 0 zonetrace info --json a.ztrace
    holds '.incomplete == false'
    contains printed "calls to allocation functions: $(jq .blocks "$out") "
    expect 0 zonereplay a.ztrace --pools 1M --json
    contains printed "peak heap memory consumption: $(jq .peak_pinned_bytes "$out" |
        awk '{ printf "%.2fK", $1 / 1000 }')"
done
expect 0 heaptrack --raw -o raw './my game'
expect 2 zonetrace import raw.*
contains "$err" heaptrack_interpret

echo "A dump's callers in a RISC-V firmware"
cat > firmware.c << 'END'
void *heap_caps_malloc(void) { return __builtin_return_address(0); }
void *load_map(void) { return heap_caps_malloc(); }
END
riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -g -nostdlib -Wl,-e,load_map,-Ttext=0x42000000 \
    firmware.c -o firmware.elf
callers=
for function in heap_caps_malloc load_map; do
    start=$(nm firmware.elf | awk -v name="$function" '$3 == name { print $1 }')
    callers+=$(printf '0x%x:' $((0x$start + 12)))
done
echo "8 bytes (@ 0x3fca0000) allocated CPU 0 ccount 0x00000010 caller $callers" > dump
zonetrace import dump --elf firmware.elf -o - | zonetrace export /dev/stdin > text
contains text '"load_map (firmware.c:2)"'
zonetrace import dump --elf firmware.elf --wrapper '!heap_caps_*' -o - |
    zonetrace export /dev/stdin > text
contains text '"heap_caps_malloc (firmware.c:1)"'

echo "No verdict is surer than its log"
expect 0 zonetrace import "$samples/esp-idf-5.log" -o all.ztrace
contains "$err" 'lacks the time of each free'
for command in 'zonetrace info' 'zonereplay --pools 1M' 'zonereplay explain --pools 1M' \
    'zonereplay fit'; do
    # shellcheck disable=SC2086 # a list of words
    expect 0 $command all.ztrace
    matches "$out" '^Log lacks +the time of each free'
done
contains "$out" 'As far as the log shows'
expect 0 zonereplay all.ztrace --pools 4K,128K --json
holds '.fits and .frame_calls == 100 and .gaps == ["earlier-blocks", "free-times", "capabilities"]'
holds '.pools[0].peak_pinned_bytes < 1000 and .pools[1].peak_pinned_bytes > 64000'
expect 1 zonereplay all.ztrace --pools 32K
contains "$out" 'May not fit'
expect 0 zonetrace import "$samples/esp-idf-4.log" -o leaks.ztrace
expect 1 zonereplay leaks.ztrace --pools 1M
contains "$out" 'Undecided: the log lacks blocks'
expect 1 zonereplay fit leaks.ztrace --json
holds '.fits == false and (.incomplete | not)'
expect 1 zonereplay compare leaks.ztrace --pools 1M
contains "$out" 'lacks blocks'
expect 1 zonereplay explain leaks.ztrace --pools 1K
contains "$out" 'What the trace has fits'
lacks "$out" 'It fits'
