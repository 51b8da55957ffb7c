# shellcheck shell=bash
# Sourced by the tests of this folder. Any command that fails ends the test, and is named.
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
consumer=$root/tests/adoption/consumer
work=$PWD
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
export CMAKE_GENERATOR=Ninja

# Publishes the working tree, uncommitted changes too, as a git repository at `url`.
publish() {
    git init -q -b main published
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --ignore-failed-read -T - -cf - | tar -C published -xf -
    git -C published add -A
    git -C published -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
        commit -qm Snapshot
    # shellcheck disable=SC2034 # for the caller
    url=file://$work/published
}

# build_consumer FOLDER CMAKE_OPTION...
build_consumer() {
    cmake -S "$consumer" -B "$1" "-DENGINES=$root/tests/lib/families" "${@:2}"
    cmake --build "$1"
    "$1/native"
    "$1/port"
    "$1/family"
}

# build_family FAMILY HEADER FLAG...: the flags find HEADER, which holds the drop-in, and the library.
build_family() {
    gcc -std=c99 -Wall -Wextra -Werror "-DFAMILY_ENGINE=\"$root/tests/lib/families/$1_engine.h\"" \
        "-DFAMILY_DROPIN=<$2>" "$consumer/family_zone.c" "${@:3}" -o family
    ./family
}
