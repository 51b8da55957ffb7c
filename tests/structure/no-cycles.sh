#!/bin/bash
# No folder or file of tools/ needs one that needs it, by #include or by a symbol. Each folder of
# lib/ uses only those before it, and its adapters and tools/ only the public headers.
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

if grep -rE --include='*.[ch]' '^#include "(\.\./)*lib/' "$root/tools"; then
    fail "tools/ includes a private header of the library"
fi

lib_layers=(heap cache tier debug calls adapters)
equal "$(find "$root/lib" -mindepth 1 -maxdepth 1 -type d -printf '%P\n' | sort)" \
    "$(printf '%s\n' "${lib_layers[@]}" | sort)"

# in_order WHAT: of the pairs "user used" of lib/'s folders on stdin.
in_order() {
    sort -u > uses
    [[ -s uses ]] || fail "found no $1"
    awk -v layers="${lib_layers[*]}" '
        BEGIN { for (i = split(layers, names); i > 0; i--) rank[names[i]] = i }
        !($2 in rank) || rank[$2] > rank[$1] || ($1 == "adapters" && $2 != $1) {
            print "lib/" $1 " uses lib/" $2; bad = 1
        }
        END { exit bad }' uses || fail "the $1 are out of order"
}

(cd "$root/lib" && grep -rE --include='*.[ch]' '^ *# *include "' . | grep -v '"zonekit/') |
    sed -E 's|^\./([^/]+)/.*"\.\./([^/]+)/.*|\1 \2|; s|^\./([^/]+)/.*|\1 \1|' |
    in_order "includes of lib/"

# A symbol belongs to the folder that defines it. The exceptions are the public functions, for the
# adapters, and the hooks that heap/checks.h declares for debug/ to implement.
for options in "" "-DZONE_DEBUG -DZONE_TRACE" -DZONE_NO_CACHE; do
    for layer in "${lib_layers[@]}"; do
        mkdir -p "objects/$layer"
        # shellcheck disable=SC2086 # a list of words
        (cd "objects/$layer" && cc $options "-I$root/include" -c "$root/lib/$layer"/*.c)
    done
    grep -ohE '\w+\(' "$root/lib/heap/checks.h" | tr -d '(' > hooks
    nm --print-file-name --portability --extern-only objects/*/*.o |
        sed -E 's|^objects/([^/]+)/[^ ]+|\1|' | awk '
        NR == FNR { hook[$1]; next }
        $3 != "U" { definer[$2] = $1; next }
        !($1 == "adapters" && $2 ~ /^zone_/) { users[$2] = users[$2] " " $1 }
        END {
            for (symbol in definer)
                if (!(symbol in hook && definer[symbol] == "debug") && symbol ~ /^zone/)
                    for (i = split(users[symbol], names); i > 0; i--) print names[i], definer[symbol]
        }' hooks - | in_order "symbols of lib/ with '$options'"
done
