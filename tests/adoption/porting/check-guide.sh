#!/bin/bash
# Each C block of the porting guide, and the one on hints for malloc, must stand, word for word, in a compiled example.
set -euo pipefail
cd "$(dirname "$0")/../../.."

examples=$(cat examples/*.c)$'\n'
blocks=0
# shellcheck disable=SC2016 # the backticks are Markdown
while IFS= read -r -d '' block; do
    if [[ $examples != *"$block"* ]]; then
        printf 'the manual has code that examples/ lacks:\n%s' "$block"
        exit 1
    fi
    blocks=$((blocks + 1))
done < <(sed -n '/^### Hints for malloc/,/^## /p' docs/library.md | cat docs/porting.md - |
    sed -n '/^```c$/,/^```$/{/^```c$/d; s/^```$/\x0/; p}' | sed -z 's/^\n//')
echo "$blocks blocks"
((blocks > 0))
