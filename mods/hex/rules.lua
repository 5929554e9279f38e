local rules = {}

local HOLE = -1

-- Each row is drawn half a tile right of the one above, so the 5x5 board leans.
-- Cutting off its two sharp corners leaves a hexagon:
--
--   # # . . .
--    # . . . .
--     . . . . .
--      . . . . #
--       . . . # #
--
---@param game Game
function rules.setup(game)
  for x, y in game:cells() do
    if x + y < 4 or x + y > 8 then game:set(x, y, HOLE) end
  end
  game:spawn()
  game:spawn()
end

-- With 19 cells and six directions, a game of 2s and 4s would go on for hours.
-- Four kinds of new tile make it quicker, and crowd the board.
---@return table<integer, number> odds  each tile that can appear, and how likely it is
function rules.spawn()
  return { [2] = 1, [4] = 1, [8] = 1, [16] = 1 }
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
