local rules = {}

-- Ice is below zero: a frozen 64 is -64. mod.toml lists those as walls, and `slide` does the rest.

-- The frost stays away for as many moves as you have matches.
local function wind_clock(state)
  state.frost_in = math.max(1, state.matches)
end

---@param game Game
function rules.setup(game)
  game.state.matches = options.matches
  wind_clock(game.state)
  game:spawn()
  game:spawn()
end

---@return table<integer, number> odds
function rules.spawn()
  return { [2] = 0.9, [4] = 0.1 }
end

---@param a integer
---@param b integer
---@return integer? tile
function rules.merge(a, b)
  if a == b then return a + b end
end

-- The frost takes the largest tile that is still free; of equal ones, the first in reading order.
---@param game Game
function rules.after(game)
  local state, largest = game.state, game:max()
  state.frost_in = state.frost_in - 1
  if state.frost_in > 0 then return end
  wind_clock(state)
  local x, y = game:find(largest)
  if largest > 0 then game:set(x, y, -largest) end
end

-- With no ice this changes nothing, so it is no turn and wastes no match.
---@param game Game
function rules.action(game)
  local state, thawed = game.state, false
  if state.matches == 0 then return end
  for x, y, tile in game:cells() do
    if tile < 0 then
      game:set(x, y, -tile)
      thawed = true
    end
  end
  if thawed then
    state.matches = state.matches - 1
    wind_clock(state)
    state.frost_in = state.frost_in + 1 -- A thaw is a move too, so `after` is about to take one off.
  end
end

-- The winning tile counts even if it freezes as it is made.
---@param game Game
function rules.win(game)
  return game:max() >= options.target or game:count(-options.target) > 0
end

-- Ice is blue. For the last three moves, the frost's next victim turns white.
---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look?
function rules.look(tile, x, y, game)
  if tile < 0 then return { fg = "#0b3c5d", bg = "#a9e0f8" } end
  if tile > 0 and tile == game:max() and game.state.frost_in <= 3 then
    local first_x, first_y = game:find(tile)
    if x == first_x and y == first_y then return { fg = "#1565a8", bg = "white" } end
  end
end

---@param game Game
---@return string
function rules.status(game)
  return ("Frost in %d. Matches: %d"):format(game.state.frost_in, game.state.matches)
end

return rules
