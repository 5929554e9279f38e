-- Finds the next push of the solution that comes with a level. It needs no search, and may be the shortest.
local grid = require("grid")
local room = require("room")

local solution = {}

local STEPS = { l = grid.cell(-1, 0), r = grid.cell(1, 0), u = grid.cell(0, -1), d = grid.cell(0, 1) }

---@class Push
---@field box Cell
---@field step Step

-- The pushes of the level's solution. There are none if it does not solve the level.
---@return Push[]
local function read_pushes()
  local pushes, has_box, boxes, player = {}, {}, room.pieces()
  for _, box in ipairs(boxes) do
    has_box[box] = true
  end
  for letter in room.solution:lower():gmatch(".") do
    local step = STEPS[letter]
    player = player + step
    if room.is_wall(player) then return {} end
    if has_box[player] then
      if room.is_wall(player + step) or has_box[player + step] then return {} end
      has_box[player], has_box[player + step] = nil, true
      table.insert(pushes, { box = player, step = step })
    end
  end
  for _, goal in ipairs(room.goals) do
    if not has_box[goal] then return {} end
  end
  return pushes
end

local PUSHES = room.solution and read_pushes() or {}

-- The number of the last push that can be played now, with every box where the solution has it. nil if there is none.
---@param game Game
---@return integer?
local function place_in_solution(game)
  local function boxes_in(cell)
    return game:get(grid.xy(cell)) == room.BOX and 1 or 0
  end
  local reached = grid.flood({ grid.cell(game:find(room.PLAYER)) }, function(cell)
    return game:get(grid.xy(cell)) == room.FLOOR
  end)

  -- We go back from the solved room, and count the solution's boxes that stand where the game has one.
  local matches = 0
  for _, goal in ipairs(room.goals) do
    matches = matches + boxes_in(goal)
  end
  for number = #PUSHES, 1, -1 do
    local push = PUSHES[number]
    matches = matches + boxes_in(push.box) - boxes_in(push.box + push.step)
    if matches == #room.goals and reached[push.box - push.step] then return number end
  end
end

-- The box that the solution pushes next, and where it stops going straight. nil if the player has left the solution.
---@param game Game
---@return Cell? box
---@return Cell? target
function solution.next_line(game)
  local first = #PUSHES > 0 and place_in_solution(game)
  if not first then return nil end
  local box, step = PUSHES[first].box, PUSHES[first].step
  local target = box
  for number = first, #PUSHES do
    if PUSHES[number].box ~= target or PUSHES[number].step ~= step then break end
    target = target + step
  end
  return box, target
end

return solution
