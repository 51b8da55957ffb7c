#!/bin/bash
# zonereplay plan, and explain's advice where the firmware does not fit.
# shellcheck source=whole_program.sh
source "$(dirname "$0")/whole_program.sh"

echo "With room for the densest and the zone's block, only the cold array and the heap are slow"
expect 0 zonereplay plan game.ztrace --board chip.ini --pools 20K,256K -o out/plan --json
holds '.objects | map({(.name): .memory}) | add == {hot: "fast", cold: "slow", table: "fast"}'
holds '.heap_ram == "slow" and .heap_bytes > 15016 and .stack_bytes > 900 and .runs[0].firmware.fits'
takes '.runs[0].slow_tier_seconds' '20 * (10 + 100) * 9'
takes '.all_slow.runs[0].slow_tier_seconds' '20 * (300 * 4 + 7110 * 9)'
holds '.runs[0].estimate.frames_per_second > .all_slow.runs[0].estimate.frames_per_second'
pools=$(jq -r '.runs[0].pools | map(.size) | join(",")' "$out")

echo "Linked with those files, the firmware fits, and costs what the plan said"
cat > board.ld << 'END'
MEMORY
{
    ROM : ORIGIN = 0x1000, LENGTH = 1M
    NEAR : ORIGIN = 0x20000000, LENGTH = 20K
    FAR : ORIGIN = 0x60000000, LENGTH = 256K
}
REGION_ALIAS("zonekit_load", ROM);
REGION_ALIAS("zonekit_fast", NEAR);
REGION_ALIAS("zonekit_slow", FAR);
SECTIONS
{
    .text : { *(.text*) } > ROM
    INCLUDE zonekit_plan.ld
    .rodata : { *(.rodata*) } > ROM
    .data : { *(.data*) } > NEAR AT> ROM
    .bss : { *(.bss*) } > NEAR
}
END
cat > game.c << 'END'
#include "zonekit_plan.h"
char hot[4000] = {1};
const char table[2000] = {1};
char *get(void) { static char cold[30000]; return cold; }
void *start(zone_config *config) { zonekit_plan_start(); *config = zonekit_plan_config(); return zonekit_plan_sbrk(8); }
END
link=(cc -m32 -O1 -std=c99 -Wall -Wextra -Wconversion -Werror -fno-pie -fno-asynchronous-unwind-tables -nostdlib
    -static "-I$root/include" -Iout/plan -Lout/plan -Tboard.ld "-Wl,-e,0,--build-id=none,--defsym=memcpy=0,--defsym=memset=0" game.c)
expect 0 "${link[@]}" -fdata-sections -o planned.elf
expect 0 zonereplay game.ztrace --board chip.ini --pools "$pools" --set fast.ram=24K --elf planned.elf \
    --hints out/plan/zonekit_plan.hints --json
takes .slow_tier_seconds '20 * (10 + 100) * 9'
holds '.firmware.rams[1] | .static_bytes == 30000 and .malloc_bytes == 15016'
expect 1 "${link[@]}" -o unsplit.elf
contains "$err" 'compile with -fdata-sections'

echo "A planned firmware has its own pools, and a C heap that cannot grow"
expect 0 zonereplay game.ztrace --board chip.ini --elf planned.elf --json
holds ".pools | map(.size) == [$pools]"
expect 0 zonereplay game.ztrace --board chip.ini --set fast.size=9K --elf planned.elf --json
holds '.pools[0].size == 9216'
zonetrace export game.ztrace -o game.txt
sed 's/^outside 6 10000/outside 6 90000/' game.txt > grown.txt
expect 0 zonetrace import grown.txt -o grown.ztrace
expect 1 zonereplay grown.ztrace --board chip.ini --elf planned.elf
contains "$out" 'the C heap that the firmware is linked with is'
expect 0 zonereplay plan grown.ztrace --board chip.ini --elf planned.elf -o grown

echo "A planned firmware can be planned again"
expect 0 zonereplay plan game.ztrace --board chip.ini --elf planned.elf -o again --json
holds '(.objects | map(.memory)) == ["fast", "slow", "fast"] and .heap_ram == "fast"'
holds '.objects | map(.size) == [4000, 30000, 2000]'

echo "A name that the firmware has more often than the trace stays, as it may be another's"
cc -m32 -fno-pie -fdata-sections -c -x c - -o sdk.o <<< 'static char cold[8]; char *other(void) { return cold; }'
link_firmware twice.elf 'char hot[4000], cold[30000];' -Wl,sdk.o
expect 0 zonereplay plan game.ztrace --board chip.ini --elf twice.elf -o twice --json
holds '.objects | map(.name) == ["hot"]'

