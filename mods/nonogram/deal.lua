-- Makes a picture that can be solved one line at a time, and so has only one solution.
-- Cells are numbered row by row, from 1.
local line = require("line")

local CROSSED, BLANK, FILLED = -1, 0, 1

-- The cells of each row, and then of each column.
local function all_lines(width, height)
  local lines = {}
  for i = 1, height + width do
    lines[i] = {}
  end
  for cell = 1, width * height do
    table.insert(lines[(cell - 1) // width + 1], cell)
    table.insert(lines[height + (cell - 1) % width + 1], cell)
  end
  return lines
end

local function pick(values, keys)
  local picked = {}
  for i, key in ipairs(keys) do
    picked[i] = values[key]
  end
  return picked
end

-- Random heights are blurred into hills, and the higher ground is filled.
local function blobs(count, lines, twin)
  local heights = {}
  for cell = 1, count do
    heights[cell] = heights[twin(cell)] or math.random(0, 255)
  end
  for _ = 1, count <= 100 and 1 or count <= 900 and 2 or 5 do -- Larger boards get wider hills.
    for _, cells in ipairs(lines) do
      local old = pick(heights, cells)
      for i, cell in ipairs(cells) do
        heights[cell] = (old[i - 1] or old[i]) + 2 * old[i] + (old[i + 1] or old[i])
      end
    end
  end
  local sorted, picture = table.move(heights, 1, count, 1, {}), {}
  table.sort(sorted)
  for cell = 1, count do
    picture[cell] = heights[cell] > (sorted[count * 45 // 100] or -1) and FILLED or CROSSED
  end
  return picture
end

-- Solves line by line, and returns the empty cells of the picture that this leaves open.
local function doubtful(picture, lines)
  local tiles, clues = {}, {}
  for cell = 1, #picture do
    tiles[cell] = BLANK
  end
  for i, cells in ipairs(lines) do
    clues[i] = line.clue(pick(picture, cells))
  end
  repeat
    local changed = false
    for i, cells in ipairs(lines) do
      for j, tile in ipairs(line.settle(pick(tiles, cells), clues[i])) do
        if tiles[cells[j]] ~= tile then
          tiles[cells[j]], changed = tile, true
        end
      end
    end
  until not changed
  local cells = {}
  for cell, tile in ipairs(tiles) do
    if tile == BLANK and picture[cell] == CROSSED then table.insert(cells, cell) end
  end
  return cells
end

---@return string[] rows  with "#" for a filled cell and "." for an empty one
local function deal(width, height, mirrored)
  -- The cell that must be like this one: the one across the middle of its row, or just itself.
  local function twin(cell)
    return mirrored and cell + width - 1 - 2 * ((cell - 1) % width) or cell
  end

  local lines = all_lines(width, height)
  local picture = blobs(width * height, lines, twin)

  -- Fill some of the doubtful cells until none is left. This must end, since a full picture has none.
  repeat
    local cells = doubtful(picture, lines)
    for _ = 1, (#cells + 9) // 10 do
      local cell = cells[math.random(#cells)]
      picture[cell], picture[twin(cell)] = FILLED, FILLED
    end
  until #cells == 0

  -- Terminals are short of rows, so start again if a column's clue is tall.
  for x = 1, width do
    local clue = line.clue(pick(picture, lines[height + x]))
    if #clue > math.max(4, height // 3 - 1) then return deal(width, height, mirrored) end
  end

  local rows = {}
  for y = 1, height do
    rows[y] = table.concat(pick({ [FILLED] = "#", [CROSSED] = "." }, pick(picture, lines[y])))
  end
  return rows
end

return deal
