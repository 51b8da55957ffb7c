# shellcheck shell=bash
# Sourced by each test, which is run as: TEST BIN_FOLDER FIXTURE_PROGRAM
set -euo pipefail
export LC_ALL=C.UTF-8
PATH=$1:$PATH
fixture=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The fixture's hostile text as every output must show it, with its two unprintable bytes escaped.
read -r hostile << 'END'
=`>pwned`'"@m_{x}^2%s\n<script>&#x41;]]>\x0A\xFF</script><!--<script>
END

# shellcheck disable=SC2016 # the backticks are meant to stay
trace='=tracé `>pwned` "<script>.ztrace'
# shellcheck disable=SC2016
pool='`>pwned`"<script>@m'
"$fixture" "$trace" 90
roomy=("$trace" --pools "$pool=64K,96K")
# The second level, from frame 30, needs 80,000 bytes.
cramped=("$trace" --pools 72K)
export hostile roomy cramped

die() {
    echo "FAILED: $*" >&2
    exit 1
}

# exits_with STATUS COMMAND...: leaves the output in the files stdout and stderr.
exits_with() {
    local status=0
    "${@:2}" > stdout 2> stderr || status=$?
    ((status == $1)) || die "status $status, not $1, from ${*:2}: $(cat stderr)"
    [[ ! -e pwned ]] || die "a name was run as a command by ${*:2}"
}

contains() {
    grep -qF -- "$2" "$1" || die "$1 lacks: $2"
}

equal() {
    [[ $1 == "$2" ]] || die "got '$1', not '$2'"
}
