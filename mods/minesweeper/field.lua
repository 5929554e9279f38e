-- The tiles, and how cells are numbered: from 1, in reading order.
local field = {}

-- The board holds only what the player may see: these, and 0 to 8 for an open cell.
field.COVERED, field.FLAG, field.MINE, field.EXPLODED, field.WRONG_FLAG = -1, -2, -3, -4, -5

function field.cell(game, x, y)
  return (y - 1) * game.width + x
end

function field.place(game, cell)
  return (cell - 1) % game.width + 1, (cell - 1) // game.width + 1
end

function field.middle(game)
  return (game.width + 1) // 2, (game.height + 1) // 2
end

-- For each cell, a list of the cells that it touches.
function field.neighbours(game)
  local width, around = game.width, {}
  for x, y in game:cells() do
    local cells = {}
    for nx, ny in game:neighbours(x, y, true) do
      table.insert(cells, (ny - 1) * width + nx)
    end
    table.insert(around, cells)
  end
  return around
end

-- The most mines that leave room for the first click's opening.
function field.most_mines(game)
  return game.width * game.height - math.min(game.width, 3) * math.min(game.height, 3)
end

function field.mine_count(game)
  if options.mines > 0 then return options.mines end
  return math.min(math.max(1, game.width * game.height * 5 // 32), field.most_mines(game))
end

return field
