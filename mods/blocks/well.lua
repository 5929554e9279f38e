-- What happens on the board: drawing the falling piece, locking it and clearing rows.
local pieces = require("pieces")

local well = {}

-- A locked piece is the tile `kind`, and a falling one is `-kind`. So all that is below 0 is in nobody's way.
local EMPTY, FLASH, GHOST = 0, 8, -8

local function erase_falling(game)
  for x, y, tile in game:cells() do
    if tile < 0 then game:set(x, y, EMPTY) end
  end
end

-- Returns whether all of the piece is inside the well.
local function paint(game, piece, tile)
  local is_inside = true
  for _, cell in ipairs(pieces.cells(piece)) do
    is_inside = is_inside and cell.y >= 1
    if cell.y >= 1 then game:set(cell.x, cell.y, tile) end
  end
  return is_inside
end

-- Shows the falling piece, and its ghost where it would land.
function well.show(game, piece)
  erase_falling(game)
  paint(game, pieces.dropped(game, piece), GHOST)
  paint(game, piece, -piece.kind)
end

-- Makes the piece a part of the stack. Returns false if it sticks out of the top.
function well.lock(game, piece)
  erase_falling(game)
  return paint(game, piece, piece.kind)
end

local function is_full(game, y)
  for x = 1, game.width do
    if game:get(x, y) == EMPTY then return false end
  end
  return true
end

-- Full rows flash in one frame, and in the next the rest falls into their place. Returns how many there were.
function well.clear_rows(game)
  for y = 1, game.height do
    for x = 1, is_full(game, y) and game.width or 0 do
      game:set(x, y, FLASH)
    end
  end
  if not game:find(FLASH) then return 0 end
  game:frame()
  local cleared = 0
  for y = game.height, 1, -1 do
    if game:get(1, y) == FLASH then cleared = cleared + 1 end
    for x = 1, game.width do
      local tile = game:get(x, y)
      if tile == FLASH then
        game:set(x, y, EMPTY)
      elseif tile ~= EMPTY and cleared > 0 then
        game:move(x, y, x, y + cleared)
      end
    end
  end
  return cleared
end

return well
