# Turns the build's compile commands into ones for clang-tidy.

# A cross GCC with the options that choose its C library, or null for any other compiler.
def cross_compiler:
  (.command | split(" ")) as $words
  | if $words[0] | test("-(eabi|elf)-gcc$")
    then [$words[0], ($words[] | select(test("^--?specs=")))] | join(" ")
    else null end;

# The library's options switch code on and off, so it is checked with none and with the most.
# Any other file is checked once.
def representatives:
  sort_by([(.command | [scan(" -DZONE_")] | length), cross_compiler != null])
  | if .[0].file | test("(?<!/tests)/lib/[^/]*$") then [first, last] | unique else [last] end;

# $folders maps each cross_compiler to its C library's include folders.
def for_clang($folders):
  group_by(.file) | map(representatives[])
  | map(.command += ([$folders[cross_compiler // ""][]? | " -isystem " + .] | add // "")
        | .command |= gsub(" (--?specs=\\S+|--param[ =]\\S+|-fno-tree-\\S+|-fcallgraph-info\\S*|-mthumb-interwork)"; "")
        | .command += " -Wno-unknown-warning-option -Wno-ignored-optimization-argument -Qunused-arguments");
