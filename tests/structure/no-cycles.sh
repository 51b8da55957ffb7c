#!/bin/bash
# No folder or file of tools/ needs one that needs it, by #include or by a symbol.
# Usage: no-cycles.sh ARCHIVE...
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"

layers=(common trace doom probe zonetrace zonereplay)
equal "$(find "$root/tools" -mindepth 1 -maxdepth 1 -printf '%P\n' | sort)" \
    "$(printf '%s\n' "${layers[@]}" | sort)"

# acyclic WHAT: of the pairs "user used" on stdin.
acyclic() {
    cat > pairs
    [[ -s pairs ]] || fail "found no $1"
    tsort pairs > /dev/null || fail "a cycle among $1"
}

# A source and its header count as one file.
(cd "$root/tools" && grep -rE --include='*.[ch]' "^#include \"($(IFS='|' && echo "${layers[*]}"))/" .) |
    sed -E 's|^\./(.*)\.[ch]:#include "(.*)\.h".*|\1 \2|' > includes

acyclic files < includes
sed -E 's#/[^/ ]+( |$)#\1#g' includes | acyclic folders
{
    sed -E 's|/[^ ]+||g' includes
    paste -d ' ' <(printf '%s\n' "${layers[@]:1}") <(printf '%s\n' "${layers[@]::${#layers[@]}-1}")
} | acyclic "the layers, each of which may use only those before it"

# The probes also hold the library, whose symbols are left out.
nm --print-file-name --portability --extern-only "$@" | sed 's|^.*/||' | awk '
    $2 ~ /^(zone_|zonekit_|dropin_Z_|__x86)/ && $2 !~ /^zonekit_(probe|observe|keyboard|classic)_/ { next }
    $3 == "U" { users[$2] = users[$2] " " $1; next }
    { definer[$2] = $1 }
    END {
        for (symbol in definer)
            for (i = split(users[symbol], names); i > 0; i--) print names[i], definer[symbol]
    }' | acyclic "object files"
