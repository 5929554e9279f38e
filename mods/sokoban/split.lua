-- Finds the boards in a level file. This runs for every game, so it only tells boards from the text around them.

local NEWLINE = ("\n"):byte()

-- Whether a line is a row of a board, rather than a title, a comment or a solution.
local function is_row(line)
  if line:find(";", 1, true) then line = line:match("^[^;]*") end -- A remark may follow a row.
  if line == "" then return false end
  if line:find("^%s*[#@+$*._-][# .$*@+_\t-]*$") then return true end
  if line:find("^[%s#@+$*._pPbB%d()|-]*$") then
    -- Letters and counts also make titles, such as "12", "# 3.", "2b" and "## 4 ##".
    if line:find("%d[.b)]?%s*$") or line:find("^#+ %d+ #+$") then return false end
    return line:find("[#@$*|]") or line:find("^%s*%d+[_-]")
  end
  -- A row with a slip in it still lies between walls. So may a comment, but "# Easy ones #" has words.
  if not line:find("^[%s%d_-]*[^;:#%s%d_-]?#+[^#][^#]*#") then return false end
  local has_words = line:find("%a%a%a") or line:find("[\128-\255][\128-\255][\128-\255][\128-\255]")
  return not has_words or line:find("^[%s#._-]*[@$]")
end

-- Rows may be mere ornament, like a line of # or of stars.
local function is_board(rows)
  if rows:find("@", 1, true) or rows:find("p", 1, true) then return true end
  return rows:find("#") and rows:find("[$.*+PbB]") and (rows:find("[\n|].") or rows:find("[$b]"))
end

-- A line of dashes is an empty row, unless it has a player on each side: then it parts two levels.
local function parting(rows, first)
  if not rows:find("\n---", first, true) then return nil end
  local from, to = rows:find("\n%-%-%-+\n", rows:find("[@+pP]", first) or #rows)
  if from and rows:find("[@+pP]", to) then return from, to end
end

-- Where the "Comment-End:" is, if this line opens a comment that has one. A board in a comment is only a drawing.
local function comment_end(text, line, at)
  if line:sub(1, 8):lower() ~= "comment:" then return nil end
  local _, stop, mark = text:find("\n[Cc][Oo][Mm][Mm][Ee][Nn][Tt]([:_-])", at)
  return mark ~= ":" and stop
end

-- The line that starts at `at`, and where it ends.
local function line_at(text, at)
  -- In a long text, a plain `find` is several times as fast as a pattern.
  local line_end = text:find("\n", at, true) or #text + 1
  return text:sub(at, line_end - 1), line_end
end

-- Some files have a blank line after every row. If the `top` row, which ends at `top_end`, begins such a board, this
-- returns where that stops. A row that is a board by itself is a level of one line, and begins none.
local function spaced_stop(text, top, top_end)
  local row_end, stop = top_end, nil
  while true do
    local between, between_end = line_at(text, row_end + 1)
    if between:find("%S") or not stop and is_board(top) then return stop end
    local row
    row, row_end = line_at(text, between_end + 1)
    -- Rows that touch each other are an ordinary board.
    if not is_row(row) or row:find("|", 1, true) or is_row((line_at(text, row_end + 1))) then return stop end
    stop = math.min(row_end, #text)
  end
end

-- Returns three lists: where in the text each board starts, where it stops, and whether its rows are spaced.
return function(text)
  local starts, stops, is_spaced = {}, {}, {}

  local function add(start, stop, spaced)
    local rows, first = text:sub(start, stop), 1
    while first <= #rows do
      local last, rule_end = parting(rows, first)
      last = last or #rows
      if is_board(rows:sub(first, last)) then
        table.insert(starts, start + first - 1)
        table.insert(stops, start + last - 1)
        is_spaced[#starts] = spaced
      end
      first = (rule_end or last) + 1
    end
  end

  local at, start = 1, nil
  while at <= #text do
    local line, line_end = line_at(text, at)
    if is_row(line) then
      local stop = not start and spaced_stop(text, line, line_end)
      if stop then
        add(at, stop, true)
        line_end = stop
      else
        start = start or at
      end
    else
      if start then add(start, at - 1) end
      start = nil
      line_end = comment_end(text, line, at) or line_end
      while text:byte(line_end + 1) == NEWLINE do
        line_end = line_end + 1
      end
    end
    at = line_end + 1
  end
  if start then add(start, #text) end
  return starts, stops, is_spaced
end
