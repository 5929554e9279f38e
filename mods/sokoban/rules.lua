local collection = require("collection")
local deadlock = require("deadlock")
local grid = require("grid")
local room = require("room")
local route = require("route")
local solution = require("solution")

local rules = {}

local FLOOR, PLAYER, BOX = room.FLOOR, room.PLAYER, room.BOX
local MOST_STEPS = 10000 -- tilemod allows that many frames in one input.

---@return string[] names
function rules.levels()
  return collection.names()
end

---@param game Game
function rules.setup(game)
  if room.refusal then error(room.refusal, 0) end
  game:resize(room.width, room.height)
  for x, y in game:cells() do
    game:set(x, y, room.tiles[grid.cell(x, y)])
  end
  game.state.pushes = 0
end

---@param game Game
function rules.win(game)
  for _, goal in ipairs(room.goals) do
    if game:get(grid.xy(goal)) ~= BOX then return false end
  end
  return true
end

-- `game:move` makes a tile glide, where `game:set` would make it pop up.
---@param game Game
---@param dx integer
---@param dy integer
---@return boolean? is_push
local function take_step(game, dx, dy)
  local x, y = game:find(PLAYER)
  if not x then return end
  local to_x, to_y = x + dx, y + dy
  local is_push = game:get(to_x, to_y) == BOX and game:get(to_x + dx, to_y + dy) == FLOOR
  if is_push then
    game:move(to_x, to_y, to_x + dx, to_y + dy)
    game:add_to("pushes", 1)
  end
  if game:get(to_x, to_y) == FLOOR then game:move(x, y, to_x, to_y) end
  return is_push
end

rules.move = take_step

-- Plays several steps as one turn. Each is a frame of the animation, and counts as a move.
---@param game Game
---@param steps Step[]
local function follow(game, steps)
  for index, step in ipairs(steps) do
    if index > 1 then
      game:frame()
      game:add_to("moves", 1) -- tilemod counts the first step itself.
    end
    local is_push = take_step(game, grid.direction(step))
    -- The same steps by the arrows would end the game here.
    if is_push and rules.win(game) then return end
  end
end

-- A click next to the player is a step or a push. One further off is a walk, which pushes nothing.
---@param game Game
---@param to_x integer
---@param to_y integer
---@param button string
function rules.click(game, to_x, to_y, button)
  local x, y = game:find(PLAYER)
  if not x or button ~= "left" then return end
  if math.abs(to_x - x) + math.abs(to_y - y) == 1 then return take_step(game, to_x - x, to_y - y) end
  if game:get(to_x, to_y) == BOX then return game:say("Drag a box to where it should go.") end
  if game:get(to_x, to_y) ~= FLOOR then return end

  local steps = grid.walk(grid.cell(x, y), grid.cell(to_x, to_y), function(cell)
    local tile = game:get(grid.xy(cell))
    return tile == FLOOR or tile == PLAYER
  end)
  if not steps then return game:say("There is no free way there.") end
  follow(game, steps)
end

-- What a drag of the box in x, y asks for. It is nil if something is in the way at to_x, to_y.
---@param game Game
---@return Task?
local function task_of(game, x, y, to_x, to_y)
  local task = { is_free = {}, box = grid.cell(x, y), target = grid.cell(to_x, to_y) }
  for at_x, at_y, tile in game:cells() do
    local cell = grid.cell(at_x, at_y)
    task.is_free[cell] = tile == FLOOR or tile == PLAYER or cell == task.box
    if tile == PLAYER then task.player = cell end
  end
  return task.player and task.is_free[task.target] and task or nil
end

-- The button does not matter, because a finger that rests on a box before it moves makes a right drag.
---@param game Game
---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
function rules.drag(game, x, y, to_x, to_y)
  if game:get(x, y) ~= BOX then return end
  local task = task_of(game, x, y, to_x, to_y)
  if not task then return game:say("Drop the box on free floor.") end
  local steps, why_not = route.steps(task, MOST_STEPS)
  if not steps then return game:say(why_not) end
  follow(game, steps)
