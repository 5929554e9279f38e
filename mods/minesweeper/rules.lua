local rules = {}

-- The board holds only what the player may see: these, and 0 to 8 for an open cell.
-- The secret is `game.state.mines`, a set like { ["3,1"] = true }, made by the first click.
local COVERED, FLAG, MINE, EXPLODED, WRONG_FLAG = -1, -2, -3, -4, -5

local function key(x, y)
  return x .. "," .. y
end

-- The cells next to x, y that hold this tile.
local function around(game, x, y, tile)
  local cells = {}
  for ny = y - 1, y + 1 do
    for nx = x - 1, x + 1 do
      if game:get(nx, ny) == tile then table.insert(cells, { x = nx, y = ny }) end
    end
  end
  return cells
end

local function mines_around(mines, x, y)
  local count = 0
  for ny = y - 1, y + 1 do
    for nx = x - 1, x + 1 do
      if mines[key(nx, ny)] then count = count + 1 end
    end
  end
  return count
end

-- As many as were asked for, if that leaves room for the first click's opening.
local function mine_count(game)
  local area = game.width * game.height
  local wanted = options.mines > 0 and options.mines or math.max(1, area * 5 // 32)
  return math.min(wanted, area - math.min(game.width, 3) * math.min(game.height, 3))
end

-- No mine goes on or next to the first click, so it always opens an area.
local function lay_mines(game, safe_x, safe_y)
  local places, mines = {}, {}
  for x, y, tile in game:cells() do
    local far = math.abs(x - safe_x) > 1 or math.abs(y - safe_y) > 1
    if far and tile < 0 then table.insert(places, key(x, y)) end
  end
  for _ = 1, math.min(mine_count(game), #places) do
    mines[table.remove(places, math.random(#places))] = true
  end
  return mines
end

-- Opens the cells in the list. One with no mine around adds its neighbours: that is the flood.
local function open(game, cells)
  local mines = game.state.mines
  while #cells > 0 do
    local cell = table.remove(cells)
    local x, y = cell.x, cell.y
    if game:get(x, y) == COVERED then
      local tile = mines[key(x, y)] and EXPLODED or mines_around(mines, x, y)
      game:set(x, y, tile)
      if tile == 0 then
        for _, neighbour in ipairs(around(game, x, y, COVERED)) do table.insert(cells, neighbour) end
      end
    end
  end
end

---@param game Game
function rules.setup(game)
  for x, y in game:cells() do game:set(x, y, COVERED) end
end

-- The host tries clicks to see if any is left, so we look at the tile before the larger `state`.
---@param game Game
---@param x integer
---@param y integer
---@param button "left"|"right"
function rules.click(game, x, y, button)
  local tile, cells = game:get(x, y), {}
  if button == "right" and (tile == COVERED or tile == FLAG) then
    game:set(x, y, tile == FLAG and COVERED or FLAG)
    game.moves = game.moves - 1 -- Flags are free: this takes back the move that the host counts.
  elseif tile == COVERED then
    cells = { { x = x, y = y } }
  elseif tile > 0 and #around(game, x, y, FLAG) == tile then
    cells = around(game, x, y, COVERED) -- A number with all its flags opens the rest.
  end
  if #cells > 0 then
    game.state.mines = game.state.mines or lay_mines(game, x, y)
    open(game, cells)
  end
end

-- When the game ends, show where the mines were.
---@param game Game
function rules.after(game)
  local lost = rules.lose(game)
  if not lost and not rules.win(game) then return end
  local mines = game.state.mines or {}
  for x, y, tile in game:cells() do
    local mine = mines[key(x, y)]
    if tile == COVERED and mine then game:set(x, y, lost and MINE or FLAG) end
    if tile == FLAG and not mine then game:set(x, y, WRONG_FLAG) end
  end
end

---@param game Game
function rules.win(game)
  local mines = game.state.mines or {}
  for x, y, tile in game:cells() do
    if tile < 0 and not mines[key(x, y)] then return false end
  end
  return not rules.lose(game)
end

---@param game Game
function rules.lose(game)
  return game:count(EXPLODED) > 0
end

---@param game Game
---@return string
function rules.status(game)
  return "Mines left: " .. mine_count(game) - game:count(FLAG)
end

return rules
