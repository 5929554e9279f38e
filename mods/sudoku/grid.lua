-- The shape of a Sudoku. Its cells are numbered from 1 to 81, row by row.
local grid = {}

function grid.cell(x, y)
  return (y - 1) * 9 + x
end

function grid.xy(cell)
  return (cell - 1) % 9 + 1, (cell - 1) // 9 + 1
end

-- A set of digits is one integer with a bit for each: `1 << 5` is the set that holds only 5.
-- `a | b` joins two sets, `a & b` is what they share, and `a & ~b` is a without b.
grid.ALL = (1 << 10) - 2

-- The digits of a set, as a list.
function grid.digits(set)
  local digits = {}
  for digit = 1, 9 do
    if set & (1 << digit) ~= 0 then table.insert(digits, digit) end
  end
  return digits
end

-- A unit is nine cells that must all differ. Units 1 to 9 are the boxes, then come rows and columns.
grid.units = {}

local function unit(name, cells)
  local has = {}
  for _, cell in ipairs(cells) do
    has[cell] = true
  end
  return { name = name, cells = cells, has = has }
end

local BOXES = { "top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right" }
for i, name in ipairs(BOXES) do
  local box, row, column = {}, {}, {}
  for j = 1, 9 do
    box[j] = grid.cell((i - 1) % 3 * 3 + (j - 1) % 3 + 1, (i - 1) // 3 * 3 + (j - 1) // 3 + 1)
    row[j], column[j] = grid.cell(j, i), grid.cell(i, j)
  end
  grid.units[i] = unit("the " .. name .. " box", box)
  grid.units[i + 9] = unit("row " .. i, row)
  grid.units[i + 18] = unit("column " .. i, column)
end

-- Whether two cells share a unit. Such cells are called peers.
function grid.sees(a, b)
  local ax, ay, bx, by = (a - 1) % 9, (a - 1) // 9, (b - 1) % 9, (b - 1) // 9
  return a ~= b and (ax == bx or ay == by or ax // 3 == bx // 3 and ay // 3 == by // 3)
end

grid.peers = {}
for cell = 1, 81 do
  grid.peers[cell] = {}
  for other = 1, 81 do
    if grid.sees(cell, other) then table.insert(grid.peers[cell], other) end
  end
end

return grid
