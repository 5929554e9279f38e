local rules = {}

-- Each line's middle cell, and the step to its ends.
local LINES = {
  { 2, 1, 1, 0 },
  { 2, 2, 1, 0 },
  { 2, 3, 1, 0 },
  { 1, 2, 0, 1 },
  { 2, 2, 0, 1 },
  { 3, 2, 0, 1 },
  { 2, 2, 1, 1 },
  { 2, 2, 1, -1 },
}

function rules.setup() end

---@param game Game
function rules.player(game)
  return game:count(1) > game:count(2) and 2 or 1
end

---@param game Game
function rules.click(game, x, y)
  if game:get(x, y) == 0 then game:set(x, y, rules.player(game)) end
end

---@param game Game
function rules.result(game)
  for _, line in ipairs(LINES) do
    local x, y, dx, dy = table.unpack(line)
    local mark = game:get(x, y)
    if mark > 0 and game:get(x - dx, y - dy) == mark and game:get(x + dx, y + dy) == mark then return mark end
  end
  if game:count(0) == 0 then return "draw" end
end

return rules
