# shellcheck shell=bash
# Sourced by the tests that replay traces written as text. Each is run as: TEST BIN_FOLDER
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
PATH=$1:$PATH

# A cycle is a microsecond. The cache holds 32 lines, in 16 sets.
cat > cached.ini << 'END'
[board]
format = 2
clock = 1MHz
cycles_per_instruction = 1
[pool sram]
size = 2K
cycles = 1
[pool psram]
size = 256K
cache = cache
[flash]
cache = cache
fill = 500
[cache]
size = 1K
ways = 2
line = 32
fill = 100
write_back = 40
[storage]
latency = 1ms (sourced: this test)
rate = 1MB/s (sourced: this test)
END

# write_trace: makes game.ztrace of the events on stdin, at which a semicolon also ends a line.
write_trace() {
    { echo 'zonekit-trace 2' && tr ';' '\n' && echo end; } > game.txt
    expect 0 zonetrace import game.txt
}

# takes KEY MICROSECONDS: of the JSON in $out, where KEY is in seconds.
takes() {
    holds "($1) * 1e6 - ($2) | fabs < 0.01"
}

# page_data FILE: leaves in $out the page's data: its overview, and then each run.
page_data() {
    node "$root/tests/view/page/print_data.mjs" "$1" > "$out"
}
