# Reads GCC's -fcallgraph-info=su files and prints the deepest stack, in bytes, under each
# function named in `roots`. Fails on recursion and on a frame of unbounded size. Calls through
# pointers, which are the port's callbacks, and calls out of the library count as nothing.
BEGIN { FS = "\"" }

/^node:/ && match($4, /[0-9]+ bytes/) {
    frame[$2] = substr($4, RSTART, RLENGTH) + 0
    if ($4 ~ /\(dynamic\)/) stop("unbounded frame in " $2)
}

/^edge:/ { callee[$2, ++calls[$2]] = $4 }

function stop(message) {
    print "stack: " message > "/dev/stderr"
    failed = 1
    exit 1
}

function depth(name,    i, below, deepest) {
    if (name in known) return known[name]
    if (entered[name]++) stop("recursion through " name)
    for (i = 1; i <= calls[name]; i++) {
        below = depth(callee[name, i])
        if (below > deepest) deepest = below
    }
    return known[name] = frame[name] + deepest
}

END {
    if (failed) exit 1
    count = split(roots, root, " ")
    for (r = 1; r <= count; r++) if (!(root[r] in frame)) stop("no function " root[r])
    for (name in frame) defined[name] = 1
    for (name in defined) depth(name)
    for (r = 1; r <= count; r++) print root[r], known[root[r]]
}