echo "A plan holds for every trace, and for blocks that are supposed in a RAM"
sed 's/^outside 1 4000/outside 1 40000/' game.txt > wide.txt
expect 0 zonetrace import wide.txt -o wide.ztrace
expect 0 zonereplay plan game.ztrace wide.ztrace --board chip.ini -o both --json
holds 'all(.runs[]; .firmware.fits) and .objects[0].size == 40000'
expect 0 zonereplay plan game.ztrace --board chip.ini --place load=fast --place cold=slow -o placed --json
holds '.runs[0].firmware | .fits and .rams[0].malloc_bytes == 15016'
holds '.statics_first.runs[0].firmware.rams[1].static_bytes == 30000'

echo "Of two suppositions, the later holds, in a plan as in a replay"
expect 0 zonereplay plan game.ztrace --board chip.ini --leave-out cold --place game.c=slow -o later --json
holds '.runs[0].firmware.rams[1].static_bytes == 34000'
expect 0 zonereplay game.ztrace --board chip.ini --leave-out cold --place game.c=slow --json
holds '.firmware.rams[1].static_bytes == 34000'

echo "For ESP-IDF, only zeroed objects go to PSRAM"
sed 's/^usage 2 30000 0/usage 2 30000 4/' game.txt > zeroed.txt
expect 0 zonetrace import zeroed.txt -o zeroed.ztrace
expect 0 zonereplay plan zeroed.ztrace --board chip.ini --pools 20K,256K --set sdk=esp-idf -o idf
contains idf/zonekit_plan.lf 'game:cold (zonekit_in_psram)'
expect 1 zonereplay plan game.ztrace --board chip.ini --pools 20K,256K --set sdk=esp-idf -o idf
contains "$out" "RAM 'fast' is"

echo "A plan that does not fit changes no file"
cp -r out/plan kept
expect 1 zonereplay plan game.ztrace --pools 8K,40K -o out/plan
contains "$out" 'No plan fits'
diff -r kept out/plan
expect 1 zonereplay plan game.ztrace --pools 8K,40K -o new
[[ ! -e new ]] || fail "a folder was left"
expect 0 zonereplay plan game.ztrace --pools 8K,40K --leave-out cold -o new
lacks new/zonekit_plan.ld cold
expect 2 zonereplay plan game.ztrace --board chip.ini --pools 128K,256K -o new
contains "$err" "'fast' has only 64K of RAM"
expect 2 zonereplay plan game.ztrace --pools 'a-b=32K,a*b=256K' -o new
contains "$err" 'rename it'

echo "Every piece of advice fits the chip, as its command shows, and what takes no hardware is first"
link_firmware array.elf 'char hot[4000], cold[30000], pool[6144];'
for budget in "" "--pools 6K --elf array.elf" "--pools 4K,4K" "--set fast.ram=24K --set slow.ram=20K --set slow.size=4K"; do
    # shellcheck disable=SC2086 # a list of words
    expect 1 zonereplay explain game.ztrace --board chip.ini $budget --json
    holds '.advice | length > 0 and (map(.needs_hardware) | . == sort)'
    holds 'all(.advice[]; .needs_hardware == (.kind == "more_ram"))'
    jq -r '.advice[] | .commands[] | @sh' "$out" > commands
    while read -r command; do
        eval "expect 0 zonereplay $command"
    done < commands
done
expect 1 zonereplay explain game.ztrace --board chip.ini --json
holds '.advice[0].kind == "plan" and any(.advice[]; .kind == "shrink")'

echo "Data that needs each of three RAMs gets them, with the padding of aligned arrays"
write_trace << END
name 1 a; name 2 b; name 3 c; name 4 game.c; name 5 "start (game.c:9)"
outside 1 30000 2 name=1 site=4; outside 2 30000 2 name=2 site=4; outside 3 30000 2 name=3 site=4 align=4096
alloc 4 1000 1 site=5; access 1 0 0 30 0 0 0; access 2 0 0 20 0 0 0; access 3 0 0 10 0 0 0; frame 1
END
expect 0 zonereplay plan game.ztrace --pools 50K,50K,50K -o three --json
holds '.objects | map(.memory) | unique | length == 3'
ram=$(jq '.objects[2].memory' "$out")
holds ".runs[0].firmware.rams[] | select(.name == $ram) | .left_bytes > 4096"

echo "The C heap has room for a block that realloc() moves, and for the holes that it leaves"
write_trace << END
name 1 "grow (game.c:3)"; outside 1 10000 3 site=1; alloc 2 1000 1; access 2 0 0 1 0 0 0
resize 1 20000; resize 1 25000; resize 1 28000; frame 1
END
expect 0 zonereplay plan game.ztrace --pools 256K -o moved --json
holds '.heap_bytes == ((10008 + 20008 + 25008) * 1.25 + 4096 | . / 256 | ceil * 256)'
