local fewest_presses = require("solver")

local rules = {}

local OFF, ON = 0, 1

local function flip(game, x, y)
  local tile = game:get(x, y) -- nil off the board
  if tile then game:set(x, y, tile == OFF and ON or OFF) end
end

local function press(game, x, y)
  flip(game, x, y)
  flip(game, x - 1, y)
  flip(game, x + 1, y)
  flip(game, x, y - 1)
  flip(game, x, y + 1)
end

local function lit(game)
  return game.width * game.height - game:count(OFF)
end

-- A press undoes itself, so a board made by presses can always be solved by the same ones.
-- Pressing more than half of the cells would make it no harder.
---@param game Game
function rules.setup(game)
  local cells = game:empty()
  for _ = 1, math.min(options.presses, (#cells + 1) // 2) do
    local cell = table.remove(cells, math.random(#cells))
    press(game, cell.x, cell.y)
  end
  if lit(game) == 0 then press(game, 1, 1) end -- A few sets of presses cancel out.
end

---@param game Game
---@param x integer
---@param y integer
---@param button "left"|"right"
function rules.click(game, x, y, button)
  if button == "left" then press(game, x, y) end
end

---@param game Game
function rules.win(game)
  return lit(game) == 0
end

---@param game Game
---@return string
function rules.status(game)
  local warning = fewest_presses(game) and "" or ". This board has no solution."
  return "Lights on: " .. lit(game) .. warning
end

-- For hints. Fewer lights is a poor guide, so we count the presses that are really left.
---@param game Game
---@return number
function rules.evaluate(game)
  return -(fewest_presses(game) or lit(game))
end

return rules
