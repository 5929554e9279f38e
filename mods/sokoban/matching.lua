-- Estimates how far the boxes are from their targets. Each box is matched with a target of its own: the one with the
-- same index. Swaps keep that matching good, for far less work than the best one would take.
local grid = require("grid")

local matching = {}

-- A box costs this many pushes more until it is on its target, so that a search finishes one before it starts the next.
local UNFINISHED = 2
-- A target that a box cannot reach costs this many pushes. That proves no deadlock, since another matching may work.
local UNREACHABLE = 50

---@alias Costs table<Cell, integer>[] For each target, what its box costs in each cell.

---@param floor Floor
---@param targets Cell[]
---@param is_backward boolean Whether the boxes are pulled.
---@param weight integer The cost of one push.
---@return Costs
function matching.costs(floor, targets, is_backward, weight)
  local costs, is_floor = {}, floor.has
  for index, target in ipairs(targets) do
    local pushes = grid.flood({ target }, function(cell, step)
      return is_floor[cell] and is_floor[is_backward and cell - 2 * step or cell + step]
    end)
    costs[index] = {}
    for _, cell in ipairs(floor.cells) do
      costs[index][cell] = cell == target and 0 or weight * ((pushes[cell] or UNREACHABLE) + UNFINISHED)
    end
  end
  return costs
end

-- Swaps the box at `index` with the one that saves the most, and goes on with both until no swap saves anything.
---@param costs Costs
---@param boxes Cell[]
---@param index integer
function matching.improve(costs, boxes, index)
  local own_costs, own_box, most, best = costs[index], boxes[index], 0, nil
  for other = 1, #boxes do
    local other_costs, other_box = costs[other], boxes[other]
    local saving = own_costs[own_box] + other_costs[other_box] - own_costs[other_box] - other_costs[own_box]
    if saving > most then
      most, best = saving, other
    end
  end
  if not best then return end
  boxes[index], boxes[best] = boxes[best], own_box
  matching.improve(costs, boxes, index)
  matching.improve(costs, boxes, best)
end

---@param costs Costs
---@param boxes Cell[]
---@return integer
function matching.total(costs, boxes)
  local total = 0
  for index = 1, #boxes do
    total = total + costs[index][boxes[index]]
  end
  return total
end

return matching
