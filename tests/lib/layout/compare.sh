#!/bin/bash
# Fails unless all the given builds of print_layout print the same.
# Usage: compare.sh [--without-cache] PROGRAM...
set -euo pipefail

options=()
if [[ $1 == --* ]]; then
    options=("$1")
    shift
fi
expected=$("$1" "${options[@]}")
[[ $expected == *"run 63:"* ]]
for program in "${@:2}"; do
    echo "$program against $1"
    actual=$("$program" "${options[@]}")
    diff <(echo "$expected") <(echo "$actual") | head -n 10
done
