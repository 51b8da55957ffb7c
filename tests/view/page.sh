#!/bin/bash
# The HTML page, in Chromium. CHROMIUM names another binary.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

browser=("${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync
    --user-data-dir="$PWD/profile" "--window-size=1400,1000")
# Chromium refuses to start as root with its sandbox on.
((EUID != 0)) || browser+=(--no-sandbox)

exits_with 0 zonereplay "${roomy[@]}" --html page.html
{
    cat page.html
    echo '<script>'
    cat "$root/tests/view/check_page.js"
    echo '</script>'
} > checked.html
exits_with 0 timeout 120 "${browser[@]}" --dump-dom "file://$PWD/checked.html"
equal "$(grep -om1 '<title>[^<]*' "$out")" '<title>checks passed'

exits_with 0 zonereplay "$root/traces/doom1.ztrace" --board spresense --html attract.html
(($(wc -c < attract.html) < 5000000)) || fail "the attract loop's page passes 5 MB"
