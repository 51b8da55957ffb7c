-- A gateway: it keeps the pages that it serves, and finds routes through a mesh of radios.
local PAGES, RADIOS, LINKS, ROUNDS = 25, 350, 4, 400

local seed = 11
local function random(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 65536 % limit + 1
end

local pages = {}
for number = 1, PAGES do
  pages[number] = ("<p>Reading %d</p>"):format(number):rep(100 + random(900))
end

local radios = {}
for number = 1, RADIOS do radios[number] = { hops = RADIOS, links = {} } end
for _, radio in ipairs(radios) do
  for link = 1, LINKS do radio.links[link] = radios[random(RADIOS)] end
end

local total = 0
for round = 1, ROUNDS do
  radios[random(RADIOS)].hops = 0
  for _, radio in ipairs(radios) do
    local best = radio.hops + 1
    for _, other in ipairs(radio.links) do best = math.min(best, other.hops + 1) end
    radio.hops = best
  end
  total = total + radios[1].hops + #pages[round % PAGES + 1]
end
print(total)
