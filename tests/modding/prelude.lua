-- What the snippets of corpus.txt can use. Each test puts its own size into the loop.
local big, blank, Class, original_mod = {}, {}, {}, getmetatable('').__mod
for i = 1, SIZE do big[i] = i end
local instance = setmetatable({}, Class)
local function show(...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = tostring(values[i]) end
  return table.concat(values, ' ')
end
