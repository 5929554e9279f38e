-- Finds boxes that can never reach a goal: those on dead squares, and those that block each other for good.
local grid = require("grid")
local room = require("room")

local deadlock = {}

local AXES = { grid.cell(1, 0), grid.cell(0, 1) }
-- Boxes further along a chain are taken to be free, which keeps a crowded room quick.
local LONGEST_CHAIN = 6

-- Whether the box in `cell` can never be pushed, except onto a dead square.
---@param has_box fun(cell: Cell): boolean?
---@param cell Cell
---@param waiting table<Cell, boolean> The boxes that cannot move before this one does.
---@param length integer How many boxes the chain has, with this one.
---@return boolean
local function is_frozen(has_box, cell, waiting, length)
  local function stays(near)
    if waiting[near] then return true end
    return length < LONGEST_CHAIN and has_box(near) and is_frozen(has_box, near, waiting, length + 1)
  end
  local function is_blocked(step)
    local before, after = cell - step, cell + step
    if room.is_wall(before) or room.is_wall(after) then return true end
    return not (room.pushes[before] or room.pushes[after]) or stays(before) or stays(after)
  end

  waiting[cell] = true
  local is_blocked_both_ways = is_blocked(AXES[1]) and is_blocked(AXES[2])
  waiting[cell] = nil
  return is_blocked_both_ways
end

-- Whether the box in `cell` can never reach a goal.
---@param game Game
---@param cell Cell
---@return boolean
function deadlock.is_stuck(game, cell)
  local function has_box(near)
    return game:get(grid.xy(near)) == room.BOX
  end
  return not room.is_goal[cell] and is_frozen(has_box, cell, {}, 1)
end

-- Whether the box that has just been pushed to `cell` is stuck, or stays on a goal where it leaves a neighbour stuck.
---@param has_box fun(cell: Cell): boolean?
---@param cell Cell
---@return boolean
function deadlock.follows_push(has_box, cell)
  if not is_frozen(has_box, cell, {}, 1) then return false end
  for _, step in ipairs(grid.STEPS) do
    local near = cell + step
    if has_box(near) and not room.is_goal[near] and is_frozen(has_box, near, {}, 1) then return true end
  end
  return not room.is_goal[cell]
end

-- The boxes that can never reach a goal.
---@param game Game
---@return { x: integer, y: integer }[]
function deadlock.boxes(game)
  local boxes = {}
  for x, y, tile in game:cells() do
    if tile == room.BOX and deadlock.is_stuck(game, grid.cell(x, y)) then table.insert(boxes, { x = x, y = y }) end
  end
  return #boxes > 0 and room.holds(game) and boxes or {}
end

return deadlock
