-- Finds a shortest way out by breadth-first search: all positions one drag away, then two, and so on.
--
-- To be quick, it packs a set of cells into one whole number, with a bit for each cell. `a & b` is then the
-- cells that two sets share, `a | b` is the cells of both, and `a & ~b` is a without b.
local cars = require("cars")

local SIDE = 6
local MOST_POSITIONS = 30000 -- far more than any level has; a set-up board may have more still

local function bit(x, y)
  return 1 << ((y - 1) * SIDE + x - 1)
end

-- The cells that the car covers at each place in its lane, from place 1, and the place where it is now.
local function places(car)
  local now, list = car.dx == 1 and car.x or car.y, {}
  for place = 1, SIDE - car.length + 1 do
    list[place] = 0
    for index = 0, car.length - 1 do
      list[place] = list[place] | bit(cars.cell(car, place - now + index))
    end
  end
  return list, now
end

-- Returns the car to drive first, how far, and the number of drags in all; or nothing if it finds no way.
return function(game)
  local all, lanes, red = cars.all(game), {}, nil
  if game.width ~= SIDE or game.height ~= SIDE or #all > 20 then return end

  -- A position is one number too: each car has three bits of it for its place.
  local start = { position = 0, taken = 0, drags = 0 }
  for i, car in ipairs(all) do
    local lane, place = places(car)
    lanes[i] = lane
    start.position, start.taken = start.position | (place << (3 * i)), start.taken | lane[place]
    if car.tile == cars.RED then red = i end
  end

  local queue, seen, exit = { start }, { [start.position] = true }, bit(SIDE, cars.EXIT_ROW)
  for _, from in ipairs(queue) do
    for i, lane in ipairs(lanes) do
      local place = (from.position >> (3 * i)) & 7
      local others = from.taken & ~lane[place]
      for way = -1, 1, 2 do
        local to = place + way
        while lane[to] and lane[to] & others == 0 do
          local position = from.position + ((to - place) << (3 * i))
          if not seen[position] then
            seen[position] = true
            local first, drags = from.first or { car = all[i], distance = to - place }, from.drags + 1
            if i == red and lane[to] & exit ~= 0 then return first.car, first.distance, drags end
            queue[#queue + 1] = { position = position, taken = others | lane[to], drags = drags, first = first }
          end
          to = to + way
        end
      end
    end
    if #queue > MOST_POSITIONS then return end
  end
end
