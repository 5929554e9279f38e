local rules = {}

local function draw(game)
  game.state.next = 1 << math.random(4)
end

rules.setup = draw

---@param game Game
---@param x integer
function rules.click(game, x)
  if game:get(x, 1) ~= 0 then return end
  local tile, y = game.state.next, 1
  while game:get(x, y + 1) == 0 do
    y = y + 1
  end
  while game:get(x, y + 1) == tile do
    game:set(x, y + 1, 0)
    tile, y = 2 * tile, y + 1
    game.score = game.score + tile
  end
  game:set(x, y, tile)
  draw(game)
end

---@param game Game
---@return string
function rules.status(game)
  return "Next: " .. game.state.next
end

return rules
