-- Ways to rule digits out. `fits[cell]` is the set of digits that an empty cell could still take.
--
-- A trick calls `found(cells, set, why)` for each pattern that it sees. That means: none of these cells
-- can hold a digit of this set, and here is the reason.
local grid = require("grid")

local tricks = {}

local function say(set, word)
  return table.concat(grid.digits(set), word)
end

local function is_two(set)
  local rest = set & (set - 1) -- This drops the lowest digit.
  return rest ~= 0 and rest & (rest - 1) == 0
end

-- The cells of the list that pass the test, and those that do not.
local function split(cells, test)
  local yes, no = {}, {}
  for _, cell in ipairs(cells) do
    table.insert(test(cell) and yes or no, cell)
  end
  return yes, no
end

-- Wherever a box and a line cross, they share three cells, and each has six more.
local CROSSINGS = {}
for _, a in ipairs(grid.units) do
  for _, b in ipairs(grid.units) do
    local shared, a_rest = split(a.cells, function(cell)
      return b.has[cell]
    end)
    if #shared == 3 then
      local _, b_rest = split(b.cells, function(cell)
        return a.has[cell]
      end)
      table.insert(CROSSINGS, { a = a.name, b = b.name, shared = shared, a_rest = a_rest, b_rest = b_rest })
    end
  end
end

local function union(fits, cells)
  local set = 0
  for _, cell in ipairs(cells) do
    set = set | fits[cell]
  end
  return set
end

-- If one unit must have its 5 where it crosses another, the rest of the other has no 5.
function tricks.locked(fits, found)
  for _, crossing in ipairs(CROSSINGS) do
    local locked = union(fits, crossing.shared) & ~union(fits, crossing.a_rest) & union(fits, crossing.b_rest)
    for _, digit in ipairs(grid.digits(locked)) do
      found(crossing.b_rest, 1 << digit, ("The %d of %s must be in %s"):format(digit, crossing.a, crossing.b))
    end
  end
end

-- Two cells of a unit that can take only the same two digits use both up.
function tricks.naked_pair(fits, found)
  for _, unit in ipairs(grid.units) do
    local seen = {}
    for _, cell in ipairs(unit.cells) do
      local set = fits[cell]
      if seen[set] and is_two(set) then
        local others = split(unit.cells, function(other)
          return fits[other] ~= set
        end)
        found(others, set, ("Two cells of %s can take only %s"):format(unit.name, say(set, " and ")))
      end
      seen[set] = true
    end
  end
end

-- Two digits that fit only in the same two cells of a unit leave no room there for others.
function tricks.hidden_pair(fits, found)
  for _, unit in ipairs(grid.units) do
    local once, twice, thrice, seen = 0, 0, 0, {}
    for _, cell in ipairs(unit.cells) do
      local set = fits[cell]
      once, twice, thrice = once | set, twice | once & set, thrice | twice & set
    end
    for _, digit in ipairs(grid.digits(twice & ~thrice)) do
      local cells = split(unit.cells, function(cell)
        return fits[cell] & (1 << digit) ~= 0
      end)
      local key = cells[1] * 100 + cells[2]
      local other = seen[key]
      if other then
        local why = ("%d and %d need the same two cells of %s"):format(other, digit, unit.name)
        found(cells, ~(1 << other | 1 << digit), why)
      end
      seen[key] = digit
    end
  end
end

local function place(cell)
  local x, y = grid.xy(cell)
  return ("row %d column %d"):format(y, x)
end

-- A cell is 1 or 2. One of its peers is 1 or 3, and another 2 or 3. Either way, one of those two is 3,
-- so a cell that sees them both is not.
function tricks.wing(fits, found)
  local twos = {}
  for cell = 1, 81 do
    if is_two(fits[cell]) then table.insert(twos, cell) end
  end
  for _, pivot in ipairs(twos) do
    local wings = split(twos, function(cell)
      return is_two(fits[cell] ~ fits[pivot]) and grid.sees(cell, pivot)
    end)
    for _, a in ipairs(wings) do
      for _, b in ipairs(wings) do
        if a < b and fits[a] ~ fits[b] == fits[pivot] then
          local set = fits[a] & fits[b]
          local why = ("Whether %s is %s, there is a %s in %s or %s"):format(
            place(pivot),
            say(fits[pivot], " or "),
            say(set),
            place(a),
            place(b)
          )
          found(
            split(grid.peers[a], function(cell)
              return grid.sees(cell, b)
            end),
            set,
            why
          )
        end
      end
    end
  end
end

-- From the easiest to the hardest.
tricks.ALL = { tricks.locked, tricks.naked_pair, tricks.hidden_pair, tricks.wing }

return tricks
