-- Finds lines of gems. It works on a grid, which is a plain copy of the board: `grid[y][x]` is a tile.
-- A hook that may not change the game can still try a swap on a grid.
local matches = {}

local SHORTEST_LINE = 3

function matches.grid(game)
  local grid = {}
  for y = 1, game.height do
    grid[y] = {}
  end
  for x, y, tile in game:cells() do
    grid[y][x] = tile
  end
  return grid
end

-- How many more of the tile at x, y follow it in one direction.
local function more(grid, x, y, dx, dy)
  local row = grid[y + dy]
  if not row or row[x + dx] ~= grid[y][x] then return 0 end
  return 1 + more(grid, x + dx, y + dy, dx, dy)
end

-- How many others are in a line with x, y, across and down. Gems are the tiles above 0, and nothing else lines up.
local function others(grid, x, y)
  if grid[y][x] <= 0 then return 0 end
  local across = more(grid, x, y, -1, 0) + more(grid, x, y, 1, 0)
  local down = more(grid, x, y, 0, -1) + more(grid, x, y, 0, 1)
  return (across + 1 >= SHORTEST_LINE and across or 0) + (down + 1 >= SHORTEST_LINE and down or 0)
end

function matches.in_line(grid, x, y)
  return others(grid, x, y) > 0
end

-- How many gems the larger match would have after swapping two cells, or 0. The grid is left as it was.
function matches.after_swap(grid, x, y, to_x, to_y)
  grid[y][x], grid[to_y][to_x] = grid[to_y][to_x], grid[y][x]
  local most = math.max(others(grid, x, y), others(grid, to_x, to_y))
  grid[y][x], grid[to_y][to_x] = grid[to_y][to_x], grid[y][x]
  return most > 0 and most + 1 or 0
end

-- Every match on the board, each a list of cells. Lines of one gem that cross or touch are one match.
function matches.all(game)
  local grid, taken, all = matches.grid(game), {}, {}
  for x, y, gem in game:cells() do
    if not taken[y * 100 + x] and matches.in_line(grid, x, y) then
      local match = game:region(x, y, function(tile, at_x, at_y)
        return tile == gem and matches.in_line(grid, at_x, at_y)
      end)
      for _, cell in ipairs(match) do
        taken[cell.y * 100 + cell.x] = true
      end
      table.insert(all, match)
    end
  end
  return all
end

return matches
