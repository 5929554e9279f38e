local rules = {}

---@param game Game
function rules.setup(game)
  game.state = { pot = 0, round = 1 }
end

---@param game Game
---@param name string
function rules.action(game, name)
  local state = game.state
  local die = name == "roll" and math.random(6)
  if die and die > 1 then
    state.pot = state.pot + die
    return
  end
  if not die then game.score = game.score + state.pot end
  state.pot, state.round = 0, state.round + 1
end

---@param game Game
function rules.lose(game)
  return game.state.round > 10
end

---@param game Game
---@return string
function rules.status(game)
  return ("Round %d. Pot: %d"):format(game.state.round, game.state.pot)
end

return rules
