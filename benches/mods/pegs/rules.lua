local rules = {}
local PEG = 1

---@param game Game
function rules.setup(game)
  for x, y in game:cells() do
    game:set(x, y, PEG)
  end
  game:set(3, 2, 0)
end

---@param game Game
---@param x integer
---@param y integer
function rules.click(game, x, y)
  local from = game.state.from
  if game:get(x, y) == PEG then
    game.state.from = { x = x, y = y }
  elseif from and math.abs(x - from.x) + math.abs(y - from.y) == 2 and (x == from.x or y == from.y) then
    local over_x, over_y = (x + from.x) // 2, (y + from.y) // 2
    if game:get(over_x, over_y) ~= PEG then return end
    game:set(over_x, over_y, 0)
    game:move(from.x, from.y, x, y)
    game.state.from = nil
  end
end

---@param game Game
function rules.win(game)
  return game:count(PEG) == 1
end

return rules
