local rules = {}

local function fill(game, x, y, old, new)
  if game:get(x, y) ~= old then return end
  game:set(x, y, new)
  fill(game, x - 1, y, old, new)
  fill(game, x + 1, y, old, new)
  fill(game, x, y - 1, old, new)
  fill(game, x, y + 1, old, new)
end

---@param game Game
function rules.setup(game)
  for x, y in game:cells() do
    game:set(x, y, math.random(5))
  end
end

---@param game Game
---@param x integer
---@param y integer
function rules.click(game, x, y)
  local old, new = game:get(1, 1), game:get(x, y)
  if old ~= new then fill(game, 1, 1, old, new) end
end

---@param game Game
function rules.win(game)
  return game:count(game:get(1, 1)) == game.width * game.height
end

---@param game Game
function rules.lose(game)
  return game.moves >= 15
end

return rules
