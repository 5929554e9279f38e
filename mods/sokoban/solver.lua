-- Finds pushes that lead to a win, for hints.
--
-- A hook remembers nothing, and a new search from each position would be slow, and could send the player round in
-- circles. So we work out once, as this file loads, how to win from many positions: those near the end, and those of
-- one whole solution. From any other, a hint takes the fewest pushes to one of these.
local room = require("room")
local search = require("search")

local solver = {}

-- The work for each search, in Lua instructions. Together they must stay well below the limit for one hook.
local ENDGAME_WORK, NEAREST_WORK = 12000000, 15000000
-- A higher weight finds a solution sooner, but a longer one.
local SOLUTION_ATTEMPTS = { { weight = 3, work = 15000000 }, { weight = 30, work = 70000000 } }
local LAST_RESORT = { weight = 4, work = 20000000 }

-- Pushes of one box in a straight line.
---@class Line
---@field box Cell
---@field step Step
---@field target Cell

---@alias Plan table<Key, Line> How to go on from each position that is known to lead to a win.

-- The line that starts with a push, and takes in the line after it if that goes straight on.
---@param box Cell
---@param to Cell
---@param after Line?
---@return Line
local function join(box, to, after)
  local goes_on = after and after.box == to and after.step == to - box
  return { box = box, step = to - box, target = goes_on and after.target or to }
end

-- Adds the way from a node of a backward search to the win. No line is replaced, so the plan never has a circle.
---@param plan Plan
---@param node Node
local function add_pulls(plan, node)
  if plan[node.key] or not node.parent then return end
  add_pulls(plan, node.parent)
  plan[node.key] = join(node.to, node.from, plan[node.parent.key])
end

-- Adds the way by which a forward search has reached the plan or the win, and returns its first line.
---@param plan Plan
---@param node Node
---@return Line?
local function add_pushes(plan, node)
  while node.parent do
    plan[node.parent.key] = join(node.from, node.to, plan[node.key])
    node = node.parent
  end
  return plan[node.key]
end

-- Adds the positions that are the fewest moves from the win.
---@param plan Plan
---@return boolean is_complete Whether no other position leads to a win.
local function add_endgame(plan)
  local backward = search.backward({}, { work = ENDGAME_WORK, step_cost = 1 })
  for node in backward.visit do
    add_pulls(plan, node)
  end
  return backward.waiting == 0
end

-- Adds the way with the fewest pushes from a position to the plan.
---@param plan Plan
---@param boxes Cell[]
---@param player Cell
---@param is_complete boolean Whether the plan has every position that leads to a win.
---@return Line? first
---@return boolean? is_lost
local function add_nearest(plan, boxes, player, is_complete)
  local forward = search.forward(boxes, player, { work = NEAREST_WORK, step_cost = 0 })
  for node in forward.visit do
    if plan[node.key] or node.is_won then return add_pushes(plan, node) end
    if is_complete then return nil, true end
  end
  return nil, forward.waiting == 0
end

-- Adds some way from a position to the win. It searches from both ends until the searches meet.
---@param plan Plan
---@param boxes Cell[]
---@param player Cell
---@param attempt { weight: integer, work: integer }
---@return Line? first
---@return boolean? is_lost
local function add_solution(plan, boxes, player, attempt)
  local effort = { work = attempt.work, weight = attempt.weight, step_cost = 1 }
  local forward, backward = search.forward(boxes, player, effort), search.backward(boxes, effort)
  local node = forward.visit()
  while node do
    local pushed, pulled = forward.visited[node.key], backward.visited[node.key]
    if pushed and pulled then add_pulls(plan, pulled) end
    if pushed and (plan[node.key] or node.is_won) then return add_pushes(plan, pushed) end
    -- Most rooms are much easier in one direction, which shows in a shorter queue.
    node = (forward.waiting < backward.waiting and forward or backward).visit()
  end
  return nil, forward.waiting == 0 or backward.waiting == 0
end

---@type Plan
local PLAN = {}
local IS_COMPLETE = add_endgame(PLAN)
for _, attempt in ipairs(SOLUTION_ATTEMPTS) do
  local boxes, player = room.pieces()
  local line, is_lost = add_solution(PLAN, boxes, player, attempt)
  if line or is_lost then break end
end

-- What to push next. The game must have this room's walls, one player, and a box for each goal.
---@param game Game
---@return Line?
---@return boolean? is_lost Whether it is certain that there is no way to win.
function solver.next_line(game)
  -- A hook may not change `PLAN`, so what we add goes into a table in front of it.
  local plan, boxes, player = setmetatable({}, { __index = PLAN }), room.pieces(game)
  local line, is_lost = add_nearest(plan, boxes, player, IS_COMPLETE)
  if line or is_lost then return line, is_lost end
  -- This push keeps a win within reach, though the next hint may come from another solution.
  return add_solution(plan, boxes, player, LAST_RESORT)
end

return solver
