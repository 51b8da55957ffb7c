# Reads the text form of a trace with -Rn, and lists each block with its totals.

def keys_of($words): $words | map(split("=") | {(.[0]): (.[1] | tonumber)}) | add // {};

def begin($words; $region):
    keys_of($words[4:]) as $keys
    | .at[$words[1]] = (.blocks | length)
    | .blocks += [{region: $region, size: ($words[2] | tonumber), align: $keys.align,
                   name: .names["\($keys.name)"], site: .names["\($keys.site)"],
                   reads: 0, writes: 0, statements: 0, touches: 0, rate: [0, 0]}];

def charge: .reads += .rate[0] | .writes += .rate[1];

def change($words):
    ($words[2:] | map(tonumber)) as $numbers
    | if $words[0] == "access" then
          .rate = [($numbers[:3], $numbers[3:6]) | add] | .statements += 1 | .lines //= $numbers[6]
      elif $words[0] == "touch" then .touches += 1
      elif $words[0] == "resize" then .size = $numbers[0]
      elif $words[0] == "free" then charge | .rate = [0, 0] | .freed = true
      else .reach = $numbers[0] | .changed = $numbers[1] % 2 == 1 | .direct = $numbers[1] % 4 >= 2
          | .zeroed = $numbers[1] >= 4
      end;

reduce (inputs | split(" ")) as $words ({names: {}, at: {}, blocks: []};
    if $words[0] == "name" then .names[$words[1]] = ($words[2:] | join(" ") | fromjson)
    elif $words[0] == "outside" then
        begin($words; ["code", "constants", "data", "heap", "stack"][$words[3] | tonumber])
    elif $words[0] == "alloc" then begin($words; "zone")
    elif $words[0] == "frame" then .blocks[] |= charge
    elif $words[0] | IN("access", "touch", "resize", "free", "usage") then
        .blocks[.at[$words[1]]] |= change($words)
    else .
    end)
| .blocks
