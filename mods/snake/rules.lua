local rules = {}

-- The snake is on the board. The tag of each part is the direction in which the snake goes on from there.
local EMPTY, HEAD, BODY, TAIL, APPLE, CRASHED = 0, 1, 2, 3, 4, 5
local LEFT, UP, RIGHT, DOWN = 1, 2, 3, 4
local DIRECTIONS = {
  [LEFT] = { name = "left", dx = -1, dy = 0, opposite = RIGHT, face = "<" },
  [UP] = { name = "up", dx = 0, dy = -1, opposite = DOWN, face = "^" },
  [RIGHT] = { name = "right", dx = 1, dy = 0, opposite = LEFT, face = ">" },
  [DOWN] = { name = "down", dx = 0, dy = 1, opposite = UP, face = "v" },
}
local FIRST_PACE = { slow = 320, normal = 220, fast = 140 } -- milliseconds a step
local LONGEST_QUEUE = 2

-- The cell that is one step from x, y. With walls, it may be off the board.
local function step(game, x, y, direction)
  x, y = x + DIRECTIONS[direction].dx, y + DIRECTIONS[direction].dy
  if options.walls then return x, y end
  return (x - 1) % game.width + 1, (y - 1) % game.height + 1
end

local function place(game, x, y, part, direction)
  game:set(x, y, part)
  game:set_tag(x, y, direction)
end

---@param game Game
function rules.setup(game)
  if game.width < 4 then error("The snake needs at least four columns.", 0) end
  for x, part in ipairs({ TAIL, BODY, HEAD }) do
    place(game, x + game.width // 6, (game.height + 1) // 2, part, RIGHT)
  end
  game.state.turns = {}
  game:spawn()
end

---@return integer
function rules.spawn()
  return APPLE
end

-- A key only joins a queue, and each tick takes one turn from it. So two quick keys both count.
---@param game Game
---@param dx integer
---@param dy integer
function rules.move(game, dx, dy)
  local turns = game.state.turns
  local last = turns[#turns] or game:tag(game:find(HEAD))
  for index, direction in ipairs(DIRECTIONS) do
    local is_a_turn = index ~= last and direction.opposite ~= last
    if direction.dx == dx and direction.dy == dy and is_a_turn and #turns < LONGEST_QUEUE then
      table.insert(turns, index)
    end
  end
end

local function pull_tail(game)
  local x, y = game:find(TAIL)
  local next_x, next_y = step(game, x, y, game:tag(x, y))
  game:set(x, y, EMPTY)
  place(game, next_x, next_y, TAIL, game:tag(next_x, next_y))
end

---@param game Game
function rules.tick(game)
  local x, y = game:find(HEAD)
  local direction = table.remove(game.state.turns, 1) or game:tag(x, y)
  local to_x, to_y = step(game, x, y, direction)
  local ahead = game:get(to_x, to_y)
  if ahead == nil or ahead == BODY then return place(game, x, y, CRASHED, direction) end

  place(game, x, y, BODY, direction)
  if ahead ~= APPLE then pull_tail(game) end -- The tail goes first, so the head may take its cell.
  place(game, to_x, to_y, HEAD, direction)
  if ahead == APPLE then
    game:add_to("score", 1)
    game:spawn()
  end
end

-- The wait shrinks with each apple, towards half of what it was at first.
---@param game Game
---@return integer milliseconds
function rules.pace(game)
  return math.floor(FIRST_PACE[options.speed] * (1 + 0.95 ^ game.score) / 2)
end

---@param game Game
function rules.win(game)
  return game:count(EMPTY) + game:count(APPLE) == 0
end

---@param game Game
function rules.lose(game)
  if game:find(CRASHED) then return true end
  local x, y = game:find(HEAD) -- `--board` can be anything.
  assert(x and DIRECTIONS[game:tag(x, y)] and game:find(TAIL), "a board needs a snake, such as 3:3 2:3 1:3")
end

-- A part is joined to the one that it leads to, and to the one that leads to it.
---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look?
function rules.look(tile, x, y, game)
  if tile == EMPTY or tile == APPLE then return end
  local sides, heading = {}, DIRECTIONS[game:tag(x, y)]
  for index, direction in ipairs(DIRECTIONS) do
    local other_x, other_y = step(game, x, y, index)
    local other = game:get(other_x, other_y)
    local leads_there = (tile == BODY or tile == TAIL) and direction == heading
    local leads_here = (other == BODY or other == TAIL) and game:tag(other_x, other_y) == direction.opposite
    if leads_there or leads_here then table.insert(sides, direction.name) end
  end
  local look = { join = table.concat(sides, " ") }
  if tile == HEAD then
    look.art, look.label, look.name = heading.name, heading.face, "head going " .. heading.name
  end
  return look
end

return rules
