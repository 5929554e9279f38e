-- Reasons as a player does. Hints and no-guess deals both use it, so hints can finish any such deal:
-- knowing more cells never stops one of these rules from working.
--
-- A "view" is what the player knows. A "clue" says that so many `mines` are among these `cells`.
-- A "step" lists cells that are `safe` and cells that are `mines`, and the clues that show it.
local logic = {}

function logic.new_view(around, mine_count)
  return {
    around = around,
    mines_left = mine_count,
    number = {}, -- by cell, for the open ones
    mine = {}, -- by cell, for those that are proved to be mines
    edge = {}, -- the open cells that may still have something to tell
    effort = 0, -- how many clues have been looked at
  }
end

function logic.open(view, cell, number)
  view.number[cell] = number
  table.insert(view.edge, cell)
end

function logic.mark(view, cell)
  view.mine[cell] = true
  view.mines_left = view.mines_left - 1
end

function logic.is_unknown(view, cell)
  return not view.number[cell] and not view.mine[cell]
end

-- A clue for each number that still touches an unknown cell.
function logic.clues(view)
  local number, mine, clues, edge = view.number, view.mine, {}, {}
  for _, at in ipairs(view.edge) do
    local cells, mines = {}, number[at]
    for _, cell in ipairs(view.around[at]) do
      if mine[cell] then
        mines = mines - 1
      elseif not number[cell] then
        table.insert(cells, cell)
      end
    end
    if #cells > 0 then
      table.insert(clues, { at = at, cells = cells, mines = mines })
      table.insert(edge, at)
    end
  end
  view.effort, view.edge = view.effort + #view.edge, edge
  return clues
end

-- The number of mines on the board is a clue too, about all the unknown cells.
function logic.counter(view)
  local cells = {}
  for cell = 1, #view.around do
    if logic.is_unknown(view, cell) then table.insert(cells, cell) end
  end
  return { cells = cells, mines = view.mines_left }
end

-- For each cell, a list of the clues that are about it.
function logic.by_cell(clues)
  local about = {}
  for _, clue in ipairs(clues) do
    for _, cell in ipairs(clue.cells) do
      about[cell] = about[cell] or {}
      table.insert(about[cell], clue)
    end
  end
  return about
end

-- A clue has all its mines already, or needs every cell that it has left.
local function single_steps(clues)
  local steps = {}
  for _, clue in ipairs(clues) do
    if clue.mines == 0 then
      table.insert(steps, { clue = clue, safe = clue.cells, mines = {} })
    elseif clue.mines == #clue.cells then
      table.insert(steps, { clue = clue, safe = {}, mines = clue.cells })
    end
  end
  return steps
end

-- The cells of clue `a` that clue `b` lacks.
local function only_in(a, b)
  local shared, cells = {}, {}
  for _, cell in ipairs(b.cells) do
    shared[cell] = true
  end
  for _, cell in ipairs(a.cells) do
    if not shared[cell] then table.insert(cells, cell) end
  end
  return cells
end

-- Two clues share cells, which hold no more mines than `other` allows. If `clue` then needs all
-- of its own cells, those are mines. And `other` is full, so its own cells are safe.
local function pair_steps(view, clues)
  local about, steps = logic.by_cell(clues), {}
  for _, clue in ipairs(clues) do
    local seen = { [clue.at] = true }
    for _, cell in ipairs(clue.cells) do
      for _, other in ipairs(about[cell]) do
        if not seen[other.at] and clue.mines >= other.mines then
          seen[other.at], view.effort = true, view.effort + 1
          local mines = only_in(clue, other)
          local safe = #mines == clue.mines - other.mines and only_in(other, clue)
          if safe and #safe + #mines > 0 then
            table.insert(steps, { clue = clue, other = other, safe = safe, mines = mines })
          end
        end
      end
    end
  end
  return steps
end

-- All the steps of the easiest kind that there is now. The list is empty if these rules are stuck.
function logic.steps(view)
  local clues = logic.clues(view)
  local steps = single_steps(clues)
  if #steps == 0 then steps = pair_steps(view, clues) end
  if #steps == 0 then
    local counter = logic.counter(view)
    if #counter.cells > 0 then steps = single_steps({ counter }) end
  end
  return steps
end

return logic
