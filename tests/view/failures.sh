#!/bin/bash
# Whatever goes wrong, existing outputs stay as they were and no temporary is left.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

mkdir out empty fake
outputs=(--plot out/plot.png --heap-map out/map.svg --html out/page.html --csv out/frames.csv
    --massif out/massif)
for ((i = 1; i < ${#outputs[@]}; i += 2)); do
    echo old > "${outputs[i]}"
done

# refused STATUS CAUSE COMMAND...
refused() {
    exits_with "$1" "${@:3}"
    contains "$err" "$2"
    one_line "$err"
    equal "$(find out -type f -exec cat {} + | tr -d '\n')" oldoldoldoldold
    equal "$(find out -type f | wc -l)" 5
}

fake_gnuplot() {
    printf '#!/bin/sh\n%s\n' "$1" > fake/gnuplot
    chmod +x fake/gnuplot
}

replay=("$(command -v zonereplay)" "${roomy[@]}" "${outputs[@]}")
refused 2 'need gnuplot' env PATH="$PWD/empty" "${replay[@]}"
fake_gnuplot 'echo partial; echo "unknown terminal type" >&2; exit 1'
refused 2 'unknown terminal type' env PATH="$PWD/fake:$PATH" "${replay[@]}"

# Ctrl-C while gnuplot is at work.
# shellcheck disable=SC2016 # for the fake's shell
fake_gnuplot 'echo $$ > gnuplot.pid; kill -INT $PPID; exec sleep 60'
refused 130 nterrupted env --default-signal=INT PATH="$PWD/fake:$PATH" "${replay[@]}"
timeout 10 tail --pid="$(cat gnuplot.pid)" -s 0.1 -f /dev/null ||
    [[ $(ps -o state= -p "$(cat gnuplot.pid)") == Z ]] || fail 'gnuplot was left running'

refused 2 'No space left' "${replay[@]}" --chrome-trace /dev/full
refused 2 missing/trace.json "${replay[@]}" --chrome-trace missing/trace.json
refused 2 'two outputs' "${replay[@]}" --chrome-trace out/massif
refused 2 '.png or .svg' zonereplay "${roomy[@]}" --plot out/page.html
refused 2 'did you mean' "${replay[@]}" --colour haet

head -c -20 "$trace" > cut.ztrace
refused 2 cut.ztrace zonereplay cut.ztrace --pools 256K "${outputs[@]}"
"$fixture" uncounted.ztrace 3 uncounted
refused 2 'no access counts' zonereplay uncounted.ztrace --pools 256K "${outputs[@]}" --colour heat

cp "$trace" copy
exits_with 2 "${replay[@]}" --chrome-trace "./$trace"
cmp "$trace" copy
