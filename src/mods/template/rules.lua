-- The rules of your game. If you save this file while you play, your edits apply at once.
-- Each function below is a hook, and every hook is optional. .tilemod/api.lua describes all hooks and `game`.

---@type Rules
local rules = {}

-- The tile that appears after each move. With these weights it is a 2 nine times in ten, and otherwise a 4.
function rules.spawn()
  return { [2] = 9, [4] = 1 }
end

-- Tile `a` slides into tile `b`. Return what they become, or nothing if they don't merge.
function rules.merge(a, b)
  if a == b then return a + b end
end

-- Called after every turn. You need no hook for losing: the game ends by itself when no move is left.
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
