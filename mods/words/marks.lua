-- Compares a guess with a word.
local marks = { ABSENT = 1, ELSEWHERE = 2, RIGHT = 3 }

-- The mark of each letter of the guess. A letter of the word earns only one mark: for the right place if there is
-- one, and otherwise for the first wrong place.
function marks.compare(guess, word)
  local result, spare = {}, {}
  for x = 1, #word do
    local letter = word:sub(x, x)
    if guess:sub(x, x) == letter then
      result[x] = marks.RIGHT
    else
      spare[letter] = (spare[letter] or 0) + 1
    end
  end
  for x = 1, #guess do
    local letter = guess:sub(x, x)
    if not result[x] then
      spare[letter] = (spare[letter] or 0) - 1
      result[x] = spare[letter] >= 0 and marks.ELSEWHERE or marks.ABSENT
    end
  end
  return result
end

return marks
