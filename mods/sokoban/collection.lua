-- The levels in the file that the option `collection` names. A bad level is described, and is never an error here,
-- so that the others can still be played.
local notes = require("notes")
local picture = require("picture")
local split = require("split")

local text = options.collection
local starts, stops = split(text)

local MOST_LEVELS = 100000 -- that tilemod lists
local MOST_NAMES = 65000 -- that there is time to read; the levels after them go by their numbers

local collection = { count = math.min(#starts, MOST_LEVELS) }

-- The notes between a board and the one before it.
local function gap_over(number)
  local from = (stops[number - 1] or 0) + 1
  return notes.read(starts[number] and text:sub(from, starts[number] - 1) or text:sub(from) .. "\n\n")
end

local titles_are_below = #starts > 0 and notes.are_below(gap_over(1), gap_over(2), gap_over(#starts + 1))

-- The notes in that gap: those of the board before, and those of this one.
local function share(number)
  -- Under the last board there is no other to take a title.
  return notes.share(gap_over(number), titles_are_below or number > #starts)
end

local function board(number)
  local rows = text:sub(starts[number], stops[number])
  return rows:find(";", 1, true) and rows:gsub(";[^\n]*", "") or rows
end

-- A name for each level, with the cause if it cannot be played.
function collection.names()
  local names, _, over = {}, share(1)
  for number = 1, math.min(#starts, MOST_NAMES) do
    local under, over_next = share(number + 1)
    local name = notes.title_and_par(over, under, titles_are_below) or "Level " .. number
    local fault = picture.fault(board(number))
    names[number] = fault and ("Unplayable (%s): %s"):format(fault.cause, name) or name
    over = over_next
  end
  for number = #names + 1, collection.count do names[number] = "Level " .. number end
  return names
end

-- A level's `rows`, `width`, `title` and `par`; or, if it cannot be played, a `refusal` that says why.
function collection.level(number)
  if #starts == 0 then
    return { refusal = "There is no Sokoban level in this file. A level is rows of # @ $ and ., like #@ $.#" }
  elseif not starts[number] then
    return { refusal = ("There is no level %d. Choose one from 1 to %d."):format(number, #starts) }
  end
  local fault = picture.fault(board(number))
  if fault then
    local _, lines_above = text:sub(1, starts[number] - 1):gsub("\n", "")
    local refusal = "Level %d, at line %d, cannot be played: %s. %s"
    return { refusal = refusal:format(number, lines_above + 1, fault.cause, fault.fix) }
  end
  local level, _, over = {}, share(number)
  level.rows, level.width = picture.rows(board(number))
  level.title, level.par = notes.title_and_par(over, share(number + 1), titles_are_below)
  return level
end

return collection
