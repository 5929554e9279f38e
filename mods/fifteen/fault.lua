-- A deal is always good, but a player may set up any board. This says what is wrong with one.

local function wrong_tiles(tiles)
  local last, count = #tiles - 1, {}
  for _, tile in ipairs(tiles) do
    count[tile] = (count[tile] or 0) + 1
  end
  if not count[0] then return "There is no gap." end
  for _, tile in ipairs(tiles) do
    if tile < 0 or tile > last then return ("Tile %d does not belong: they go from 1 to %d."):format(tile, last) end
  end

  local missing, doubled
  for tile = last, 1, -1 do
    if not count[tile] then
      missing = tile
    elseif count[tile] > 1 then
      doubled = tile
    end
  end
  if count[0] > 1 then return ("There are %d gaps, and tile %d is missing."):format(count[0], missing) end
  if doubled then return ("There is more than one %d, and tile %d is missing."):format(doubled, missing) end
end

-- Sorts the tiles by swapping, and counts. The rule is the one that `shuffle` in rules.lua uses.
local function is_solvable(game, tiles)
  local swaps = 0
  for place = 1, #tiles do
    while tiles[place] ~= place % #tiles do
      local home = tiles[place] == 0 and #tiles or tiles[place]
      tiles[place], tiles[home] = tiles[home], tiles[place]
      swaps = swaps + 1
    end
  end
  local x, y = game:find(0)
  return (swaps + game.width - x + game.height - y) % 2 == 0
end

-- In a single row or column no tile can pass another.
local function is_in_order(tiles)
  local last = 0
  for _, tile in ipairs(tiles) do
    if tile ~= 0 and tile < last then return false end
    last = math.max(last, tile)
  end
  return true
end

---@param game Game
---@return string? sentence  nothing if the board can be solved
local function fault(game)
  local tiles = {}
  for _, _, tile in game:cells() do
    table.insert(tiles, tile)
  end
  local wrong = wrong_tiles(tiles)
  if wrong then return wrong end
  if game.width == 1 or game.height == 1 then
    if not is_in_order(tiles) then return "This board cannot be solved." end
  elseif not is_solvable(game, tiles) then
    return "This board cannot be solved: two tiles are swapped."
  end
end

return fault
