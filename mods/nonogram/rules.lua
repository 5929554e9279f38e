local deal = require("deal")
local drawings = require("drawings")
local line = require("line")

local rules = {}

-- The board holds the player's marks. The secret is `game.state.picture`, a list of rows like "##..#".
local CROSSED, BLANK, FILLED = -1, 0, 1
local GOLD = "#ffd76a" -- the colour of the finished picture

local function answer(picture, x, y)
  return (picture[y] or ""):sub(x, x) == "#" and FILLED or CROSSED
end

-- The x and y of the i-th cell in a row or column.
local function place(kind, index, i)
  if kind == "Row" then return i, index end
  return index, i
end

-- The player's tiles in a row or column, and its clue.
local function read(game, kind, index)
  local picture, tiles, answers = game.state.picture, {}, {}
  for i = 1, kind == "Row" and game.width or game.height do
    local x, y = place(kind, index, i)
    tiles[i], answers[i] = game:get(x, y), answer(picture, x, y)
  end
  return tiles, line.clue(answers)
end

---@param game Game
function rules.setup(game)
  local size = game.width .. "x" .. game.height
  if options.picture == "drawing" then
    local drawing = drawings[math.random(#drawings)]
    -- 15x15 is the size in mod.toml, so the player need not have asked for it.
    if size ~= "10x10" and size ~= "15x15" then
      error("A drawing is 10x10, not " .. size .. ". Choose that size, or another kind of picture.", 0)
    end
    game:resize(#drawing.rows[1], #drawing.rows)
    game.state.picture, game.state.name = drawing.rows, drawing.name
  else
    if math.max(game.width, game.height) > line.LONGEST then
      error(("A nonogram cannot be %s. Choose a size with sides of at most %d."):format(size, line.LONGEST), 0)
    end
    game.state.picture = deal(game.width, game.height, options.picture == "mirrored")
  end
end

-- A drag that starts on its own mark rubs that mark out. Any other paints, but spares the other mark
-- unless it started on one. A drag keeps to one line, even if the hand slips.
---@param game Game
---@param from_x integer
---@param from_y integer
---@param to_x integer
---@param to_y integer
---@param button "left"|"right"
function rules.drag(game, from_x, from_y, to_x, to_y, button)
  if math.abs(to_x - from_x) >= math.abs(to_y - from_y) then
    to_y = from_y
  else
    to_x = from_x
  end
  local first, mark = game:get(from_x, from_y), button == "left" and FILLED or CROSSED
  local new = first == mark and BLANK or mark
  for y = math.min(from_y, to_y), math.max(from_y, to_y) do
    for x = math.min(from_x, to_x), math.max(from_x, to_x) do
      local tile = game:get(x, y)
      if tile ~= new and (tile == first or tile == BLANK) then game:set(x, y, new) end
    end
  end
end

---@param game Game
---@param x integer
---@param y integer
---@param button "left"|"right"
function rules.click(game, x, y, button)
  rules.drag(game, x, y, x, y, button)
end

-- Left clicks are enough to win. Without this list, the host would try a drag between every two cells.
---@param game Game
---@return string[]
function rules.inputs(game)
  local commands = {}
  for x, y in game:cells() do
    table.insert(commands, ("click %d %d"):format(x, y))
  end
  return commands
end

---@param game Game
function rules.win(game)
  local picture = game.state.picture
  for x, y, tile in game:cells() do
    if (tile == FILLED) ~= (answer(picture, x, y) == FILLED) then return false end
  end
  return true
end

-- The finished picture is shown without the crosses. `solved` spares `look` from checking it again for every cell.
---@param game Game
function rules.after(game)
  if not rules.win(game) then return end
  game.state.solved = true
  for x, y, tile in game:cells() do
    if tile == CROSSED then game:set(x, y, BLANK) end
  end
end

---@param side "left"|"right"|"up"|"down"
---@param index integer
---@param game Game
---@return Look[]?
function rules.clue(side, index, game)
  if side ~= "left" and side ~= "up" then return nil end
  local tiles, clue = read(game, side == "left" and "Row" or "Column", index)
  local done, looks = line.done(tiles, clue), {}
  for i, length in ipairs(clue) do
    looks[i] = { label = tostring(length), fg = done[i] and "grey", name = done[i] and length .. " done" }
  end
  return #looks > 0 and looks or { { label = "0", fg = "grey" } }
end

---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look
function rules.look(tile, x, y, game)
  if game.state.solved then return tile == FILLED and { fg = GOLD, bg = GOLD } or { shade = 0 } end
  local right, down = x % 5 == 0 and x < game.width, y % 5 == 0 and y < game.height
  return { border = (right and "right " or "") .. (down and "down" or "") }
end

-- A floor with a colour turns off the chequer, which helps with counting but would spoil the finished picture.
---@param x integer
---@param y integer
---@param game Game
---@return Look?
function rules.floor(x, y, game)
  if game.state.solved then return { bg = "#1d3157" } end
end

-- The longest stretch of blank cells that one line settles the same way. Filling goes before crossing.
local function best_stretch(game)
  local best = { worth = 0 }
  for _, kind in ipairs({ "Row", "Column" }) do
    for index = 1, kind == "Row" and game.height or game.width do
      local tiles, clue = read(game, kind, index)
      local settled, first = line.settle(tiles, clue), 1
      for i, tile in ipairs(settled) do
        if tile ~= settled[i - 1] or tiles[i - 1] ~= BLANK then first = i end
        local worth = i - first + (tile == FILLED and 100 or 1)
        if tile ~= tiles[i] and worth > best.worth then
          best = { worth = worth, kind = kind, index = index, clue = clue, tile = tile, first = first, last = i }
        end
      end
    end
  end
  return best
end

---@param game Game
---@return string? command
---@return string? why
function rules.hint(game)
  local picture = game.state.picture
  for x, y, tile in game:cells() do
    if tile ~= BLANK and tile ~= answer(picture, x, y) then
      local why = "Row %d column %d should not be " .. (tile == FILLED and "filled." or "crossed.")
      return ("click %d %d%s"):format(x, y, tile == FILLED and "" or " right"), why:format(y, x)
    end
  end

  local best = best_stretch(game)
  if not best.tile then return nil end
  local x, y = place(best.kind, best.index, best.first)
  local command, cells = ("click %d %d"):format(x, y), "cell " .. best.first
  if best.last > best.first then
    command = ("drag %d %d %d %d"):format(x, y, place(best.kind, best.index, best.last))
    cells = ("cells %d to %d"):format(best.first, best.last)
  end
  local clue = #best.clue > 0 and table.concat(best.clue, " ") or "0"
  local why = ("%s %d: for the clue %s to fit, %s must be "):format(best.kind, best.index, clue, cells)
  if best.tile == FILLED then return command, why .. "filled." end
  return command .. " right", why .. "empty."
end

---@param game Game
---@return string
function rules.status(game)
  local _, total = table.concat(game.state.picture):gsub("#", "")
  local text = ("Filled: %d of %d"):format(game:count(FILLED), total)
  if game.state.solved and game.state.name then return ("%s. It is %s!"):format(text, game.state.name) end
  return text
end

return rules
