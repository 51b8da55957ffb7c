-- A display's loop: sprites are loaded once and seldom read, and sparks move in every frame.
local SPRITES, SPARKS, FRAMES = 60, 500, 1000

local sprites = {}
for number = 1, SPRITES do
  sprites[number] = string.char(64 + number % 26):rep(4000 + number * 37)
end

local sparks = {}
for number = 1, SPARKS do
  sparks[number] = { x = number, y = number * 2, across = number % 7, down = number % 5 }
end

local sum = 0
for frame = 1, FRAMES do
  for _, spark in ipairs(sparks) do
    spark.x = (spark.x + spark.across) % 320
    spark.y = (spark.y + spark.down) % 200
  end
  sum = sum + sprites[frame % SPRITES + 1]:byte(frame) + sparks[frame % SPARKS + 1].x
end
print(sum)
