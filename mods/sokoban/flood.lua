local STEPS = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }

local function key(x, y)
  return y * 100 + x
end

-- Spreads out from the cells in `starts`, to wherever `can_enter(x, y, dx, dy)` allows.
-- Returns a function of x, y. It gives the fewest steps from a start to there, or nil if there is no way,
-- and then the dx, dy of the last of those steps.
return function(starts, can_enter)
  local reached, queue = {}, {}
  local function reach(cell)
    reached[key(cell.x, cell.y)] = cell
    table.insert(queue, cell)
  end

  for _, start in ipairs(starts) do
    reach({ x = start.x, y = start.y, steps = 0 })
  end
  for _, cell in ipairs(queue) do
    for _, step in ipairs(STEPS) do
      local dx, dy = step[1], step[2]
      local x, y = cell.x + dx, cell.y + dy
      if not reached[key(x, y)] and can_enter(x, y, dx, dy) then
        reach({ x = x, y = y, steps = cell.steps + 1, dx = dx, dy = dy })
      end
    end
  end

  return function(x, y)
    local cell = reached[key(x, y)]
    if cell then return cell.steps, cell.dx, cell.dy end
  end
end
