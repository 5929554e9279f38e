-- Remembers everything that the hooks can reach, to notice when one of them changes it.

local debug = ...
local getinfo, getupvalue, setupvalue, upvalueid = debug.getinfo, debug.getupvalue, debug.setupvalue, debug.upvalueid
local getmetatable, setmetatable = debug.getmetatable, debug.setmetatable
local next, rawequal, rawget, rawset, tostring, type = next, rawequal, rawget, rawset, tostring, type
local globals, number_type = _G, math.type

-- How a value was reached: a variable's name, or a key of another place.
---@alias Place { parent: Place?, key: any, owner: function? }

local seen, tables, variables = {}, {}, {}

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
function audit.trust(library)
  for _, value in next, library do
    if type(value) == "function" then seen[value] = true end
    if type(value) == "table" and value ~= globals then audit.trust(value) end
  end
end

-- Returns the name of anything found that keeps state where it cannot be watched.
---@param name string?  nil for the globals
function audit.watch(root, name)
  local queue, opaque = {}, nil
  local function reach(value, parent, key, owner)
    if (type(value) == "table" or type(value) == "function") and not seen[value] then
      seen[value] = true
      queue[#queue + 1] = { value = value, parent = parent, key = key, owner = owner }
    end
  end
  reach(root, nil, name)
  local at = 1
  while queue[at] do
    local place = queue[at]
    local value = place.value
    if type(value) == "table" then
      place.copy, place.size, place.metatable = {}, 0, getmetatable(value)
      for key, held in next, value do
        place.copy[key], place.size = held, place.size + 1
        reach(held, place, key)
        reach(key, place, key)
      end
      reach(place.metatable, place, "<metatable>")
      tables[#tables + 1] = place
    else
      for index = 1, getinfo(value, "u").nups do
        local variable, held = getupvalue(value, index)
        if variable == "" then
          opaque = opaque or describe(place)
        elseif not seen[upvalueid(value, index)] then
          seen[upvalueid(value, index)] = true
          variables[#variables + 1] = { owner = value, index = index, key = variable, held = held }
          reach(held, nil, variable, value)
        end
      end
    end
    at = at + 1
  end
  return opaque
end

-- Lua takes 1 and 1.0 for equal, though they print differently, and NaN for unequal to itself.
---@return boolean
local function differs(a, b)
  if type(a) ~= "number" or type(b) ~= "number" then return not rawequal(a, b) end
  if a == b then return number_type(a) ~= number_type(b) end
  return a == a or b == b
end

---@return Place? changed
local function changed_entry(place)
  local value, copy, size = place.value, place.copy, 0
  for key, held in next, value do
    if not rawequal(copy[key], held) and differs(copy[key], held) then return { parent = place, key = key } end
    size = size + 1
  end
  if size ~= place.size then
    for key in next, copy do
      if rawget(value, key) == nil then return { parent = place, key = key } end
    end
  end
  if not rawequal(getmetatable(value), place.metatable) then return place end
end

-- A `__gc` that was added to the metatable later must stay unarmed: it would run with no budget.
local function put_metatable_back(place)
  local metatable = place.metatable
  local finalizer = metatable and rawget(metatable, "__gc")
  if finalizer ~= nil then rawset(metatable, "__gc", nil) end
  setmetatable(place.value, metatable)
  if finalizer ~= nil then rawset(metatable, "__gc", finalizer) end
end

-- Puts back whatever has changed, and describes the first of it.
function audit.restore()
  local first
  for i = 1, #variables do
    local variable = variables[i]
    local _, held = getupvalue(variable.owner, variable.index)
    if differs(held, variable.held) then
      first = first or variable
      setupvalue(variable.owner, variable.index, variable.held)
    end
  end
  for i = 1, #tables do
    local place = tables[i]
    local changed = changed_entry(place)
    if changed then
      first = first or changed
      for key in next, place.value do rawset(place.value, key, nil) end
      for key, held in next, place.copy do rawset(place.value, key, held) end
      put_metatable_back(place)
    end
  end
  if first then return describe(first) end
end

return audit
