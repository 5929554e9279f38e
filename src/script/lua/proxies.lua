-- Proxies that note each write to a table, so that the host need not read the whole table to find changes.
--
-- To *track* a table, we move its entries to another table and give it a metatable, which `proxy.rs` describes. Its
-- `__index` reads the entries, and its `__newindex` notes each write in a journal. A table that the mod passes to
-- `setmetatable` is *released*, which makes it an ordinary table again.

local ENTRIES, length, set_metatable, table_numbered_like, off_budget = ...
local metatable_of, number_type = debug.getmetatable, math.type
local error, next, rawequal, rawget, rawset, type = error, next, rawequal, rawget, rawset, type

---@class Journal
---@field before table<table, table<any, { [1]: any }>>  what each key of each table held before it was written
---@field on_release fun(t: table)

-- What a proxy takes over from the table's own metatable.
local METAFIELD_NAMES = [[
  add sub mul div mod pow unm idiv band bor bxor bnot shl shr concat len eq lt le
  index call close name tostring pairs metatable
]]
local METAFIELDS = {}
for name in METAFIELD_NAMES:gmatch("%a+") do
  METAFIELDS["__" .. name] = true
end

local proxies = { set_metatable = set_metatable }

-- The table that really holds the entries of `t`.
---@return table
local function entries_of(t)
  local metatable = metatable_of(t)
  return metatable and rawget(metatable, ENTRIES) or t
end
proxies.entries = entries_of

-- The metatable that the mod gave `t`.
---@return table?
function proxies.own_metatable(t)
  local metatable = metatable_of(t)
  if metatable and rawget(metatable, ENTRIES) then return metatable.own end
  return metatable
end

-- The entries are not written raw, here and below, since `next` may have made their table a work list.
local store = off_budget(function(t, key, value)
  local metatable = metatable_of(t)
  local entries, journal = metatable[ENTRIES], metatable.journal
  local before = journal.before[t] or {}
  journal.before[t] = before
  before[key] = before[key] or { rawget(entries, key) }
  entries[key] = value
end)

local function assign(t, key, value)
  local metatable = metatable_of(t)
  local handler = metatable.own and rawget(metatable.own, "__newindex")
  if handler == nil or rawget(metatable[ENTRIES], key) ~= nil then
    if key == nil or key ~= key then error("table index is " .. (key and "NaN" or "nil"), 2) end
    return store(t, key, value)
  elseif type(handler) == "function" then
    return handler(t, key, value)
  end
  handler[key] = value
end

---@param journal Journal
local function undo_table(t, journal)
  local entries = entries_of(t)
  for key, old in next, journal.before[t] or {} do
    entries[key] = old[1]
  end
  journal.before[t] = nil
end

-- The table that held the entries is left as it was when the tracking began, for the audit to compare with.
function proxies.release(t)
  local metatable = metatable_of(t)
  for key, value in next, metatable[ENTRIES] do
    rawset(t, key, value)
  end
  undo_table(t, metatable.journal)
  set_metatable(metatable[ENTRIES], nil)
  set_metatable(t, metatable.own)
  metatable.journal.on_release(t)
end
local release = off_budget(proxies.release)

-- From now on, writes to `t` are noted in `journal`. `copy` is a copy of its entries, and takes their place.
---@param journal Journal
function proxies.track(t, copy, journal)
  for key in next, t do
    t[key] = nil
  end
  local own = proxies.own_metatable(t)
  local metatable = { [ENTRIES] = copy, journal = journal, store = store, release = release, __newindex = assign }
  if own then
    metatable.own = own
    for name in next, METAFIELDS do
      metatable[name] = rawget(own, name)
    end
    local index = metatable.__index
    local function call_index(_, key)
      return index(t, key)
    end
    set_metatable(copy, index and { __index = type(index) == "function" and call_index or index } or nil)
  end
  metatable.__index, metatable.__len = copy, metatable.__len or length
  set_metatable(t, metatable)
end

-- A table through which a script can read `values`, but not change them.
---@param on_unknown fun(values: table, key: any)
---@param on_write fun(t: table, key: any)
---@return table
function proxies.read_only(values, on_unknown, on_write)
  set_metatable(values, { __index = on_unknown })
  return set_metatable({}, {
    [ENTRIES] = values,
    own = {},
    store = on_write,
    __index = values,
    __newindex = on_write,
    __metatable = false,
  })
end

-- Unlike `~=`, this tells 1 from 1.0 and 0.0 from -0.0, since they print differently. NaN equals itself here.
---@return boolean
local function differs(a, b)
  if not rawequal(a, b) then return a == a or b == b end
  local kind = number_type(a)
  return kind ~= nil and (kind ~= number_type(b) or (a == 0 and 1 / a ~= 1 / b))
end
proxies.differs = differs

-- Returns a table in the journal that has changed, and the key at which it has.
---@param journal Journal
---@param has_changed fun(old: any, new: any): boolean
---@return table?, any
function proxies.find_change(journal, has_changed)
  for t, before in next, journal.before do
    for key, old in next, before do
      if has_changed(old[1], rawget(entries_of(t), key)) then return t, key end
    end
  end
end

-- Takes back every write in the journal, and empties it.
---@param journal Journal
function proxies.undo(journal)
  for t in next, journal.before do
    undo_table(t, journal)
  end
end

-- A table that differs only further down than this is reported as changed, and the host has a closer look.
local DEEPEST_COMPARED = 8

-- Returns a tracked table that reads from `entries`. The tables inside it are tracked too.
---@param journal Journal
---@return table
local function track_deeply(entries, journal)
  for key, value in next, entries do
    if type(value) == "table" then entries[key] = track_deeply(value, journal) end
  end
  local t = table_numbered_like(entries)
  proxies.track(t, entries, journal)
  return t
end

-- Unlike `differs`, this treats two tables with equal contents as the same, as a saved state does.
---@param depth integer?
---@return boolean
local function contents_differ(old, new, depth)
  depth = depth or 1
  if not differs(old, new) then return false end
  if type(old) ~= "table" or type(new) ~= "table" then return true end
  if depth > DEEPEST_COMPARED or proxies.own_metatable(new) then return true end
  old, new = entries_of(old), entries_of(new)
  for key, value in next, old do
    if contents_differ(value, rawget(new, key), depth + 1) then return true end
  end
  for key in next, new do
    if rawget(old, key) == nil then return true end
  end
  return false
end

-- Makes one copy of `game.state` serve many calls. Returns the table to lend, a function that says whether it may
-- have changed, and a function that resets it and says whether that was possible.
---@param state table
---@return table
---@return fun(): boolean
---@return fun(): boolean
proxies.share_state = off_budget(function(state)
  local is_tracked = true
  local journal = {
    before = {},
    on_release = function()
      is_tracked = false
    end,
  }
  local function may_have_changed()
    return not is_tracked or proxies.find_change(journal, contents_differ) ~= nil
  end
  local function reset()
    proxies.undo(journal)
    return is_tracked
  end
  return track_deeply(state, journal), off_budget(may_have_changed), off_budget(reset)
end)

return proxies
