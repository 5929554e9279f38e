-- The rules of your game. Save this file while you play, and they change at once.
-- Every hook is optional. .tilemod/api.lua describes them all, and all that `game` can do.

---@type Rules
local rules = {}

-- What appears after each move: one tile, or several, each with its weight.
function rules.spawn()
  return { [2] = 9, [4] = 1 }
end

-- Tile `a` slides into tile `b`. Return what they become, or nothing if they don't merge.
function rules.merge(a, b)
  if a == b then return a + b end
end

-- Asked after every turn. A game with no move left is lost without a hook of yours.
function rules.win(game)
  return game:max() >= options.target
end

-- A line of text beside the board.
function rules.status(game)
  return "Reach " .. options.target .. ". Free cells: " .. game:count(0)
end

-- To try an action, uncomment this, and `bomb` in mod.toml.
-- function rules.action(game, name)
--   for x, y, tile in game:cells() do
--     if name == "bomb" and tile == 2 then game:set(x, y, 0) end
--   end
-- end

return rules
