-- Finds a good place for the falling piece, and gives the next key on the way there.
local pieces = require("pieces")

-- The row of the highest locked tile in each column.
local function tops(game)
  local rows = {}
  for x = 1, game.width do
    rows[x] = 1
    while (game:get(x, rows[x]) or 1) <= 0 do
      rows[x] = rows[x] + 1
    end
  end
  return rows
end

-- A place is the better the lower it is, the fewer gaps it covers, and the flatter it leaves the stack.
local function cost(before, piece)
  local after, total = { table.unpack(before) }, 0
  for _, cell in ipairs(pieces.cells(piece)) do
    after[cell.x] = math.min(after[cell.x], cell.y)
    total = total - cell.y
  end
  for x, top in ipairs(after) do
    total = total + 10 * (before[x] - top) + math.abs(top - (after[x + 1] or top))
  end
  return total
end

---@param game Game
---@return string command
---@return string why
return function(game)
  local before, piece, best, least = tops(game), game.state.piece, nil, math.huge
  local function try(there, command)
    local this = cost(before, pieces.dropped(game, there))
    if this < least then
      best, least = command, this
    end
  end
  for turns = 0, 3 do
    local turn = turns == 3 and "action back" or turns > 0 and "action turn"
    try(piece, turn or "action drop")
    for dx, way in pairs({ [-1] = "left", [1] = "right" }) do
      local moved = pieces.moved(game, piece, dx, 0)
      while moved do
        try(moved, turn or way)
        moved = pieces.moved(game, moved, dx, 0)
      end
    end
    piece = pieces.turned(game, piece, 1)
    if not piece then break end
  end
  return best, "This keeps the stack low and flat."
end
