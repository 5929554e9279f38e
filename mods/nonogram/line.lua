-- Reasons about one row or column. A line is a list of tiles, and its clue a list of the lengths of its blocks.
local line = {}

local CROSSED, BLANK, FILLED = -1, 0, 1

function line.clue(tiles)
  local clue = {}
  for i, tile in ipairs(tiles) do
    if tile == FILLED and tiles[i - 1] ~= FILLED then table.insert(clue, 0) end
    if tile == FILLED then clue[#clue] = clue[#clue] + 1 end
  end
  return clue
end

-- Which numbers of the clue the player has dealt with: all if the blocks match it, and otherwise
-- those that are closed off by crosses from either end.
function line.done(tiles, clue)
  local done = {}
  local function walk(from, to, step, number)
    local length = 0
    for i = from, to, step do
      if tiles[i] == FILLED then
        length = length + 1
      elseif tiles[i] == CROSSED and length == clue[number] then
        done[number], number, length = true, number + step, 0
      elseif tiles[i] == BLANK or length > 0 then
        return
      end
    end
  end
  walk(1, #tiles, 1, 1)
  walk(#tiles, 1, -1, #clue)
  if table.concat(line.clue(tiles), " ") == table.concat(clue, " ") then
    for number = 1, #clue do
      done[number] = true
    end
  end
  return done
end

-- Returns the line with every cell settled that is the same however the blocks lie.
--
-- Read the clue 2 1 as the pattern ".##.#.". Walking along the line, we step to the next place in the
-- pattern at each cell, or stay where we are if that is a gap. One integer, with a bit for each place,
-- holds all the places where we might be, and `<< 1` steps from all of them at once.
function line.settle(tiles, clue)
  local gaps, last = 1, 1
  for _, length in ipairs(clue) do
    last = last << (length + 1)
    gaps = gaps | last
  end
  local allowed = { [CROSSED] = gaps, [BLANK] = 2 * last - 1, [FILLED] = (last - 1) & ~gaps }

  -- Forwards: the places that we can reach.
  local reach = { [0] = 1 }
  for i, tile in ipairs(tiles) do
    reach[i] = (reach[i - 1] << 1 | reach[i - 1] & gaps) & allowed[tile]
  end

  -- Backwards: those of them from which the pattern can be finished.
  local settled, places = {}, last | last >> 1
  for i = #tiles, 1, -1 do
    places = places & reach[i]
    settled[i] = places & ~gaps == 0 and CROSSED or places & gaps == 0 and FILLED or BLANK
    places = places >> 1 | places & gaps
  end
  return settled
end

-- The pattern of a longer line might not fit in an integer.
line.LONGEST = 60

return line
