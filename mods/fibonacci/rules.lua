local rules = {}

-- place[n] is where n comes in the sequence 1, 2, 3, 5, 8, ...
local place = {}
local this, following = 1, 2
for i = 1, 77 do
  place[this] = i
  this, following = following, this + following
end

---@return integer tile
function rules.spawn()
  return 1
end

---@param a integer
---@param b integer
---@return integer? tile
function rules.merge(a, b)
  local neighbours = place[a] and place[b] and math.abs(place[a] - place[b]) == 1
  if neighbours or (a == 1 and b == 1) then return a + b end
end

---@param game Game
function rules.win(game)
  return game:max() >= options.target
end

-- Every step of the sequence gets the theme's next colour.
---@param tile integer
---@return Look
function rules.look(tile)
  return { shade = place[tile] }
end

return rules
