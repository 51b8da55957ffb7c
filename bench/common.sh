# shellcheck shell=bash
# What the sections of bench/run share. They run from the repository's root.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

zonetrace=$BUILD_DIR/bin/zonetrace
zonereplay=$BUILD_DIR/bin/zonereplay
work=$BUILD_DIR/bench/work
mkdir -p "$work"

# Builds targets, and shows the log only if that fails.
build() {
    cmake --build "$BUILD_DIR" --target "$@" > "$work/build.log" 2>&1 || {
        grep -v '^\[' "$work/build.log" >&2
        return 1
    }
}

row() {
    printf '| %s ' "$@"
    echo '|'
}

# A table's first two lines. All columns but the first are set to the right.
heading() {
    row "$@"
    printf '| --- '
    printf '| ---: %.0s' "${@:2}"
    echo '|'
}

# figure FORMAT EXPRESSION: awk's arithmetic through printf.
figure() {
    awk "BEGIN { printf \"$1\", ($2) }"
}

# The last column of a row that has a target, from a condition in awk.
verdict() {
    awk "BEGIN { print ($1) ? \"met\" : \"**missed**\" }"
}

in_k() {
    figure %.0fK "$1 / 1024"
}

# trace WAD SCENARIO [OPTION]: prints the path of a recording. A trace does not depend on the library, so
# it is made again only when the recorder has changed.
trace() {
    local file=$work/$1-$2${3:-}.ztrace
    if [[ ! -f $file || -n $(find tools/{doom,probe,trace,zonetrace} -type f -newer "$file") ]]; then
        build zonetrace doom
        "$zonetrace" record "$1.wad" --scenario "$2" "${@:3}" -o "$file" > /dev/null
    fi
    echo "$file"
}

# Runs a command for which "does not fit" is a result.
allow_misfit() {
    "$@" || (($? == 1))
}

# replayed FILTER ARGUMENT...: a jq filter over zonereplay's JSON.
replayed() {
    allow_misfit "$zonereplay" "${@:2}" --json | jq -r "$1"
}

# learn_hints TRACE OPTION...: writes $work/tour.hints.
learn_hints() {
    "$zonereplay" tune "$@" -o "$work/tour.hints" > "$work/tune.log" 2>&1 || {
        cat "$work/tune.log" >&2
        return 1
    }
}

# The smallest single pool from which every larger one fits: smallest_pool TRACE ALLOCATOR.
smallest_pool() {
    replayed .min_bytes fit "$1" --allocator "$2"
}

# The peak of pinned payload, below which no allocator fits.
floor_of() {
    replayed .peak_pinned_bytes "$1" --pools 256M
}

# remembered FUNCTION TRACE [ARGUMENT]: for figures that do not depend on the library.
remembered() {
    local file=$2.$1${3:+-$3}
    if [[ ! -s $file || -n $(find "$2" tools/{common,doom/classic,zonereplay} -type f -newer "$file") ]]; then
        "$@" > "$file"
    fi
    cat "$file"
}

# Splits a budget between fast and slow RAM in the proportion of the Spresense's pools.
spresense_split() {
    local fast=$(($1 * 589824 / (589824 + 654988) & ~1023))
    echo "$fast,$(($1 - fast))"
}

# The first budget that classic fits on two pools, going up from the floor in steps of 2%.
tight_pools() {
    local floor percent pools fits
    floor=$(floor_of "$1")
    for ((percent = 102; percent <= 400; percent += 2)); do
        pools=$(spresense_split $((floor * percent / 100 & ~1023)))
        fits=$(replayed .fits "$1" --pools "$pools" --allocator classic)
        if [[ $fits == true ]]; then
            echo "$pools"
            return
        fi
    done
    echo "classic fits no budget of $1" >&2
    return 1
}

pools_in_k() {
    echo "$(in_k "${1%,*}") + $(in_k "${1#*,}")"
}

# Prints the instructions per measured call of a program in bench/host.
instructions_per_call() {
    local calls
    calls=$(valgrind -q --tool=callgrind --collect-atstart=no \
        --callgrind-out-file="$work/callgrind.out" "$BUILD_DIR/bench/host/$1" "${@:2}")
    awk -v calls="$calls" '$1 == "totals:" { print $2 / calls }' "$work/callgrind.out"
}

# As instructions_per_call, without the instructions that switch counting on and off.
net_instructions() {
    local gross
    gross=$(instructions_per_call "$@")
    figure %.1f "$gross - ${switch_cost:?call measure_switch first}"
}

measure_switch() {
    build host_benchmarks firmware_workloads
    switch_cost=$(instructions_per_call host_calls_glibc nothing "$BUILD_DIR/firmware/churn.rep" 0)
}
