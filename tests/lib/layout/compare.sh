#!/bin/bash
# Fails unless all the given builds of print_layout print the same.
set -euo pipefail

expected=$("$1")
[[ $expected == *"run 63:"* ]]
for program in "${@:2}"; do
    echo "$program against $1"
    actual=$("$program")
    diff <(echo "$expected") <(echo "$actual") | head -n 10
done
