#!/bin/bash
# CSV, Massif and Chrome trace, against the JSON report and the fixture's known sizes.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

exits_with 0 zonereplay "${roomy[@]}" --json --csv frames.csv --massif massif.out \
    --chrome-trace chrome.json
mv "$out" report.json

column_sum() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i }
        NR > 1 { sum += $at } END { printf "%.0f", sum }' frames.csv
}
equal "$(wc -l < frames.csv)" 91
for key in loads load_bytes accesses slow_accesses; do
    equal "$(column_sum $key)" "$(jq .$key report.json)"
done
equal "$(column_sum stall_ms)" "$(jq '.stall_seconds * 1000 | round' report.json)"
contains frames.csv "0,\"'${hostile//\"/\"\"}\",play,1,3000,"
contains frames.csv "30,\"'@second\",play,"

# massif-visualizer takes the lines of a snapshot in this order only, and no others.
separator='#-----------'
snapshot="$separator snapshot $separator time mem_heap_B mem_heap_extra_B mem_stacks_B heap_tree"
sed -E 's/^ *n[0-9]+: [0-9]+ .+/node/; s/(=|: ).*//' massif.out | paste -s -d ' ' > keys
matches keys "^desc cmd time_unit( $snapshot( node)*)+\$"
ms_print massif.out > printed
grep -A3 heap_tree=peak massif.out > peak
contains peak "n2: 80000 site${hostile/\#/\\x23}"
contains printed '(peak)'
contains printed "(20,000B) buffer=\`>pwned\`'\"@m_{x}^2%s\\n<script>"

events() {
    jq -r "[.traceEvents[] | $1" chrome.json
}
equal "$(events 'select(.name == "frame")] | length')" 90
equal "$(events '.args.load_bytes // 0] | add')" "$(jq .load_bytes report.json)"
equal "$(events 'select(.ph == "X" and .tid == 1)] | .[0].name')" "$hostile"
equal "$(events 'select(.ph == "C").name] | unique | length')" 2
equal "$(events 'select(.name == "frame")] | map(.ts)[1:] == map(.ts + .dur)[:-1]')" true

exits_with 1 zonereplay "${cramped[@]}" --csv - --chrome-trace chrome.json
equal "$(tail -n 1 "$out" | cut -d, -f1,3)" 30,failed
equal "$(wc -l < "$out")" 32
equal "$(events 'select(.ph == "i")] | length')" 1

# Without access counts, the cost of slow RAM is left empty and is not 0.
"$fixture" uncounted.ztrace 3 uncounted
exits_with 0 zonereplay uncounted.ztrace --pools 64K,96K --csv -
equal "$(tail -n 1 "$out" | cut -d, -f11-15)" ,,,,
