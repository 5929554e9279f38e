local deal = require("deal")
local grid = require("grid")
local solver = require("solver")
local tricks = require("tricks")

local rules = {}

-- A tile is a digit, or one of these. The tag of a MARKED tile is its set of pencil marks.
local EMPTY, MARKED = 0, -1
-- The tag of a digit says who wrote it.
local GIVEN, PLAYER = 0, 1

local function is_given(game, x, y)
  return game:get(x, y) > 0 and game:tag(x, y) == GIVEN
end

local function marks(game, x, y)
  return game:get(x, y) == MARKED and game:tag(x, y) or 0
end

local function set_marks(game, x, y, set)
  local tile = set == 0 and EMPTY or MARKED
  if game:get(x, y) ~= tile then game:set(x, y, tile) end
  if tile == MARKED then game:set_tag(x, y, set) end
end

local function clashes(game, x, y)
  local tile = game:get(x, y)
  for _, peer in ipairs(grid.peers[grid.cell(x, y)]) do
    if game:get(grid.xy(peer)) == tile then return true end
  end
  return false
end

-- The board as the solver wants it, with or without the player's digits.
local function sheet_of(game, givens_only)
  local digits = {}
  for x, y, tile in game:cells() do
    local counts = tile >= 1 and tile <= 9 and (not givens_only or is_given(game, x, y))
    digits[grid.cell(x, y)] = counts and tile or 0
  end
  return solver.sheet(digits)
end

---@param game Game
function rules.setup(game)
  for cell, digit in ipairs(deal(options.difficulty)) do
    local x, y = grid.xy(cell)
    game:set(x, y, digit)
  end
end

---@param game Game
---@param x integer
---@param y integer
---@param symbol string  "" to erase
---@param pencil boolean
function rules.write(game, x, y, symbol, pencil)
  if is_given(game, x, y) then return game:say("That digit is given.") end
  local digit = tonumber(symbol)
  if not digit then
    game:set(x, y, EMPTY)
  elseif pencil then
    if game:get(x, y) <= 0 then set_marks(game, x, y, marks(game, x, y) ~ (1 << digit)) end -- `~` flips the mark.
  elseif digit ~= game:get(x, y) then
    game:set(x, y, digit)
    game:set_tag(x, y, PLAYER)
    if options.highlight then game.state.lit = not rules.win(game) and digit or nil end
    for _, peer in ipairs(grid.peers[grid.cell(x, y)]) do
      local px, py = grid.xy(peer)
      if game:get(px, py) == MARKED then set_marks(game, px, py, marks(game, px, py) & ~(1 << digit)) end
    end
  end
end

-- Lights up a digit all over the grid, or puts it out again. An empty cell leaves it lit, ready to be written there.
---@param game Game
---@param x integer
---@param y integer
local function light(game, x, y)
  local tile = game:get(x, y)
  if tile > 0 then game.state.lit = tile ~= game.state.lit and tile or nil end
end

-- Without the option there is no hook, so the footer offers no click.
if options.highlight then rules.click = light end

-- The only action marks all that fits. It skips cells that have marks, so as not to undo the player's work.
---@param game Game
function rules.action(game)
  local fits = sheet_of(game).fits
  for _, cell in ipairs(game:empty()) do
    set_marks(game, cell.x, cell.y, fits[grid.cell(cell.x, cell.y)])
  end
end

-- Worth trying: a digit that fits, and erasing. An unfinished grid always has one of them, even if it is a dead end.
---@param game Game
---@return string[]
function rules.inputs(game)
  local fits, commands = sheet_of(game).fits, {}
  for x, y, tile in game:cells() do
    local write = ("write %d %d"):format(x, y)
    for _, digit in ipairs(grid.digits(fits[grid.cell(x, y)])) do
      table.insert(commands, write .. " " .. digit)
    end
    if tile ~= EMPTY and not is_given(game, x, y) then table.insert(commands, write) end
  end
  return commands
end

---@param game Game
function rules.win(game)
  assert(game.width == 9 and game.height == 9, "a Sudoku has nine rows of nine cells") -- `--board` can be any size.
  for x, y, tile in game:cells() do
    if tile <= 0 or clashes(game, x, y) then return false end
  end
  return true
end

-- The solution is stored nowhere: it follows from the givens. Pencil marks may be wrong, so hints ignore them.
---@param game Game
---@return string? command
---@return string why
function rules.hint(game)
  local solution = sheet_of(game, true)
  solver.solve(solution, tricks.ALL)
  for x, y, tile in game:cells() do
    local right = solution.digits[grid.cell(x, y)]
    if tile > 0 and right > 0 and tile ~= right then
      return ("write %d %d"):format(x, y), ("The %d in row %d column %d is wrong."):format(tile, y, x)
    end
  end

  local steps, reason = solver.steps(sheet_of(game), tricks.ALL)
  local step = steps[1]
  if not step then return nil, "None of the steps that hints know helps here." end
  local why = step.unit and ("%d fits only here in %s."):format(step.digit, step.unit.name)
    or ("only %d fits here."):format(step.digit)
  local x, y = grid.xy(step.cell)
  return ("write %d %d %d"):format(x, y, step.digit), reason and reason .. ", so " .. why or (why:gsub("^o", "O"))
end

---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look
function rules.look(tile, x, y, game)
  local look = { shade = 0 }
  if tile == MARKED then
    look.label, look.note = "", table.concat(grid.digits(game:tag(x, y)))
  elseif is_given(game, x, y) then
    look = { name = "given " .. tile, shade = 1 }
    if clashes(game, x, y) then
      look = { name = "clashing given " .. tile, label = tile .. "!", fg = "#5c1010", bg = "#f2b8b0" }
    end
  elseif tile ~= EMPTY then
    look.fg = "#3b74c9"
    if clashes(game, x, y) then
      look = { name = "clashing " .. tile, label = tile .. "!", fg = "white", bg = "#c62828" }
    end
  end
  if tile == game.state.lit and not clashes(game, x, y) then
    look.name = "lit " .. (look.name or tile)
    look.shade, look.bg, look.fg = nil, "#ffe9a0", is_given(game, x, y) and "#2b2410" or "#1c4fa0"
  end
  look.border = ((x == 3 or x == 6) and "right " or "") .. ((y == 3 or y == 6) and "down" or "")
  return look
end

---@param game Game
---@return string
function rules.status(game)
  return "Cells left: " .. game:count(EMPTY) + game:count(MARKED)
end

return rules
