local collection = require("collection")
local flood = require("flood")
local room = require("room")

local rules = {}

local OUTSIDE, WALL, FLOOR, PLAYER, BOX = -2, -1, 0, 1, 2
local TILES = { ["#"] = WALL, ["@"] = PLAYER, ["+"] = PLAYER, ["$"] = BOX, ["*"] = BOX }

local function boxes_left(game)
  local left = 0
  for _, goal in ipairs(room.goals) do
    if game:get(goal.x, goal.y) ~= BOX then left = left + 1 end
  end
  return left
end

local function is_solid(game, x, y)
  local tile = game:get(x, y)
  return tile ~= FLOOR and tile ~= PLAYER
end

-- In a square of four boxes and walls, no box can ever be pushed.
local function is_jammed(game, x, y)
  for dx = -1, 1, 2 do
    for dy = -1, 1, 2 do
      if is_solid(game, x + dx, y) and is_solid(game, x, y + dy) and is_solid(game, x + dx, y + dy) then return true end
    end
  end
end

-- The x, y of a box that can never reach a goal, or nil.
local function stuck_box(game)
  for x, y, tile in game:cells() do
    if tile == BOX and not room.is_goal(x, y) and (not room.pushes(x, y) or is_jammed(game, x, y)) then return x, y end
  end
end

---@return string[] names
function rules.levels()
  -- With one name, even a file without levels gets as far as `setup`, which says what is wrong.
  return collection.count > 0 and collection.names() or { "No level in this file" }
end

---@param game Game
function rules.setup(game)
  if room.refusal then error(room.refusal, 0) end
  game:resize(room.width, room.height)
  for x, y in game:cells() do
    game:set(x, y, room.is_outside(x, y) and OUTSIDE or TILES[room.at(x, y)] or FLOOR)
  end
  game.state.pushes = 0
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
    game:add_to("pushes", 1)
  end
  if game:get(to_x, to_y) == FLOOR then game:move(x, y, to_x, to_y) end
end

-- A click next to the player is a step or a push. One further off is a walk, which pushes nothing.
---@param game Game
---@param to_x integer
---@param to_y integer
---@param button string
function rules.click(game, to_x, to_y, button)
  local x, y = game:find(PLAYER)
  if not x or button ~= "left" then return end
  if math.abs(to_x - x) + math.abs(to_y - y) == 1 then return rules.move(game, to_x - x, to_y - y) end
  if game:get(to_x, to_y) ~= FLOOR then return end

  -- The flood starts where the walk ends, so the player follows its steps backwards.
  local way = flood({ { x = to_x, y = to_y } }, function(at_x, at_y)
    return not is_solid(game, at_x, at_y)
  end)
  if not way(x, y) then return game:say("There is no free way there.") end
  for step = 1, way(x, y) do
    if step > 1 then
      game:frame()
      game:add_to("moves", 1) -- tilemod counts the first step itself.
    end
    local _, dx, dy = way(x, y)
    game:move(x, y, x - dx, y - dy)
    x, y = x - dx, y - dy
  end
end

-- A click does nothing that steps cannot, so the bot need not try any.
---@return string[] commands
function rules.inputs()
  return { "left", "right", "up", "down" }
end

---@param game Game
function rules.win(game)
  return boxes_left(game) == 0
end

-- Goals are not tiles: they are part of the floor, and stay put under whatever stands on them.
---@param x integer
---@param y integer
---@param game Game
---@return Look
function rules.floor(x, y, game)
  local look = room.is_goal(x, y) and { art = "goal", label = "()", fg = "#1c7a3a", name = "goal" } or {}
  look.bg = (x + y) % 2 == 0 and "#ebe3d0" or "#e3dac4"
  if room.is_open then
    look.border = (x == 1 and "left " or "")
      .. (x == game.width and "right " or "")
      .. (y == 1 and "up " or "")
      .. (y == game.height and "down" or "")
  end
  return look
end

local ON_GOAL = {
  [PLAYER] = { label = "@)", art = "player-on-goal", name = "you" },
  [BOX] = { label = "OK", bg = "#3fa65b", art = "box-on-goal", name = "box" },
}

---@param tile integer
---@param x integer
---@param y integer
---@return Look?
function rules.look(tile, x, y)
  if room.is_goal(x, y) then return ON_GOAL[tile] end
end

local function verdict(moves)
  if not room.par then return "Solved!" end
  if moves == room.par then return "You matched par!" end
  if moves < room.par then return ("You beat par by %d!"):format(room.par - moves) end
  return ("Solved, %d over par."):format(moves - room.par)
end

---@param game Game
---@return string
function rules.status(game)
  local left, pushes = boxes_left(game), "Pushes: " .. game.state.pushes
  if left > 0 and stuck_box(game) then return "A box is stuck. Undo, or start again. " .. pushes end
  -- Many files give a level no other title than its number.
  local is_titled = room.title and not room.title:gsub("^[Ll]evel *", ""):find("^0*" .. options.level .. "%.?$")
  local title = is_titled and ": " .. room.title or ""
  local level = ("Level %d of %d%s"):format(options.level, collection.count, title):gsub("[^.!?]$", "%0.")
  local par = room.par and (" Par %d."):format(room.par) or ""
  local progress = left > 0 and ("Boxes left: %d."):format(left) or verdict(game.moves)
  return ("%s%s %s %s"):format(level, par, progress, pushes)
end

-- Returning nothing leaves the hint to tilemod's search.
---@param game Game
---@return string? command
---@return string? why
function rules.hint(game)
  local x, y = stuck_box(game)
  if x then return "none", ("The box in column %d, row %d can never reach a goal. Undo."):format(x, y) end
end

-- For the search: the fewer pushes the boxes are from goals, the better. A stuck box is hopeless.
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
