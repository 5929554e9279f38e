-- Lays the mines. For a no-guess board it plays the game itself, and moves mines until it can finish.
local field = require("field")
local logic = require("logic")

-- When to give up on a board that is too crowded, well before the host would stop us.
local MOST_TRIES, MOST_EFFORT = 400, 300000
-- A few boards cannot be mended where logic gets stuck, so now and then any mine may move.
local TRIES_FOR_ONE_BOARD = 20

-- Plays from the start cell for as long as logic can, and returns what is known by then.
local function play(around, mines, start, most_effort)
  local view, is_mine = logic.new_view(around, #mines), {}
  for _, cell in ipairs(mines) do
    is_mine[cell] = true
  end

  local function open(cell)
    local number = 0
    for _, neighbour in ipairs(around[cell]) do
      if is_mine[neighbour] then number = number + 1 end
    end
    logic.open(view, cell, number)
  end

  open(start)
  repeat
    local steps = logic.steps(view)
    for _, step in ipairs(steps) do
      for _, cell in ipairs(step.safe) do
        if not view.number[cell] then open(cell) end
      end
      for _, cell in ipairs(step.mines) do
        if not view.mine[cell] then logic.mark(view, cell) end
      end
    end
  until #steps == 0 or view.effort > most_effort
  return view
end

local function touches_known(view, cell)
  for _, neighbour in ipairs(view.around[cell]) do
    if not logic.is_unknown(view, neighbour) then return true end
  end
  return false
end

-- Moves about half of the mines where logic got stuck, or of them all, each to a random free cell.
local function stir(view, mines, free, everywhere)
  for i, cell in ipairs(mines) do
    if (everywhere or not view.mine[cell] and touches_known(view, cell)) and math.random(2) == 1 then
      local j = math.random(#free)
      mines[i], free[j] = free[j], cell
    end
  end
end

-- Returns whether it succeeded.
local function remove_guesses(game, mines, free, start)
  local around, effort_left = field.neighbours(game), MOST_EFFORT
  for try = 1, MOST_TRIES do
    local view = play(around, mines, start, effort_left)
    if #logic.counter(view).cells == 0 then return true end
    effort_left = effort_left - view.effort - #around - #mines -- A try also walks all cells and mines.
    if effort_left <= 0 or #free == 0 then break end
    stir(view, mines, free, try % TRIES_FOR_ONE_BOARD == 0)
  end
  return false
end

-- No mine goes on or next to the start, so it always opens an area.
---@param game Game
---@return integer[] mines  their cells
---@return boolean failed  whether a no-guess board was asked for in vain
local function deal(game, start_x, start_y)
  local free, mines = {}, {}
  for x, y, tile in game:cells() do
    local far = math.abs(x - start_x) > 1 or math.abs(y - start_y) > 1
    if far and tile < 0 then table.insert(free, field.cell(game, x, y)) end
  end
  for _ = 1, math.min(field.mine_count(game), #free) do
    table.insert(mines, table.remove(free, math.random(#free)))
  end
  return mines, options.no_guess and not remove_guesses(game, mines, free, field.cell(game, start_x, start_y))
end

return deal
