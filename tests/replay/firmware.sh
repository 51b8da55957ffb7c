#!/bin/bash
# One verdict for the whole firmware: the table of RAMs, --elf and the suppositions.
# shellcheck source=whole_program.sh
source "$(dirname "$0")/whole_program.sh"
on_chip=(game.ztrace --board chip.ini)

echo "Without a board, the verdict is of the zone, and says what lies outside"
expect 0 zonereplay game.ztrace --pools 16K --json
holds '.outside_zone | .static_bytes == 34000 and .malloc_bytes == 15001 and .stack_bytes == 900'
holds '.firmware == null and .accesses == 40000 and .outside_zone.accesses == 20 * 5410'
for command in "" fit explain sweep compare "deadlines --deadline 1ms"; do
    # shellcheck disable=SC2086 # a list of words
    expect 0 zonereplay $command game.ztrace --pools 16K
    contains "$out" 'This covers the zone alone. Outside the zone: 33.2K of static data, 14.6K of C heap'
done

echo "A run that fails or is confined still knows all of it"
expect 1 zonereplay game.ztrace --pools 4K --json
holds '.frames == 0 and .outside_zone.stack_bytes == 900 and .outside_zone.malloc_bytes == 15001'
expect 0 zonereplay game.ztrace --pools 16K --frames 0-3 --json
holds '.outside_zone.stack_bytes == 900'
expect 0 zonereplay game.ztrace --pools 16K --repeat 3 --json
holds '.outside_zone | .static_bytes == 34000 and .malloc_bytes == 15001 and .accesses == 60 * 5410'

# The heap's chunks take 10,008 and 5,008 bytes.
echo "On a board, firmware that cannot be linked exits with 1, although its zone fits"
expect 1 zonereplay "${on_chip[@]}" --json
holds '.fits and (.firmware.fits | not) and .firmware.flash.code_bytes == 7000'
holds '.firmware.rams[0].left_bytes == 65536 - 4096 - 34000 - 15016 - 900 - 16384'
for command in "" fit explain compare "deadlines --deadline 1ms"; do
    # shellcheck disable=SC2086 # a list of words
    expect 1 zonereplay $command "${on_chip[@]}"
    contains "$out" "RAM 'fast' is 4.7K too small"
done
expect 0 zonereplay "${on_chip[@]}" --pools 11520,128K
contains "$out" 'This covers the whole firmware'
contains "$out" "The host's sizes stand in"
matches "$out" '^fast +64K +4K +- +- +33.2K +14.7K +900 B +11.2K +4 B$'
expect 1 zonereplay "${on_chip[@]}" --pools 11528,128K

echo "Constants in flash, and data or a heap in slow RAM, are charged"
roomy=("${on_chip[@]}" --set fast.ram=1M --json)
expect 0 zonereplay "${roomy[@]}"
takes .slow_tier_seconds '20 * 300 * 4'
holds '.mapped_accesses == 0 and .slow_accesses == 0 and .outside_zone.slow_accesses == 6000'
expect 0 zonereplay "${roomy[@]}" --set 'slow.holds=Data, heap'
takes .slow_tier_seconds '20 * (300 * 4 + 5110 * 9)'
holds '.firmware.rams[1] | .static_bytes == 34000 and .malloc_bytes == 15016'

echo "Suppositions stack, and take a symbol, a site or its function"
expect 0 zonereplay "${roomy[@]}" --place cold=slow --place ' table = FAST ' --place load=slow \
    --place 'start (game.c:9)=slow' --shrink HOT=1K
takes .slow_tier_seconds '20 * (10 + 100 + 2000) * 9'
holds '.firmware.rams | map(.static_bytes) == [1024, 30000] and .[0].constant_bytes == 2000'
expect 0 zonereplay "${on_chip[@]}" --leave-out cold --leave-out start --json
holds '.outside_zone.static_bytes == 4000 and .peak_pinned_bytes == 0 and .left_out_site == "cold"'
expect 0 zonereplay "${on_chip[@]}" --place cold=flash --json
takes .slow_tier_seconds '20 * 310 * 4'
holds '.outside_zone.static_bytes == 4000 and .firmware.flash.constant_bytes == 32000'

# refuses MESSAGE OPTION...
refuses() {
    expect 2 zonereplay game.ztrace "${@:2}"
    contains "$err" "$1"
    one_line "$err"
}
refuses "no call site, object or symbol 'colt'; did you mean 'cold'?" --pools 1M --leave-out colt
for name in hot game.c load; do
    refuses "'$name' is written after start-up" --pools 1M --place "$name=flash"
