-- Remembers everything that the hooks can reach, to notice when one of them changes it.
--
-- Variables and tables are compared with a copy after each hook. That costs as much as there is data, used or
-- not. So where there is much of it the tables are tracked instead, and only what was written is looked at.

local proxies, off_budget = ...
local getinfo, getupvalue, setupvalue, upvalueid = debug.getinfo, debug.getupvalue, debug.setupvalue, debug.upvalueid
local next, rawequal, rawget, rawlen, rawset, tostring, type = next, rawequal, rawget, rawlen, rawset, tostring, type
local globals, main_thread, number_type = _G, coroutine.running(), math.type
local differs, entries_of, own_metatable = proxies.differs, proxies.entries, proxies.own_metatable

-- How a value was reached: a variable's name, or a key of another place.
---@alias Place { value: any, parent: Place?, key: any, owner: function? }

-- The values that have been reached, and those that have been reached in more than one way.
local seen, shared = { [main_thread] = true }, {}
local variables, metatables = {}, {}
local compared, compared_entries = {}, 0
local tracked, journal = {}, { before = {} }

---@param place Place
---@return string path  like "deck.cards[3]"
---@return string variable  like "deck"
---@return string? file
local function describe(place)
  local path = ""
  while place.parent and place.parent.key ~= nil do
    local key = place.key
    local plain = type(key) == "number" or type(key) == "boolean"
    path = (type(key) == "string" and "." .. key or "[" .. (plain and tostring(key) or "...") .. "]") .. path
    place = place.parent
  end
  local variable = type(place.key) == "string" and place.key or "_G"
  return variable .. path, variable, place.owner and getinfo(place.owner, "S").short_src
end

local audit = {}

-- The host's functions keep state of their own, which no game depends on.
---@param library table
function audit.trust(library)
  for _, value in next, library do
    if type(value) == "function" then seen[value] = true end
  end
end

-- Keeps `t` out of the audit until it is watched by name, so that what it holds is named by a shorter way.
function audit.postpone(t)
  seen[t] = "postponed"
end

-- Starting to watch -----------------------------------------------------------------------------

-- Copies the table at `place`, and calls `reach` on all that it leads to.
---@param place Place
local function copy_table(place, reach)
  local t = place.value
  local entries, size = entries_of(t), 0
  local copy = {}
  for key, held in next, entries do
    copy[key], size = held, size + 1
    if type(held) ~= "number" then reach(held, place, key) end
    -- In a list, each key is the count so far.
    if key ~= size then reach(key, place, key) end
  end
  place.copy, place.size, place.metatable = copy, size, own_metatable(t)
  if place.metatable then metatables[place.metatable] = true end
  -- A class may have been watched, as a plain table, before any of its objects.
  if tracked[place.metatable] then proxies.release(place.metatable) end
  reach(place.metatable, place, "<metatable>")
end

