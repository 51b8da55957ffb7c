#!/bin/bash
# info, export and import as users run them, with outputs that go wrong and a decompression bomb.
# Usage: commands.sh BIN_FOLDER
set -euo pipefail
here=$(realpath "$(dirname "$0")")
samples=$here/samples
PATH=$1:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir work
cd work

die() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS TEXT COMMAND...: TEXT must be among what the command prints.
expect() {
    local status=0
    "${@:3}" > ../printed 2>&1 || status=$?
    if ((status != $1)) || ! grep -qF -- "$2" ../printed; then
        die "${*:3}: status $status, and: $(cat ../printed)"
    fi
    ((status != 2)) || (($(wc -l < ../printed) == 1)) || die "${*:3}: more than one line"
}

only_files() {
    [[ $(find . -mindepth 1 -printf '%P\n' | sort | xargs) == "$*" ]] || die "left: $(ls -A)"
}

limited() (
    ulimit "$1" "$2"
    exec "${@:3}"
)

# The shipped trace survives the text form.
shipped=$here/../../traces/doom1.ztrace
zonetrace export "$shipped" -o '../dôom text'
expect 0 'Wrote dôom text.ztrace' zonetrace import '../dôom text'
zonetrace export 'dôom text.ztrace' | cmp - '../dôom text'
expect 0 'E1M5' zonetrace info 'dôom text.ztrace'
rm 'dôom text.ztrace'
expect 0 '"uses": 703' zonetrace info --json "$samples/trace.ztrace"

# Imports replay. One without counts has an unknown cost, and one that is cut does not fit.
zonetrace import - -o a.ztrace < "$samples/workload.rep"
expect 0 'unknown' zonereplay a.ztrace --board SPRESENSE
head -n 20 "$samples/capture.log" > ../cut.log
expect 0 'incomplete' zonetrace import ../cut.log -o a.ztrace
expect 2 '64-bit pointers' zonereplay a.ztrace --board gba
expect 1 'cut short' zonereplay a.ztrace --pools 1M --set pointer_size=8
expect 2 "did you mean 'spresense'" zonereplay a.ztrace --board spressense

expect 2 "did you mean 'export'" zonetrace exprot
expect 2 'no command' zonetrace
expect 2 'no file given' zonetrace info
expect 2 'No such file' zonetrace info missing.ztrace
expect 2 'Is a directory' zonetrace info .
expect 2 'not a trace' zonetrace info "$samples/trace.txt"
expect 2 'not the text form' zonetrace import "$samples/board.ini"
expect 2 'already a trace' zonetrace import "$samples/trace.ztrace"
expect 2 'starts with' zonetrace import --format text "$samples/workload.rep"

# No output replaces an input, under any name.
cp "$samples/trace.ztrace" a.ztrace
ln a.ztrace hard
ln -s a.ztrace soft
for name in a.ztrace ../work/a.ztrace hard soft; do
    expect 2 'also an input' zonetrace export a.ztrace -o "$name"
done
expect 2 'also an input' sh -c 'zonetrace export a.ztrace >> hard'
cmp a.ztrace "$samples/trace.ztrace"
rm hard soft

# A link is followed, and the file keeps its mode.
echo old > kept
chmod 640 kept
ln -s kept link
zonetrace export a.ztrace -o link
[[ -L link && $(stat -c %a kept) == 640 ]] || die 'the link or the mode was lost'
cmp kept "$samples/trace.txt"
rm link
{ echo first && zonetrace export a.ztrace -o /dev/stdout; } > ../both
tail -n +2 ../both | cmp - kept

# A failure leaves the old file and nothing else.
head -c 1000000 "$shipped" > ../cut.ztrace
expect 2 'cut short' zonetrace export ../cut.ztrace -o kept
expect 2 'File too large' limited -f 8 zonetrace export "$shipped" -o kept
expect 2 'No space left' zonetrace export a.ztrace -o /dev/full
expect 2 'No space left' zonetrace import "$samples/trace.txt" -o /dev/full
expect 2 'No space left' sh -c 'zonetrace info a.ztrace > /dev/full'
expect 2 'No such file' zonetrace export a.ztrace -o missing/text
mkfifo ../pipe
env --default-signal=INT zonetrace import ../pipe -o kept 2> ../printed &
exec 3> ../pipe
head -c 1000000 '../dôom text' >&3 # more than a pipe holds, so the import is under way
kill -INT $!
wait $! && die 'Ctrl-C went unnoticed'
exec 3>&-
grep -q interrupted ../printed || die 'Ctrl-C was not named'
cmp kept "$samples/trace.txt"
only_files a.ztrace kept

awk 'BEGIN { print "= Start"; for (i = 1; i < 300000; i++) printf "+ 0x%x 0x8\n", i * 16 }' > ../many
expect 2 'more live blocks' limited -v 262144 zonetrace import ../many
expect 2 'no line break' limited -v 262144 zonetrace import /dev/zero

# write_bomb SIZE: a trace whose first section expands to SIZE bytes.
write_bomb() {
    head -c "$1" /dev/zero | zstd -1 -q --stream-size="$1" > ../frame
    local size word
    size=$(stat -c %s ../frame)
    printf -v word '\\x%02x\\x%02x\\x00\\x00' $((size & 255)) $((size >> 8))
    { head -c 16 a.ztrace && printf '%b%b' "$word" "$word" && cat ../frame; } > ../bomb.ztrace
}
for size in 1000000 400000000; do
    write_bomb "$size"
    expect 2 "expands to $size" limited -v 262144 zonetrace info ../bomb.ztrace
done
