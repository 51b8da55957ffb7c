# Merges llvm-cov's exports by source position. A branch is [line, column, end line, end column,
# times true, times false, ...]; one inside a macro counts at each place that expands it.
[ .[].data[].files[]
  | (.filename | ltrimstr($root)) as $file
  | select($file | startswith("lib/") or startswith("include/zonekit/dropin/"))
  | ((.branches[] | {at: .[0:4], counts: .[4:6]}),
     (.expansions[] | .source_region[0:2] as $use | .branches[] | {at: ($use + .[0:4]), counts: .[4:6]}))
  | {file: $file, at, outcome: "true", count: .counts[0]},
    {file: $file, at, outcome: "false", count: .counts[1]}
]
| group_by([.file, .at, .outcome])
| length as $all
| map(select(all(.count == 0)) | first) as $missed
| (($all - ($missed | length)) * 100 / $all) as $percent
| ($missed[] | "\(.file):\(.at[0]):\(.at[1]): never \(.outcome)"),
  "branch coverage of lib/: \($percent * 10 | floor | . / 10)% of \($all) outcomes",
  if $percent < $least then "that is below \($least)%\n" | halt_error(1) else empty end
