-- Hears of the changes to a table as they happen, so that the host need not read all of it to find them.
--
-- To *track* a table, we move its entries to another one and put a cover on it, which `cover.rs` describes. The
-- cover's `__index` reads the entries, and its `__newindex` hears of every write and notes it in a journal.
-- A table that the mod passes to `setmetatable` is *released*: it is an ordinary table again.

local ENTRIES, length, set_metatable, off_budget = ...
local metatable_of = debug.getmetatable
local error, next, rawget, rawset, type = error, next, rawget, rawset, type

---@class Cover
---@field own table?
---@field journal Journal

---@class Journal
---@field before table<table, table<any, { [1]: any }>>  what each key of each table held before it was written
---@field on_release fun(t: table)

-- What a cover takes over from the table's own metatable.
local METAFIELDS = {}
for name in ([[add sub mul div mod pow unm idiv band bor bxor bnot shl shr concat len eq lt le
    index call close name tostring pairs metatable]]):gmatch("%a+") do
  METAFIELDS["__" .. name] = true
end

local covers = { set_metatable = set_metatable }

-- The table that really holds the entries of `t`.
---@return table
local function entries_of(t)
  local cover = metatable_of(t)
  return cover and rawget(cover, ENTRIES) or t
end
covers.entries = entries_of

-- The metatable that the mod gave `t`.
---@return table?
function covers.own_metatable(t)
  local metatable = metatable_of(t)
  if metatable and rawget(metatable, ENTRIES) then return metatable.own end
  return metatable
end

-- The entries are not written raw, here and below, since `next` may have put a cover on them in turn.
local store = off_budget(function(t, key, value)
  local cover = metatable_of(t)
  local entries, journal = cover[ENTRIES], cover.journal
  local before = journal.before[t] or {}
  journal.before[t] = before
  before[key] = before[key] or { rawget(entries, key) }
  entries[key] = value
end)

local function assign(t, key, value)
  local cover = metatable_of(t)
  local handler = cover.own and rawget(cover.own, "__newindex")
  if handler == nil or rawget(cover[ENTRIES], key) ~= nil then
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
  for key, old in next, journal.before[t] or {} do entries[key] = old[1] end
  journal.before[t] = nil
end

-- Leaves the table of entries as it was when the tracking began.
function covers.release(t)
  local cover = metatable_of(t)
  for key, value in next, cover[ENTRIES] do rawset(t, key, value) end
  undo_table(t, cover.journal)
  set_metatable(cover[ENTRIES], nil)
  set_metatable(t, cover.own)
  cover.journal.on_release(t)
end
local release = off_budget(covers.release)

-- From now on, writes to `t` are noted in `journal`. `copy` is a copy of its entries, and takes their place.
---@param journal Journal
function covers.track(t, copy, journal)
  for key in next, t do t[key] = nil end
  local own = covers.own_metatable(t)
  local cover = { [ENTRIES] = copy, journal = journal, store = store, release = release, __newindex = assign }
  if own then
    cover.own = own
    for name in next, METAFIELDS do cover[name] = rawget(own, name) end
    local index = cover.__index
    local fallback = type(index) == "function" and function(_, key) return index(t, key) end or index
    set_metatable(copy, fallback and { __index = fallback } or nil)
  end
  cover.__index, cover.__len = copy, cover.__len or length
  set_metatable(t, cover)
end

-- A table through which a script can read `values`, but not change them.
---@param on_unknown fun(values: table, key: any)
---@param on_write fun(t: table, key: any)
---@return table
function covers.read_only(values, on_unknown, on_write)
  set_metatable(values, { __index = on_unknown })
  return set_metatable({}, {
    [ENTRIES] = values, own = {}, store = on_write, __index = values, __newindex = on_write, __metatable = false,
  })
end

-- A table in the journal that is not as it was, and the key at which.
---@param journal Journal
---@param differs fun(old: any, new: any): boolean
---@return table?, any
function covers.find_change(journal, differs)
  for t, before in next, journal.before do
    for key, old in next, before do
      if differs(old[1], rawget(entries_of(t), key)) then return t, key end
    end
  end
end

-- Takes back every write in the journal, and empties it.
---@param journal Journal
function covers.undo(journal)
  for t in next, journal.before do undo_table(t, journal) end
end

return covers