done
refuses "classic cannot be told" --pools a=1M,b=1M --allocator classic --place start=b
refuses "did you mean 'slow'?" --board chip.ini --place hot=slwo
refuses 'has no memory-mapped flash' --board spresense --place cold=flash
refuses 'is not NAME=POOL' --pools 1M --place hot
refuses 'is not NAME=SIZE' --pools 1M --shrink hot

echo "--malloc-in-zone gives the C heap's blocks to the zone"
expect 1 zonereplay game.ztrace --pools 20K --malloc-in-zone --json
holds '.failure | .frame == 19 and .size == 5001 and .site == "load (game.c:7)"'
expect 0 zonereplay "${on_chip[@]}" --malloc-in-zone --json
holds '.peak_pinned_bytes == 23001 and .accesses == 42000 and .firmware.rams[0].malloc_bytes == 0'

echo "--elf gives sizes and addresses, and finds a pool's array by its size"
link_firmware plain.elf 'char hot[5000] = {1}; const char table[2000] = {1}; char sdk[3000], arena[16384];
    char *get(void) { static char cold[20000]; return cold; }'
expect 0 zonereplay "${on_chip[@]}" --elf plain.elf --json
linked=$(size -A plain.elf | awk '$1 == ".data" || $1 == ".bss" { sum += $2 } END { print sum }')
holds ".firmware.rams[0].static_bytes == $linked - 16384 and .firmware.flash.constant_bytes == 2000"
holds '.firmware.symbols == {recorded: 3, found: 3, unrecorded_bytes: 3000}'
expect 1 zonereplay "${on_chip[@]}" --elf plain.elf --pools 15K,128K
contains "$out" 'of which arena has 16K'
expect 0 zonereplay "${on_chip[@]}" --elf plain.elf --pools 15K,128K --leave-out arena
lacks "$out" 'of which arena'

link_firmware moved.elf '__attribute__((section(".far"))) char hot[5000] = {1};
    __attribute__((section(".named"))) char cold[20000] = {1};
    __asm__(".section .heap,\"aw\",@nobits; .space 9; .text");' \
    -Wl,--section-start=.far=0x60000000,--section-start=.named=0x1000,--section-start=.heap=0x60010000
expect 0 zonereplay "${on_chip[@]}" --elf moved.elf --set 'slow.sections=.other .nam*' --json
holds '.firmware.rams | map(.static_bytes) == [0, 25000] and .[1].malloc_bytes == 15016'
takes .slow_tier_seconds '20 * (300 * 4 + 5110 * 9)'

link_firmware usb.elf '__attribute__((section(".usb_stack_buffers"))) char packets[60000] = {1};'
expect 1 zonereplay "${on_chip[@]}" --elf usb.elf
contains "$out" 'of which packets has'

strip plain.elf -o stripped.elf
head -c 300 plain.elf > short.elf
cc -c -x c - -o object.o <<< 'int x;'
cc -nostdlib -Wl,-e,0 object.o -o wide.elf
refuses 'before stripping' --pools 1M --elf stripped.elf
refuses 'short.elf: ' --pools 1M --elf short.elf
refuses 'not a linked program' --pools 1M --elf object.o
refuses 'a 64-bit program' --pools 1M --elf wide.elf
refuses 'not an ELF file' --pools 1M --elf chip.ini
refuses 'nowhere.elf' --pools 1M --elf nowhere.elf

echo "compare shows two traces by function and symbol, whatever the lines"
mv game.ztrace before.ztrace
sed -i 's/game.c:9/game.c:12/; s/^ *outside 2 30000/outside 2 31000/; s/outside 6 10000/outside 6 9000/' game.txt
expect 0 zonetrace import game.txt
expect 0 zonereplay compare before.ztrace game.ztrace --json
holds '.changes | map([.name, .part, .after_bytes - .before_bytes]) == [["cold", "static", 1000], ["load", "malloc", -1000]]'
expect 0 zonereplay compare before.ztrace game.ztrace --pools 16K
matches "$out" '\+1,000 +30,000 +31,000 +static +cold'

echo "A trace without any of it says so"
write_trace <<< 'alloc 1 100 1; frame 1'
expect 0 zonereplay "${on_chip[@]}" --json
holds '.outside_zone == null and .firmware == null'
expect 0 zonereplay "${on_chip[@]}"
contains "$out" 'This covers the zone alone. The trace lacks static data'
refuses 'no record of malloc()' --pools 1M --malloc-in-zone
expect 2 zonereplay plan "${on_chip[@]}" -o plan
contains "$err" "record the program with this release's"
[[ ! -e plan ]] || fail "a folder was left"
