-- Makes one copy of `game.state` serve many calls, by taking back what each of them wrote.

local covers, differs, stand_in, off_budget = ...
local next, rawget, type = next, rawget, type

-- A table that differs only further down than this is reported as changed, and the host has a closer look.
local DEEPEST_COMPARED = 8

-- A tracked table that reads from `entries`, with the same done to each table in that.
---@param journal Journal
---@return table
local function tracked(entries, journal)
  for key, value in next, entries do
    if type(value) == "table" then entries[key] = tracked(value, journal) end
  end
  local t = stand_in(entries)
  covers.track(t, entries, journal)
  return t
end

-- Unlike the audit, a state takes a new table with the same contents for the same.
---@param depth integer?
---@return boolean
local function contents_differ(old, new, depth)
  depth = depth or 1
  if not differs(old, new) then return false end
  if type(old) ~= "table" or type(new) ~= "table" then return true end
  if depth > DEEPEST_COMPARED or covers.own_metatable(new) then return true end
  old, new = covers.entries(old), covers.entries(new)
  for key, value in next, old do
    if contents_differ(value, rawget(new, key), depth + 1) then return true end
  end
  for key in next, new do
    if rawget(old, key) == nil then return true end
  end
  return false
end

-- Returns the state to lend, a function that says whether it may have changed, and one that resets it and says
-- whether it could.
---@param state table
---@return table
---@return fun(): boolean
---@return fun(): boolean
return off_budget(function(state)
  local is_tracked = true
  local journal = { before = {}, on_release = function() is_tracked = false end }
  local function may_have_changed()
    return not is_tracked or covers.find_change(journal, contents_differ) ~= nil
  end
  local function reset()
    covers.undo(journal)
    return is_tracked
  end
  return tracked(state, journal), off_budget(may_have_changed), off_budget(reset)
end)
