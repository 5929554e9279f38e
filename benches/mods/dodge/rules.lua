local rules = {}
local RUNNER, ROCK = 1, 2

---@param game Game
function rules.setup(game)
  game:set(3, game.height, RUNNER)
end

---@param game Game
---@param dx integer
---@param dy integer
function rules.move(game, dx, dy)
  local x = game:find(RUNNER) + dx
  if dy < 0 or x < 1 or x > game.width then return end
  for y = game.height, 1, -1 do
    for column = 1, game.width do
      game:set(column, y, game:get(column, y - 1) or (math.random(10) <= 3 and ROCK or 0))
    end
  end
  if game:get(x, game.height) == ROCK then return end
  game:set(x, game.height, RUNNER)
  game.score = game.score + 1
end

---@param game Game
function rules.lose(game)
  return not game:find(RUNNER)
end

return rules
