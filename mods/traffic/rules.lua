local cars = require("cars")
local levels = require("levels")
local solve = require("solver")

local rules = {}

-- A car's tile is the place of its letter here. Each letter is the initial of its colour.
local LETTERS = "RBGYPCOKLNTVMS"
local COLOURS = {
  "red",
  "blue",
  "green",
  "yellow",
  "purple",
  "cyan",
  "orange",
  "khaki",
  "lime",
  "navy",
  "teal",
  "violet",
  "mint",
  "slate",
}
local NEIGHBOURS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }

local function name(car)
  return (COLOURS[car.tile] or "other") .. (car.length > 2 and " truck" or " car")
end

---@return string[] names
function rules.levels()
  local names = {}
  for i, level in ipairs(levels) do
    names[i] = level.name
  end
  return names
end

---@param game Game
function rules.setup(game)
  local picture = levels[options.level].picture:gsub("%s", "")
  for x, y in game:cells() do
    local index = (y - 1) * game.width + x
    game:set(x, y, LETTERS:find(picture:sub(index, index), 1, true) or 0)
  end
end

-- The grabbed cell follows the drag along the car's lane, until something is in the way.
---@param game Game
---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
function rules.drag(game, x, y, to_x, to_y)
  local car = cars.at(game, x, y)
  if not car then return end
  local back, on = cars.range(game, car)
  local distance = math.max(back, math.min(on, (to_x - x) * car.dx + (to_y - y) * car.dy))
  if distance == 0 then return end
  for step = 1, car.length do
    -- The leading tile goes first, or the others would run over it.
    local index = distance > 0 and car.length - step or step - 1
    local from_x, from_y = cars.cell(car, index)
    game:move(from_x, from_y, cars.cell(car, index + distance))
  end
end

-- Many drags do the same thing. This lists one for each place that a car can reach.
---@param game Game
---@return string[] commands
function rules.inputs(game)
  local commands = {}
  for _, car in ipairs(cars.all(game)) do
    local back, on = cars.range(game, car)
    for distance = back, on do
      if distance ~= 0 then table.insert(commands, cars.command(car, distance)) end
    end
  end
  return commands
end

---@param game Game
function rules.win(game)
  return game:get(game.width, cars.EXIT_ROW) == cars.RED
end

---@param game Game
---@return string? command
---@return string? why
function rules.hint(game)
  local car, distance, drags = solve(game)
  if not car then return end
  local way = car.dx == 1 and (distance < 0 and "left" or "right") or (distance < 0 and "up" or "down")
  local why = ("Move the %s %s by %d. Moves to go: %d."):format(name(car), way, math.abs(distance), drags)
  return cars.command(car, distance), why
end

-- `join` closes the gaps between a car's tiles, so that it is drawn as one piece.
---@param tile integer
---@param x integer
---@param y integer
---@param game Game
---@return Look?
function rules.look(tile, x, y, game)
  if tile == 0 then return end
  local sides = {}
  for side, step in pairs(NEIGHBOURS) do
    if game:get(x + step[1], y + step[2]) == tile then table.insert(sides, side) end
  end
  return { join = table.concat(sides, " "), name = name(cars.at(game, x, y)) }
end

---@param side "left"|"right"|"up"|"down"
---@param index integer
---@return string?
function rules.clue(side, index)
  if side == "right" and index == cars.EXIT_ROW then return "EXIT" end
end

---@param game Game
---@return string
function rules.status(game)
  local level = levels[options.level]
  local text = ("%s. Par %d."):format(level.name, level.par)
  if not rules.win(game) then return text end
  if game.moves <= level.par then return text .. " A perfect drive!" end
  return ("%s You were %d over."):format(text, game.moves - level.par)
end

return rules
