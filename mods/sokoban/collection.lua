-- The levels in the file that the option `collection` names. A bad level is described, and is never an error here,
-- so that the others can still be played.
local notes = require("notes")
local picture = require("picture")
local split = require("split")

-- Web pages and word processors have spaces of their own, and marks that take no room at all.
local PLAIN = {}
for code = 0x2000, 0x200A do
  PLAIN[utf8.char(code)] = " "
end
for _, code in ipairs({ 0xA0, 0x202F, 0x205F, 0x3000 }) do
  PLAIN[utf8.char(code)] = " "
end
for _, code in ipairs({ 0x200B, 0x2060, 0xFEFF }) do
  PLAIN[utf8.char(code)] = ""
end

local text = options.collection
if utf8.len(text) ~= #text then text = text:gsub("[\194\226\227\239][\128-\191]+", PLAIN) end
local starts, stops, is_spaced = split(text)

local function single_spaced(lines)
  return (lines:gsub("\n[ \t]*\n", "\n"))
end

local MOST_LEVELS = 100000 -- that tilemod lists
local MOST_NAMES = 65000 -- that there is time to read; the levels after them go by their numbers

local collection = { count = math.min(#starts, MOST_LEVELS) }

-- The notes between a board and the one before it.
local function gap_over(number)
  local from = (stops[number - 1] or 0) + 1
  local gap = text:sub(from, (starts[number] or 0) - 1)
  if is_spaced[number - 1] then gap = gap:gsub("^[ \t]*\n", "") end -- That blank line belongs to the last row.
  -- The notes of a spaced board are spaced too, unless one of them touches another, or the board.
  if (is_spaced[number - 1] or is_spaced[number]) and not (gap .. "#"):find("%S *\n *%S") then
    gap = single_spaced(gap)
  end
  return notes.read(starts[number] and gap or gap .. "\n\n")
end

local titles_are_below = #starts > 0 and notes.are_below(gap_over(1), gap_over(2), gap_over(#starts + 1))

-- The notes in that gap: those of the board before, and those of this one.
local function share(number)
  -- Under the last board there is no other to take a title.
  return notes.share(gap_over(number), titles_are_below or number > #starts)
end

local function board(number)
  local rows = text:sub(starts[number], stops[number])
  if is_spaced[number] then rows = single_spaced(rows) end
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
  for number = #names + 1, collection.count do
    names[number] = "Level " .. number
  end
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
    local fix = is_spaced[number] and fault.fix_if_spaced or fault.fix
    return { refusal = refusal:format(number, lines_above + 1, fault.cause, fix) }
  end
  local level, _, over = {}, share(number)
  level.rows, level.width = picture.rows(board(number))
  level.title, level.par = notes.title_and_par(over, share(number + 1), titles_are_below)
  return level
end

return collection
