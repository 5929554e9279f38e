-- What never changes during a game needs no place in `game.state`. We work it out once, here.
local level = require("levels")[options.level]

local rows, goals = {}, {}
for row in level.picture:gmatch("%S+") do
  table.insert(rows, row)
  for x in row:gmatch("()[.*+]") do table.insert(goals, { x = x, y = #rows }) end
end

local room = { width = #rows[1], height = #rows, goals = goals }

-- The picture's character at x, y. All around the picture is wall.
function room.at(x, y)
  return rows[y] and x >= 1 and x <= #rows[y] and rows[y]:sub(x, x) or "#"
end

local function key(x, y)
  return y * 100 + x
end

-- Pull a box away from the goals in every way there is. A pull needs two free cells in a row.
local pushes, queue = {}, { table.unpack(goals) }
for _, goal in ipairs(goals) do pushes[key(goal.x, goal.y)] = 0 end
for _, cell in ipairs(queue) do
  for _, step in ipairs({ { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }) do
    local x, y = cell.x + step[1], cell.y + step[2]
    if room.at(x, y) ~= "#" and room.at(x + step[1], y + step[2]) ~= "#" and not pushes[key(x, y)] then
      pushes[key(x, y)] = pushes[key(cell.x, cell.y)] + 1
      table.insert(queue, { x = x, y = y })
    end
  end
end

-- How many pushes take a lone box from x, y to the nearest goal; nil if it can reach none.
function room.pushes(x, y)
  return pushes[key(x, y)]
end

return room
