#!/bin/bash
# Each planted bug must be caught, in the function that has it, and the clean run must be silent.
# Usage: check.sh asan|valgrind|debug|purge COMMAND...
set -euo pipefail
checker=$1
command=("${@:2}")

# expect BUG PATTERN...: the run fails, and its report matches every pattern.
expect() {
    local report pattern
    if report=$("${command[@]}" "$1" 2>&1); then
        echo "$checker missed $1"
        exit 1
    fi
    for pattern in "${@:2}"; do
        if ! grep -qE "$pattern" <<< "$report"; then
            printf '%s on %s does not say "%s":\n%s\n' "$checker" "$1" "$pattern" "$report"
            exit 1
        fi
    done
    echo "$checker catches $1"
}

clean=$("${command[@]}" none 2>&1) || clean+=" (exit status $?)"
if [[ -n $clean ]]; then
    echo "$checker objects to the clean run: $clean"
    exit 1
fi

case $checker in
asan | valgrind)
    expect overrun 'WRITE of size 1|Invalid write of size 1' use_a_buffer
    expect use-after-free 'READ of size 1|Invalid read of size 1' use_a_buffer
    expect use-after-purge 'READ of size 1|Invalid read of size 1' purge_the_lump
    expect use-after-move 'READ of size 1|Invalid read of size 1' move_the_lump
    ;;
debug | purge)
    expect overrun 'caught: .*(overrun|past)'
    expect double-free 'caught: .*free'
    expect foreign-pointer 'caught: .*not a block'
    for bug in use-after-purge use-after-move; do
        expect "$bug" 'caught: wrong pixels'
    done
    ;;&
purge)
    expect kept-pointer 'caught: wrong pixels'
    expect kept-across-realloc 'caught: wrong pixels'
    ;;
esac