end

---@param game Game
---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
---@return string?
function rules.drag_label(game, x, y, to_x, to_y)
  if game:get(x, y) ~= BOX then return nil end
  local task = task_of(game, x, y, to_x, to_y)
  local pushes = task and route.pushes(task)
  if not pushes then return "no way" end
  return pushes == 1 and "1 push" or pushes .. " pushes"
end

-- A click or a drag does nothing that steps cannot, so the bot need not try any.
---@return string[] commands
function rules.inputs()
  return { "left", "right", "up", "down" }
end

-- Returning nothing leaves the hint to tilemod's search.
---@param game Game
---@return string? command
---@return string? why
---@return { x: integer, y: integer }[]? cells
function rules.hint(game)
  local boxes = deadlock.boxes(game)
  if #boxes > 0 then
    return "none", ("The lit %s can never reach a goal. Undo."):format(#boxes == 1 and "box" or "boxes"), boxes
  end
  if not room.holds(game) or game:count(PLAYER) ~= 1 or game:count(BOX) ~= #room.goals then return end
  local box, target = solution.next_line(game)
  if not box then
    -- The solver searches while it loads, so we load it only when it is needed.
    local line, is_lost = require("solver").next_line(game)
    if is_lost then return "none", "There is no way to win from here. Undo." end
    if not line then return end
    box, target = line.box, line.target
  end
  local x, y = grid.xy(box)
  return ("drag %d %d %d %d"):format(x, y, grid.xy(target)), "A solution goes on with this box.", { { x = x, y = y } }
end

-- For the search: the fewer pushes the boxes are from goals, the better. A box on a dead square is hopeless.
---@param game Game
---@return number
function rules.evaluate(game)
  local pushes = 0
  for x, y, tile in game:cells() do
    if tile == BOX then pushes = pushes + (room.pushes[grid.cell(x, y)] or 1000) end
  end
  return -pushes
end

-- Goals are not tiles: they are part of the floor, and stay put under whatever stands on them.
---@param x integer
---@param y integer
---@param game Game
---@return Look
function rules.floor(x, y, game)
  local cell = grid.cell(x, y)
  local look = room.is_goal[cell] and { art = "goal", label = "()", fg = "#1c7a3a", name = "goal" } or {}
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
local STUCK_BOX = { label = "><", bg = "#e0564a", art = "box-stuck", name = "stuck box" }
local DEAD_SQUARE = { label = "x", fg = "#9c917c", bg = "#cfc5ae", name = "dead square" }

---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look?
function rules.look(tile, x, y, game)
  local cell = grid.cell(x, y)
  if room.is_goal[cell] then return ON_GOAL[tile] end
  if game.width ~= room.width or game.height ~= room.height then return nil end
  if tile == BOX and options.warnings and deadlock.is_stuck(game, cell) then return STUCK_BOX end
  if tile == FLOOR and options.dead_squares and not room.pushes[cell] then return DEAD_SQUARE end
end

---@param game Game
---@return string?
function rules.status(game)
  if not room.holds(game) then return nil end
  if options.warnings and #deadlock.boxes(game) > 0 then return "A box is stuck. Undo, or start again." end
  -- Many files give a level no other title than its number.
  local is_titled = room.title and not room.title:gsub("^[Ll]evel *", ""):find("^0*" .. options.level .. "%.?$")
  return ("Level %d of %d%s"):format(options.level, collection.count, is_titled and ": " .. room.title or "")
end

---@param game Game
function rules.figures(game)
  return { "moves", { name = "Pushes", value = game.state.pushes }, "par", "best" }
end

---@param game Game
---@return integer?
function rules.par(game)
  return room.is_at_start(game) and room.par or nil
end

---@param game Game
function rules.summary(game)
  return { { name = "Pushes", value = game.state.pushes } }
end

return rules
