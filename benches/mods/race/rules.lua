local rules = {}

local GOAL = 40

---@param game Game
function rules.setup(game)
  game.state = { turn = 1, pot = 0, banks = { 0, 0 } }
end

---@param game Game
function rules.player(game)
  return game.state.turn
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
  if not die then state.banks[state.turn] = state.banks[state.turn] + state.pot end
  state.pot, state.turn = 0, 3 - state.turn
end

---@param game Game
function rules.result(game)
  for player, bank in ipairs(game.state.banks) do
    if bank >= GOAL then return player end
  end
end

---@param game Game
---@return string
function rules.status(game)
  local state = game.state
  return ("%d to %d. Player %d has a pot of %d."):format(state.banks[1], state.banks[2], state.turn, state.pot)
end

return rules
