-- What never changes during a game needs no place in `game.state`. We work it out once, here.
local flood = require("flood")
local room = require("collection").level(options.level)

local rows = room.rows or {}
room.height, room.goals = #rows, {}

local start = {}
for y, row in ipairs(rows) do
  for x in row:gmatch("()[.*+]") do
    table.insert(room.goals, { x = x, y = y })
  end
  for x in row:gmatch("()[@+]") do
    table.insert(start, { x = x, y = y })
  end
end

-- The picture's character at x, y. A short row ends in floor, and all around the picture is wall.
function room.at(x, y)
  if not rows[y] or x < 1 or x > room.width then return "#" end
  return x <= #rows[y] and rows[y]:sub(x, x) or "-"
end

function room.is_goal(x, y)
  return room.at(x, y):find("[.*+]") ~= nil
end

local steps = flood(start, function(x, y)
  return room.at(x, y) ~= "#"
end)

-- Whether this is bare floor that the walls keep the player from.
function room.is_outside(x, y)
  return room.at(x, y) == "-" and not steps(x, y)
end

-- Whether the player can walk up to the edge of the board, with no bricks to show that it is a wall.
room.is_open = false
for y = 1, room.height do
  for x = 1, room.width do
    if steps(x, y) and (x == 1 or y == 1 or x == room.width or y == room.height) then room.is_open = true end
  end
end

-- How many pushes take a lone box from x, y to the nearest goal; nil if it can reach none.
-- We pull a box away from the goals in every way there is. A pull needs two free cells in a row.
room.pushes = flood(room.goals, function(x, y, dx, dy)
  return room.at(x, y) ~= "#" and room.at(x + dx, y + dy) ~= "#"
end)

return room
