local rules = {}

---@param game Game
function rules.setup(game)
  game.state.bombs = 3
  game:spawn()
  game:spawn()
end

function rules.spawn()
  return { [2] = 9, [4] = 1 }
end

---@param a integer
---@param b integer
function rules.merge(a, b)
  if a == b then return a + b end
end

---@param game Game
function rules.action(game)
  if game.state.bombs == 0 then return end
  game.state.bombs = game.state.bombs - 1
  for x, y, tile in game:cells() do
    if tile <= 4 then game:set(x, y, 0) end
  end
end

---@param game Game
function rules.win(game)
  return game:max() >= 2048
end

---@param game Game
---@return string
function rules.status(game)
  return "Bombs: " .. game.state.bombs
end

return rules
