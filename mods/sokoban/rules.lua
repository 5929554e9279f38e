local levels = require("levels")
local room = require("room")

local rules = {}

local WALL, FLOOR, PLAYER, BOX = -1, 0, 1, 2
local TILES = { ["#"] = WALL, ["@"] = PLAYER, ["+"] = PLAYER, ["$"] = BOX, ["*"] = BOX }

local function boxes_left(game)
  local left = 0
  for _, goal in ipairs(room.goals) do
    if game:get(goal.x, goal.y) ~= BOX then left = left + 1 end
  end
  return left
end

---@param game Game
function rules.setup(game)
  game:resize(room.width, room.height)
  for x, y in game:cells() do game:set(x, y, TILES[room.at(x, y)] or FLOOR) end
end

-- `game:move` makes a tile glide, where `game:set` would make it pop up.
---@param game Game
---@param dx integer
---@param dy integer
function rules.move(game, dx, dy)
  local x, y = game:find(PLAYER)
  if not x then return end
  local to_x, to_y = x + dx, y + dy
  if game:get(to_x, to_y) == BOX and game:get(to_x + dx, to_y + dy) == FLOOR then
    game:move(to_x, to_y, to_x + dx, to_y + dy)
  end
  if game:get(to_x, to_y) == FLOOR then game:move(x, y, to_x, to_y) end
end

---@param game Game
function rules.win(game)
  return boxes_left(game) == 0
end

-- Goals are not tiles: they are painted under whatever stands on them.
local ON_GOAL = {
  [FLOOR] = { label = "x", fg = "#14532d", bg = "#b5dcb0" },
  [PLAYER] = { label = "@x" },
  [BOX] = { label = "OK", bg = "#3fa65b" },
}

---@param tile integer
---@param x integer
---@param y integer
---@return Look?
function rules.look(tile, x, y)
  if room.at(x, y):find("[.*+]") then return ON_GOAL[tile] end
end

---@param game Game
---@return string
function rules.status(game)
  for x, y, tile in game:cells() do
    if tile == BOX and not room.pushes(x, y) then return "A box is stuck. Undo, or start again." end
  end
  local level, text = levels[options.level], "Level %d of %d: %s. Par %d. Boxes left: %d"
  return text:format(options.level, #levels, level.name, level.par, boxes_left(game))
end

-- For hints: the fewer pushes the boxes are from goals, the better. A stuck box is hopeless.
---@param game Game
---@return number
function rules.evaluate(game)
  local pushes = 0
  for x, y, tile in game:cells() do
    if tile == BOX then pushes = pushes + (room.pushes(x, y) or 1000) end
  end
  return -pushes
end

return rules
