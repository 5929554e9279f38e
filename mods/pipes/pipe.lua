-- A pipe is the sum of the sides that it leads to: 1 + 4 leads up and down. So each side is one bit,
-- and `tile & side.bit ~= 0` asks whether a pipe leads there.
local pipe = {}

pipe.SIDES = {
  { name = "up", bit = 1, back = 4, dx = 0, dy = -1 },
  { name = "right", bit = 2, back = 8, dx = 1, dy = 0 },
  { name = "down", bit = 4, back = 1, dx = 0, dy = 1 },
  { name = "left", bit = 8, back = 2, dx = -1, dy = 0 },
}

-- So many quarter turns clockwise. Each doubles the bits, and the one that passes 8 comes round to 1.
function pipe.turn(tile, times)
  return (tile << times | tile >> (4 - times)) & 15
end

function pipe.sides(tile)
  local names = {}
  for _, side in ipairs(pipe.SIDES) do
    if tile & side.bit ~= 0 then table.insert(names, side.name) end
  end
  return names
end

function pipe.is_end(tile)
  return tile == 1 or tile == 2 or tile == 4 or tile == 8
end

return pipe
