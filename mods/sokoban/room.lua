-- What never changes during a game needs no place in `game.state`. We work it out once, here.
local grid = require("grid")

---@class Room: Level
local room = require("collection").level(options.level)

room.OUTSIDE, room.WALL, room.FLOOR, room.PLAYER, room.BOX = -2, -1, 0, 1, 2
local TILES = { ["#"] = room.WALL, ["@"] = room.PLAYER, ["+"] = room.PLAYER, ["$"] = room.BOX, ["*"] = room.BOX }

---@type table<Cell, integer> The tiles that the level starts with.
room.tiles = {}
---@type Cell[]
room.goals = {}
---@type table<Cell, boolean>
room.is_goal = {}

local rows, start = room.rows or {}, {}
room.height = #rows
for y, row in ipairs(rows) do
  for x = 1, room.width do
    -- A short row ends in floor.
    local cell, sign = grid.cell(x, y), row:sub(x, x)
    room.tiles[cell] = TILES[sign] or room.FLOOR
    if room.tiles[cell] == room.PLAYER then table.insert(start, cell) end
    if sign == "." or sign == "*" or sign == "+" then
      table.insert(room.goals, cell)
      room.is_goal[cell] = true
    end
  end
end

-- All around the picture is wall too.
---@param cell Cell
---@return boolean
function room.is_wall(cell)
  return (room.tiles[cell] or room.WALL) == room.WALL
end

local inside = grid.flood(start, function(cell)
  return not room.is_wall(cell)
end)

-- Whether the player can walk up to the edge of the board, with no bricks to show that it is a wall.
room.is_open = false
for y = 1, room.height do
  for x = 1, room.width do
    local cell = grid.cell(x, y)
    if inside[cell] then
      room.is_open = room.is_open or x == 1 or y == 1 or x == room.width or y == room.height
    elseif room.tiles[cell] == room.FLOOR and not room.is_goal[cell] then
      room.tiles[cell] = room.OUTSIDE
    end
  end
end

-- How many pushes take a lone box from each cell to the nearest goal. A dead square, which leads to none, has nil.
-- We pull a box away from the goals in every way there is. A pull needs two free cells in a row.
room.pushes = grid.flood(room.goals, function(cell, step)
  return not room.is_wall(cell) and not room.is_wall(cell + step)
end)

-- Where the boxes and the player stand: in the game, or without one, at the start of the level.
---@param game Game?
---@return Cell[] boxes
---@return Cell? player
function room.pieces(game)
  local boxes, player = {}, nil
  for y = 1, room.height do
    for x = 1, room.width do
      local cell = grid.cell(x, y)
      local tile = game and game:get(x, y) or room.tiles[cell]
      if tile == room.BOX then table.insert(boxes, cell) end
      if tile == room.PLAYER then player = cell end
    end
  end
  return boxes, player
end

-- Whether the game is played within this level's walls. With `--board`, it may be anywhere.
---@param game Game
---@return boolean
function room.holds(game)
  if game.width ~= room.width or game.height ~= room.height then return false end
  for x, y, tile in game:cells() do
    if (tile == room.WALL) ~= room.is_wall(grid.cell(x, y)) then return false end
  end
  return true
end

-- Whether the board is just as this level starts.
---@param game Game
---@return boolean
function room.is_at_start(game)
  for x, y, tile in game:cells() do
    if tile ~= room.tiles[grid.cell(x, y)] then return false end
  end
  return room.holds(game)
end

return room
