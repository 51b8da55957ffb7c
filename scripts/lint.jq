# Picks clang-tidy's compile commands from those of the build.

# Options switch the library's code on and off, so it is checked with the fewest and with the
# most, and once more with ZONE_NO_CACHE, which would hide most of it from the other two. Any other
# file is checked once, with the most.
def lacks_cache: .command | contains(" -DZONE_NO_CACHE");

def representatives:
  sort_by([.command | scan(" -DZONE_| --target=")] | length)
  | group_by(lacks_cache)
  | if .[0][0].file | startswith($library)
    then [.[0][0], .[][-1]] | unique[]
    else .[0][-1] end;

def without_gcc_options:
  gsub(" (--param[ =]\\S+|-fno-tree-\\S+|-fcallgraph-info\\S*)"; "")
  + " -Wno-unknown-warning-option -Wno-ignored-optimization-argument -Qunused-arguments";

add | group_by(.file) | map(representatives | .command |= without_gcc_options)
