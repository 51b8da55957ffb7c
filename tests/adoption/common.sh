# shellcheck shell=bash
# Sourced by the tests of this folder. Gives them `root`, `consumer` and a scratch folder.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
consumer=$root/tests/adoption/consumer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$work"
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
    cmake -S "$consumer" -B "$1" "${@:2}"
    cmake --build "$1"
    "$1/native"
    "$1/port"
}
