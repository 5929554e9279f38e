-- Makes a puzzle. The solver never guesses, so a puzzle that it can finish has only one solution.
local grid = require("grid")
local knots = require("knots")
local solver = require("solver")
local tricks = require("tricks")

-- The tricks that a puzzle may need, and the fewest digits that it gives.
local LEVELS = {
  easy = { tricks = {}, givens = 36 },
  medium = { tricks = { tricks.locked }, givens = 28 },
  hard = { tricks = tricks.ALL, givens = 22 },
}

local function shuffled(count)
  local list = {}
  for i = 1, count do
    table.insert(list, math.random(i), i)
  end
  return list
end

-- Writes random digits, and all that follows from each. At a dead end, it starts again.
local function full_grid()
  local blank = {}
  for cell = 1, 81 do
    blank[cell] = 0
  end
  local sheet = solver.sheet(blank)
  for cell = 1, 81 do
    if sheet.digits[cell] == 0 then
      local digits = grid.digits(sheet.fits[cell])
      if #digits == 0 then return full_grid() end
      solver.write(sheet, cell, digits[math.random(#digits)])
      solver.solve(sheet, {})
    end
  end
  return sheet.digits
end

-- An order for the rows, or the columns, that keeps boxes together and opposite lines opposite.
local function line_order()
  local order, band = shuffled(3), 6 * math.random(0, 1)
  order[4], order[5] = 4 + 2 * math.random(0, 1), 5
  for i = 1, 3 do
    order[i] = order[i] + band
  end
  for i = 6, 9 do
    order[i] = 10 - order[10 - i]
  end
  return order
end

-- Renaming the digits, reordering the lines and swapping rows for columns leave the logic as it was.
local function disguised(knot)
  local names, columns, rows, swap, digits = shuffled(9), line_order(), line_order(), math.random(2) == 1, {}
  for cell = 1, 81 do
    local x, y = grid.xy(cell)
    if swap then
      x, y = y, x
    end
    local from = grid.cell(columns[x], rows[y])
    digits[cell] = names[tonumber(knot:sub(from, from))] or 0
  end
  return digits
end

-- Rubs out digits while the solver can still finish. That never makes a puzzle easier.
-- They go in opposite pairs, a cell and 82 minus that cell, so the pattern looks the same upside down.
local function thin_out(digits, level)
  local count = 0
  for cell = 1, 81 do
    count = count + math.min(digits[cell], 1)
  end
  for _, cell in ipairs(shuffled(41)) do
    local digit, opposite, fewer = digits[cell], digits[82 - cell], count - (cell == 41 and 1 or 2)
    if digit > 0 and fewer >= level.givens then
      digits[cell], digits[82 - cell] = 0, 0
      if solver.solve(solver.sheet(digits), level.tricks) then
        count = fewer
      else
        digits[cell], digits[82 - cell] = digit, opposite
      end
    end
  end
  return digits
end

---@param difficulty "easy"|"medium"|"hard"
---@return integer[] givens  a digit for each cell, or 0
local function deal(difficulty)
  local list = knots[difficulty]
  return thin_out(list and disguised(list[math.random(#list)]) or full_grid(), LEVELS[difficulty])
end

return deal
