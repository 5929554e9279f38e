-- Solves a board by "chasing" the lights. Only the par and the hints need this file.
--
-- Once the presses in the top row are chosen, the rest is forced: press under every light that
-- is still on, row by row. So the puzzle is to find a top row that leaves the bottom row dark.
-- A row is one integer with a bit for each cell, and `~` (exclusive or) flips bits.

local function count_bits(row)
  local count = 0
  while row ~= 0 do
    row, count = row & (row - 1), count + 1
  end
  return count
end

-- Returns the lights left in the bottom row, and the presses of each row.
local function chase(game, rows, top)
  local mask, above, presses, pressed = (1 << game.width) - 1, 0, top, {}
  for y = 1, game.height do
    pressed[y] = presses
    local still_on = (rows[y] or 0) ~ above ~ presses ~ (presses << 1) ~ (presses >> 1)
    above, presses = presses, still_on & mask
  end
  return presses, pressed
end

-- Gaussian elimination: clears all that it can of `bottom`, with top rows whose effect is known.
local function cancel(known, top, bottom)
  for _, fix in ipairs(known) do
    local lowest_bit = fix.bottom & -fix.bottom
    if bottom & lowest_bit ~= 0 then
      top, bottom = top ~ fix.top, bottom ~ fix.bottom
    end
  end
  return top, bottom
end

local function count_presses(pressed)
  local count = 0
  for _, row in ipairs(pressed) do
    count = count + count_bits(row)
  end
  return count
end

local function first_press(game, pressed)
  for x, y in game:cells() do
    if pressed[y] >> (x - 1) & 1 == 1 then return x, y end
  end
end

-- Returns how many `presses` solve the board, the `x` and `y` of one of them, and whether that is
-- surely the `shortest` way. Returns nothing if the board cannot be solved.
---@param game Game
local function solve(game)
  -- Learn what each top cell does to a dark board. A top row that does nothing is "quiet": adding
  -- it to a solution gives another. A few large boards have millions, so we stop at 256.
  local known, quiet, tried_all = {}, { 0 }, true
  for x = 1, game.width do
    local top, bottom = cancel(known, 1 << (x - 1), chase(game, {}, 1 << (x - 1)))
    if bottom ~= 0 then
      table.insert(known, { top = top, bottom = bottom })
    elseif #quiet < 256 then
      for i = 1, #quiet do
        table.insert(quiet, quiet[i] ~ top)
      end
    else
      tried_all = false
    end
  end

  local rows = {}
  for x, y, tile in game:cells() do
    if tile ~= 0 then rows[y] = (rows[y] or 0) | 1 << (x - 1) end
  end
  local top, bottom = cancel(known, 0, chase(game, rows, 0))
  if bottom ~= 0 then return nil end

  local best, fewest = nil, math.maxinteger
  for _, extra in ipairs(quiet) do
    local _, pressed = chase(game, rows, top ~ extra)
    local count = count_presses(pressed)
    if count < fewest then
      best, fewest = pressed, count
    end
  end
  local x, y = first_press(game, best)
  return { presses = fewest, x = x, y = y, shortest = tried_all }
end

return solve
