local rules = {}

---@return table<integer, number> odds  each tile that can appear, and how likely it is
function rules.spawn()
  return { [2] = 1 - options.four_chance, [4] = options.four_chance }
end

---@param a integer  the tile that slides
---@param b integer  the tile that it meets
---@return integer? tile  what they make, or nothing if they don't merge
function rules.merge(a, b)
  if a == b then return a + b end
end

---@param game Game
function rules.win(game)
  return game:max() >= options.target
end

return rules
