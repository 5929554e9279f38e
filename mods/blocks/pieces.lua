-- The seven shapes, and where they fit. A piece is a table with its `kind`, which is also its tile, its number of
-- clockwise `turns` from 0 to 3, and the `x` and `y` of the top left corner of its square.
local pieces = {}

local SQUARES = {
  { "....", "####", "....", "...." }, -- I
  { "##", "##" }, -- O
  { ".#.", "###", "..." }, -- T
  { ".##", "##.", "..." }, -- S
  { "##.", ".##", "..." }, -- Z
  { "#..", "###", "..." }, -- J
  { "..#", "###", "..." }, -- L
}
local I = 1

-- The wall kicks of the Super Rotation System: the shifts to try, in order, for a clockwise turn from each position.
-- Turning back tries the opposite shifts. Here y grows downwards.
local KICKS = {
  [0] = { { 0, 0 }, { -1, 0 }, { -1, -1 }, { 0, 2 }, { -1, 2 } },
  [1] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, -2 }, { 1, -2 } },
  [2] = { { 0, 0 }, { 1, 0 }, { 1, -1 }, { 0, 2 }, { 1, 2 } },
  [3] = { { 0, 0 }, { -1, 0 }, { -1, 1 }, { 0, -2 }, { -1, -2 } },
}
local KICKS_OF_I = {
  [0] = { { 0, 0 }, { -2, 0 }, { 1, 0 }, { -2, 1 }, { 1, -2 } },
  [1] = { { 0, 0 }, { -1, 0 }, { 2, 0 }, { -1, -2 }, { 2, 1 } },
  [2] = { { 0, 0 }, { 2, 0 }, { -1, 0 }, { 2, -1 }, { -1, 2 } },
  [3] = { { 0, 0 }, { 1, 0 }, { -2, 0 }, { 1, 2 }, { -2, -1 } },
}

-- `CELLS[kind][turns]` lists the four cells of a piece, counted from the corner of its square.
local CELLS = {}
for kind, square in ipairs(SQUARES) do
  CELLS[kind] = { [0] = {}, {}, {}, {} }
  for row, text in ipairs(square) do
    for column in text:gmatch("()#") do
      local x, y = column - 1, row - 1
      for turns = 0, 3 do
        table.insert(CELLS[kind][turns], { x = x, y = y })
        x, y = #square - 1 - y, x
      end
    end
  end
end

-- A piece in the middle of the top rows.
function pieces.new(game, kind)
  return { kind = kind, turns = 0, x = (game.width - #SQUARES[kind]) // 2 + 1, y = kind == I and 0 or 1 }
end

function pieces.shifted(piece, dx, dy)
  return { kind = piece.kind, turns = piece.turns, x = piece.x + dx, y = piece.y + dy }
end

function pieces.cells(piece)
  local cells = {}
  for i, cell in ipairs(CELLS[piece.kind][piece.turns]) do
    cells[i] = { x = piece.x + cell.x, y = piece.y + cell.y }
  end
  return cells
end

-- Only locked tiles, the walls and the bottom are in the way. There is room above the well.
function pieces.fits(game, piece)
  for _, cell in ipairs(CELLS[piece.kind][piece.turns]) do
    local x, y = piece.x + cell.x, piece.y + cell.y
    if x < 1 or x > game.width or y > game.height or (game:get(x, y) or 0) > 0 then return false end
  end
  return true
end

-- The piece after a step, or nil if there is no room.
function pieces.moved(game, piece, dx, dy)
  local moved = pieces.shifted(piece, dx, dy)
  if pieces.fits(game, moved) then return moved end
end

-- The piece after a turn, or nil if no kick makes room. `way` is 1 for clockwise, and -1 for back.
function pieces.turned(game, piece, way)
  local turns = (piece.turns + way) % 4
  local kicks = (piece.kind == I and KICKS_OF_I or KICKS)[way == 1 and piece.turns or turns]
  for _, kick in ipairs(kicks) do
    local turned = pieces.shifted(piece, way * kick[1], way * kick[2])
    turned.turns = turns
    if pieces.fits(game, turned) then return turned end
  end
end

-- The piece where it would land.
function pieces.dropped(game, piece)
  local lower = pieces.shifted(piece, 0, 1)
  while pieces.fits(game, lower) do
    lower.y = lower.y + 1
  end
  return pieces.shifted(lower, 0, -1)
end

-- Two rows of four tiles that show a kind in the panel. They are blank for no kind.
function pieces.picture(kind)
  local rows = { { 0, 0, 0, 0 }, { 0, 0, 0, 0 } }
  for _, cell in ipairs(kind and CELLS[kind][0] or {}) do
    rows[cell.y + 1][cell.x + 1 + (4 - #SQUARES[kind]) // 2] = kind
  end
  return rows
end

return pieces
