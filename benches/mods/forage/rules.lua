local rules = {}
local WALKER, BERRY, HEDGE = 1, 2, 3

local function grow(game)
  local free = game:empty()
  local cell = free[math.random(#free)]
  game:set(cell.x, cell.y, BERRY)
end

---@param game Game
function rules.setup(game)
  for x, y in game:cells() do
    if x % 4 == 0 and y ~= (x == 4 and 11 or 1) then game:set(x, y, HEDGE) end
  end
  game:set(1, 1, WALKER)
  grow(game)
end

---@param game Game
---@param dx integer
---@param dy integer
function rules.move(game, dx, dy)
  local x, y = game:find(WALKER)
  local ahead = game:get(x + dx, y + dy)
  if not ahead or ahead == HEDGE then return end
  game:move(x, y, x + dx, y + dy)
  if ahead == BERRY then
    game.score = game.score + 1
    grow(game)
  end
end

return rules
