# shellcheck shell=bash
# Sourced by the tests of what lies outside the zone: a board, a program's trace and its firmware.
# shellcheck source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# A cycle is a microsecond, so an access loses 9 in the slow RAM and 4 in flash.
cat > chip.ini << 'END'
[board]
format = 2
clock = 1MHz
cycles_per_instruction = 0
[pool fast]
size = 16K
ram = 64K
system = 4K
address = 0x20000000
cycles = 1
[pool slow]
size = 128K
ram = 256K
address = 0x60000000
cycles = 10
[flash]
cycles = 5
[frame]
cycles = 100000
END

# In each of 20 frames, the zone's block and these are read so often:
#   hot 4,000 B, 5,000 times    cold 30,000 B, 10 times    table 2,000 B and constant, 300 times
#   a malloc() block of 10,000 B, 100 times                the zone's block of 8,000 B, 2,000 times
# The stack grows from 100 to 900 bytes, and another malloc() block of 5,001 B comes and goes.
write_trace << END
name 1 hot; name 2 cold; name 3 table; name 4 game.c; name 5 "load (game.c:7)"; name 6 "start (game.c:9)"
outside 1 4000 2 name=1 site=4; outside 2 30000 2 name=2 site=4; outside 3 2000 1 name=3 site=4
outside 4 7000 0; outside 5 100 4; outside 6 10000 3 site=5; alloc 7 8000 1 site=6
access 1 0 0 5000 0 0 0; access 2 0 0 10 0 0 0; access 3 0 0 300 0 0 0; access 6 0 0 100 0 0 0
access 7 0 0 2000 0 0 0
$(printf 'frame 1;%.0s' {1..19})
outside 8 5001 3 site=5; free 8; resize 5 900; frame 1
usage 1 4000 1; usage 2 30000 0; usage 3 2000 0
END

# link_firmware FILE C_TEXT [LINKER_OPTION...]: with its data at the fast RAM's address.
link_firmware() {
    cc -m32 -fno-pie -fdata-sections -fno-asynchronous-unwind-tables -nostdlib -static -x c - -o "$1" \
        -Wl,-e,0,-Tdata=0x20000000,--build-id=none "${@:3}" <<< "$2"
}
