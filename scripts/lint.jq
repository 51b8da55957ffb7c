# Picks clang-tidy's compile commands from those of the build.

# Options switch the library's code on and off, so it is checked with the fewest and with the
# most. Any other file is checked once, with the most.
def representatives:
  sort_by([.command | scan(" -DZONE_| --target=")] | length)
  | if .[0].file | startswith($library) then [first, last] | unique[] else last end;

def without_gcc_options:
  gsub(" (--param[ =]\\S+|-fno-tree-\\S+|-fcallgraph-info\\S*)"; "")
  + " -Wno-unknown-warning-option -Wno-ignored-optimization-argument -Qunused-arguments";

add | group_by(.file) | map(representatives | .command |= without_gcc_options)
