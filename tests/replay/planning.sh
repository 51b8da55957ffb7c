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

echo "A planned firmware can be planned again"
expect 0 zonereplay plan game.ztrace --board chip.ini --elf planned.elf -o again --json
holds '.objects | map(.memory) == ["fast", "fast", "fast"] or .[1].memory == "slow"'
holds '.objects | map(.size) == [4000, 30000, 2000]'

echo "A name that the firmware has more often than the trace stays, as it may be another's"
cc -m32 -fno-pie -fdata-sections -c -x c - -o sdk.o <<< 'static char cold[8]; char *other(void) { return cold; }'
link_firmware twice.elf 'char hot[4000], cold[30000];' -Wl,sdk.o
expect 0 zonereplay plan game.ztrace --board chip.ini --elf twice.elf -o twice --json
holds '.objects | map(.name) == ["hot"]'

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
for budget in "" "--pools 4K,4K" "--set fast.ram=24K --set slow.ram=20K --set slow.size=4K"; do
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
