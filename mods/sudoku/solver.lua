-- Solves as a person would, and never guesses. Deals and hints both use it, so a hint is always at hand.
local grid = require("grid")

local solver = {}

-- The digit of each set that holds only one.
local ONLY = {}
for digit = 1, 9 do
  ONLY[1 << digit] = digit
end

local function copy(list)
  return table.move(list, 1, 81, 1, {})
end

-- A sheet is a puzzle in progress: `digits[cell]` is 0 if the cell is empty, and `fits[cell]` what it could take.
function solver.write(sheet, cell, digit)
  local fits, peers, others = sheet.fits, grid.peers[cell], ~(1 << digit)
  sheet.digits[cell], fits[cell] = digit, 0
  for i = 1, 20 do
    local peer = peers[i]
    fits[peer] = fits[peer] & others
  end
end

function solver.sheet(digits)
  local fits = {}
  for cell = 1, 81 do
    fits[cell] = digits[cell] == 0 and grid.ALL or 0
  end
  for _, unit in ipairs(grid.units) do
    local used, cells = 0, unit.cells
    for i = 1, 9 do
      used = used | 1 << digits[cells[i]]
    end
    for i = 1, 9 do
      fits[cells[i]] = fits[cells[i]] & ~used
    end
  end
  return { digits = copy(digits), fits = fits }
end

-- The plain steps, called singles: a digit has one place left in a unit, or a cell has one digit left.
local function singles(fits)
  local steps = {}
  for _, unit in ipairs(grid.units) do
    local once, twice, cells = 0, 0, unit.cells
    for i = 1, 9 do
      local set = fits[cells[i]]
      once, twice = once | set, twice | once & set
    end
    if once ~= twice then
      for i = 1, 9 do
        local digit = ONLY[fits[cells[i]] & ~twice]
        if digit then steps[#steps + 1] = { cell = cells[i], digit = digit, unit = unit } end
      end
    end
  end
  for cell = 1, 81 do
    local digit = ONLY[fits[cell]]
    if digit then steps[#steps + 1] = { cell = cell, digit = digit } end
  end
  return steps
end

local function rule_out(fits, cells, set)
  local changed = false
  for _, cell in ipairs(cells) do
    if fits[cell] & set ~= 0 then
      fits[cell], changed = fits[cell] & ~set, true
    end
  end
  return changed
end

-- The digits that can be written next. Without singles, it looks for one use of one trick that makes some:
-- a longer chain would not fit in a hint. Then it also returns the trick's reason.
function solver.steps(sheet, tricks)
  local steps, reason = singles(sheet.fits), nil
  for _, trick in ipairs(tricks) do
    if #steps > 0 then break end
    trick(sheet.fits, function(cells, set, why)
      if #steps > 0 then return end
      local fits = copy(sheet.fits)
      if rule_out(fits, cells, set) then
        steps, reason = singles(fits), why
      end
    end)
  end
  return steps, reason
end

-- Takes steps while there are any, and returns whether that filled the sheet.
function solver.solve(sheet, tricks)
  repeat
    local steps = solver.steps(sheet, tricks)
    for _, step in ipairs(steps) do
      if sheet.fits[step.cell] & (1 << step.digit) ~= 0 then solver.write(sheet, step.cell, step.digit) end
    end
  until #steps == 0
  return math.min(table.unpack(sheet.digits)) > 0
end

return solver
