-- The last resort of a hint: suppose that a cell is a mine, and try every way to place the others.
-- If none fits the numbers, the cell is safe. If each cell can be a mine, the player must guess.
local logic = require("logic")

local MOST_EFFORT = 400000

-- The cells next to numbers, spreading out from `first`, so that a wrong choice soon shows.
local function in_order(first, clues, about)
  local order, listed = {}, {}
  local function add(cell)
    if not listed[cell] then table.insert(order, cell) end
    listed[cell] = true
  end

  local done = 0
  local function spread(from)
    add(from)
    while done < #order do
      done = done + 1
      for _, clue in ipairs(about[order[done]] or {}) do
        for _, cell in ipairs(clue.cells) do
          add(cell)
        end
      end
    end
  end

  spread(first)
  for _, clue in ipairs(clues) do
    spread(clue.cells[1])
  end
  return order
end

-- Takes a cell with 0 or 1 mines out of its clues, and returns whether they can still be met.
-- With a `sign` of -1, it puts the cell back.
local function take(clues, mines, sign)
  local fits = true
  for _, clue in ipairs(clues) do
    clue.mines, clue.room = clue.mines - sign * mines, clue.room - sign
    fits = fits and clue.mines >= 0 and clue.mines <= clue.room
  end
  return fits
end

---@return integer? cell  a safe one
---@return boolean? sure  without a cell: whether there is really none, or we only gave up
local function trial(view)
  local clues, counter = logic.clues(view), logic.counter(view)
  local about, can_be_mine, effort = logic.by_cell(clues), {}, 0
  counter.room = #counter.cells
  for _, clue in ipairs(clues) do
    clue.room = #clue.cells
  end

  -- Whether the cells from order[i] on can be filled in, with at least `least` mines in that one.
  local function fill(order, i, least)
    local cell = order[i]
    effort = effort + 1
    if not cell or effort > MOST_EFFORT then return true end -- What we cannot rule out is possible.
    local touched = { counter, table.unpack(about[cell] or {}) }
    for mines = 1, least, -1 do
      local found = take(touched, mines, 1) and fill(order, i + 1, 0)
      take(touched, mines, -1)
      if found then
        can_be_mine[cell] = can_be_mine[cell] or mines == 1
        return true
      end
    end
    return false
  end

  -- A set-up board may show numbers that no mines fit, and then nothing follows from them.
  if #counter.cells == 0 or not fill(in_order(counter.cells[1], clues, about), 1, 0) then return nil, false end

  local tried_inland = false -- The cells that touch no number are all alike, so one stands for all.
  for _, cell in ipairs(counter.cells) do
    if about[cell] or not tried_inland then
      tried_inland = tried_inland or not about[cell]
      if not can_be_mine[cell] then
        local order = in_order(cell, clues, about)
        effort = effort + #order
        if not fill(order, 1, 1) then return cell end
      end
    end
    if effort > MOST_EFFORT then return nil, false end
  end
  return nil, true
end

return trial