---@param place Place
local function compare(place)
  place.number_types = {}
  for key, held in next, place.copy do
    place.number_types[key] = number_type(held)
  end
  compared[#compared + 1] = place
  compared_entries = compared_entries + place.size + 1
end

function journal.on_release(t)
  compare(tracked[t])
  tracked[t] = nil
end

-- Lua reads a metatable raw, and the length of a table with holes depends on how it was built.
---@param place Place
---@return boolean
local function may_be_tracked(place)
  local t = place.value
  return not metatables[t] and not rawequal(t, globals) and rawequal(entries_of(t), t) and rawlen(t) == #place.copy
end

-- Tables with a metatable are tracked only if they are many by themselves, since a proxy freezes metamethods.
---@param places Place[]
---@param max_compared integer
local function compare_or_track(places, max_compared)
  local entries, with_metatable = compared_entries, 0
  for i = 1, #places do
    entries = entries + places[i].size + 1
    if places[i].metatable then with_metatable = with_metatable + places[i].size + 1 end
  end
  for i = 1, #places do
    local place = places[i]
    if (place.metatable and with_metatable or entries) > max_compared and may_be_tracked(place) then
      proxies.track(place.value, place.copy, journal)
      tracked[place.value] = place
    else
      compare(place)
    end
  end
end

-- Returns the name of anything found that keeps state where it cannot be watched, and what it is.
---@param name string?  nil for the globals
---@param max_compared integer  how many entries may be compared in all, before more tables are tracked
---@return string?, string?
audit.watch = off_budget(function(root, name, max_compared)
  local queue, tables, opaque, opaque_kind = {}, {}, nil, nil
  local function reach(value, parent, key, owner)
    local kind = type(value)
    if seen[value] then
      shared[value] = true
    elseif kind == "table" or kind == "function" or kind == "thread" then
      seen[value] = true
      queue[#queue + 1] = { value = value, parent = parent, key = key, owner = owner }
    end
  end
  if seen[root] == "postponed" then seen[root] = nil end
  reach(root, nil, name)
  local at = 1
  while queue[at] do
    local place = queue[at]
    local value = place.value
    if type(value) == "table" then
      copy_table(place, reach)
      tables[#tables + 1] = place
    elseif type(value) == "thread" then
      opaque, opaque_kind = place, "a coroutine"
    else
      for index = 1, getinfo(value, "u").nups do
        local variable, held = getupvalue(value, index)
        if variable == "" then
          opaque, opaque_kind = place, type(held) == "thread" and "a coroutine" or "an iterator"
        elseif not seen[upvalueid(value, index)] then
          seen[upvalueid(value, index)] = true
          variables[#variables + 1] = { owner = value, index = index, key = variable, held = held }
          reach(held, nil, variable, value)
        end
      end
    end
    at = at + 1
  end
  compare_or_track(tables, max_compared)
  return opaque and describe(opaque), opaque_kind
end)

-- Finding changes -------------------------------------------------------------------------------

---@param place Place
---@return Place? changed
local function changed_entry(place)
  local entries, copy, number_types, size = entries_of(place.value), place.copy, place.number_types, 0
  for key, held in next, entries do
    -- The first two branches give what `differs` would, with fewer calls.
    local old, kind = copy[key], number_types[key]
    local is_same
    if kind == nil then
      is_same = rawequal(old, held)
    elseif kind == "integer" then
      is_same = old == held and number_type(held) == kind
    else
      is_same = not differs(old, held)
    end
    if not is_same then return { parent = place, key = key } end
    size = size + 1
  end
  if size ~= place.size then
    for key in next, copy do
      if rawget(entries, key) == nil then return { parent = place, key = key } end
    end
  end
  if not rawequal(own_metatable(place.value), place.metatable) then return place end
end

---@param place Place
local function put_back(place)
  local t = place.value
  for key in next, t do
    rawset(t, key, nil)
  end
  for key, held in next, place.copy do
    rawset(t, key, held)
  end
  -- This also ends a work list of `next`, whose snapshot has missed these writes.
  proxies.set_metatable(t, place.metatable)
end

---@return boolean
local function is_bare_table(value)
  return type(value) == "table" and not own_metatable(value) and next(entries_of(value)) == nil
end

-- Code that tidies up with `scratch = {}` leaves nothing behind, unless either table can be recognised elsewhere.
---@return boolean
local function is_tidying_up(old, new)
  return is_bare_table(old) and is_bare_table(new) and not shared[old] and not seen[new]
end

-- Puts back whatever has changed, and describes the first of it.
audit.restore = off_budget(function()
  local first
  for i = 1, #variables do
    local variable = variables[i]
    local _, held = getupvalue(variable.owner, variable.index)
    if differs(held, variable.held) then
      if not is_tidying_up(variable.held, held) then first = first or variable end
      setupvalue(variable.owner, variable.index, variable.held)
    end
  end
  for i = 1, #compared do
    local changed = changed_entry(compared[i])
    if changed then
      first = first or changed
      put_back(compared[i])
    end
  end
  local t, key = proxies.find_change(journal, differs)
  if t and not first then first = { parent = tracked[t], key = key } end
  proxies.undo(journal)
  if first then return describe(first) end
end)

-- Strings share a metatable, which no variable need lead to.
audit.string_metatable = getmetatable("")
metatables[audit.string_metatable] = true

return audit
