-- The two lists. Each file has a word a line, below its notices.
local lists = { answers = {} }

for word in read("answers.txt"):upper():gmatch("\n(%u+)") do
  table.insert(lists.answers, word)
end

local GUESSES = read("guesses.txt"):upper()

function lists.is_word(text)
  return GUESSES:find("\n" .. text .. "\n", 1, true) ~= nil
end

return lists
