local rules = {}

-- The tag of a frozen tile. Any other tile has the tag 0.
local ICE = 1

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

---@param tag integer
function rules.wall(_, tag)
  return tag == ICE
end

-- The frost takes the largest tile that is still free; of equal ones, the first in reading order.
---@param game Game
function rules.after(game)
  local state, victim = game.state, { tile = 0 }
  for x, y, tile in game:cells() do
    if tile > victim.tile and game:tag(x, y) ~= ICE then victim = { x = x, y = y, tile = tile } end
  end
  state.frost_in = state.frost_in - 1
  state.in_danger = state.frost_in <= 3 and victim or nil
  if state.frost_in > 0 then return end
  wind_clock(state)
  state.in_danger = nil
  if victim.x then game:set_tag(victim.x, victim.y, ICE) end
end

-- With no ice this changes nothing, so it is no turn and wastes no match.
---@param game Game
function rules.action(game)
  local state, thawed = game.state, false
  if state.matches == 0 then return end
  for x, y in game:cells() do
    if game:tag(x, y) == ICE then
      game:set_tag(x, y, 0)
      thawed = true
    end
  end
  if thawed then
    state.matches = state.matches - 1
    wind_clock(state)
    state.frost_in = state.frost_in + 1 -- A thaw is a move too, so `after` is about to take one off.
  end
end

---@param game Game
function rules.win(game)
  return game:max() >= options.target
end

-- Ice is blue, and below zero. For the last three moves, the frost's next victim turns white.
---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look?
function rules.look(tile, x, y, game)
  if game:tag(x, y) == ICE then return { label = -tile, fg = "#0b3c5d", bg = "#a9e0f8" } end
  local victim = game.state.in_danger
  if victim and victim.x == x and victim.y == y then return { fg = "#1565a8", bg = "white" } end
end

---@param game Game
---@return string
function rules.status(game)
  return ("Frost in %d. Matches: %d"):format(game.state.frost_in, game.state.matches)
end

return rules
