# shellcheck shell=bash
# Sourced by each test, which is run as: TEST BIN_FOLDER FIXTURE_PROGRAM
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"
export LC_ALL=C.UTF-8
PATH=$1:$PATH
fixture=$2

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

# exits_with STATUS COMMAND...: as expect, and no name may have been run as a command.
exits_with() {
    expect "$@"
    [[ ! -e pwned ]] || fail "a name was run as a command by ${*:2}"
}
