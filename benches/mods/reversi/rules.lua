local rules = {}

local DIRECTIONS = { { -1, -1 }, { 0, -1 }, { 1, -1 }, { -1, 0 }, { 1, 0 }, { -1, 1 }, { 0, 1 }, { 1, 1 } }

--- How many discs `player` would turn in one direction from x, y.
local function enclosed(game, player, x, y, dx, dy)
  local length = 1
  while game:get(x + length * dx, y + length * dy) == 3 - player do
    length = length + 1
  end
  return length > 1 and game:get(x + length * dx, y + length * dy) == player and length - 1 or 0
end

local function is_legal(game, player, x, y)
  if game:get(x, y) ~= 0 then return false end
  for _, step in ipairs(DIRECTIONS) do
    if enclosed(game, player, x, y, step[1], step[2]) > 0 then return true end
  end
  return false
end

local function can_move(game, player)
  for y = 1, game.height do
    for x = 1, game.width do
      if is_legal(game, player, x, y) then return true end
    end
  end
  return false
end

---@param game Game
function rules.setup(game)
  local x, y = game.width // 2, game.height // 2
  game:set(x, y, 2)
  game:set(x + 1, y + 1, 2)
  game:set(x + 1, y, 1)
  game:set(x, y + 1, 1)
  game.state.turn = 1
end

---@param game Game
function rules.player(game)
  return game.state.turn
end

---@param game Game
function rules.click(game, x, y)
  local player = game.state.turn
  if not is_legal(game, player, x, y) then return end
  for _, step in ipairs(DIRECTIONS) do
    for distance = 1, enclosed(game, player, x, y, step[1], step[2]) do
      game:set(x + distance * step[1], y + distance * step[2], player)
    end
  end
  game:set(x, y, player)
  game.state.turn = 3 - player
end

---@param game Game
function rules.action(game)
  if not can_move(game, game.state.turn) then game.state.turn = 3 - game.state.turn end
end

---@param game Game
function rules.result(game)
  if can_move(game, 1) or can_move(game, 2) then return nil end
  local lead = game:count(1) - game:count(2)
  return lead > 0 and 1 or lead < 0 and 2 or "draw"
end

return rules
