-- Solves a board by "chasing" the lights. Only hints and the status line need this file.
--
-- Once the presses in the top row are chosen, the rest is forced: press under every light that
-- is still on, row by row. So the puzzle is to find a top row that leaves the bottom row dark.
-- A row is one integer with a bit for each cell, and `~` (exclusive or) flips bits.

local function count_bits(row)
  local count = 0
  while row ~= 0 do row, count = row & (row - 1), count + 1 end
  return count
end

-- Returns the lights left in the bottom row, and how many presses it took.
local function chase(game, rows, top)
  local mask, above, presses, count = (1 << game.width) - 1, 0, top, 0
  for y = 1, game.height do
    count = count + count_bits(presses)
    local still_on = (rows[y] or 0) ~ above ~ presses ~ (presses << 1) ~ (presses >> 1)
    above, presses = presses, still_on & mask
  end
  return presses, count
end

-- Gaussian elimination: clears all that it can of `bottom`, with top rows whose effect is known.
local function cancel(known, top, bottom)
  for _, fix in ipairs(known) do
    local lowest_bit = fix.bottom & -fix.bottom
    if bottom & lowest_bit ~= 0 then top, bottom = top ~ fix.top, bottom ~ fix.bottom end
  end
  return top, bottom
end

---@param game Game
---@return integer? presses  nothing if the board cannot be solved
local function fewest_presses(game)
  -- Learn what each top cell does to a dark board. A top row that does nothing is "quiet": adding
  -- it to a solution gives another. A few large boards have millions, so we stop at 256.
  local known, quiet = {}, { 0 }
  for x = 1, game.width do
    local top, bottom = cancel(known, 1 << (x - 1), chase(game, {}, 1 << (x - 1)))
    if bottom ~= 0 then
      table.insert(known, { top = top, bottom = bottom })
    elseif #quiet < 256 then
      for i = 1, #quiet do table.insert(quiet, quiet[i] ~ top) end
    end
  end

  local rows = {}
  for x, y, tile in game:cells() do
    if tile ~= 0 then rows[y] = (rows[y] or 0) | 1 << (x - 1) end
  end
  local top, bottom = cancel(known, 0, chase(game, rows, 0))
  if bottom ~= 0 then return nil end

  local fewest = math.maxinteger
  for _, extra in ipairs(quiet) do
    local _, count = chase(game, rows, top ~ extra)
    fewest = math.min(fewest, count)
  end
  return fewest
end

return fewest_presses
