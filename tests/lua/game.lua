-- A game's logic: creatures walk on a map of tiles, and sometimes speak.
local SIDE, CREATURES, TURNS = 64, 40, 400

local seed = 7
local function random(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 65536 % limit + 1
end

local map = {}
for y = 1, SIDE do
  local row = {}
  for x = 1, SIDE do row[x] = random(8) == 1 and "wall" or "floor" end
  map[y] = row
end

local sayings = {}
for number = 1, 800 do
  sayings[number] = ("Traveller, the road to the %d. tower is long. "):format(number):rep(2)
end

local items = {}
for number = 1, 600 do
  items[number] = { name = "item " .. number, price = random(500), weight = random(20) }
end

local function add(a, b) return { x = a.x + b.x, y = a.y + b.y } end
local ways = { { x = 1, y = 0 }, { x = 0, y = 1 }, { x = -1, y = 0 }, { x = 0, y = -1 } }

local creatures = {}
for number = 1, CREATURES do
  creatures[number] = { place = { x = random(SIDE), y = random(SIDE) }, way = random(4), gold = 0 }
end

local spoken = 0
for turn = 1, TURNS do
  for _, creature in ipairs(creatures) do
    local next_place = add(creature.place, ways[creature.way])
    local row = map[next_place.y]
    if row and row[next_place.x] == "floor" then
      creature.place = next_place
    else
      creature.way = random(4)
    end
    if random(100) == 1 then
      creature.gold = creature.gold + items[random(#items)].price
      spoken = spoken + #(sayings[random(#sayings)] .. turn)
    end
  end
end
print(spoken)
