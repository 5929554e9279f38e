local rules = {}

---@return table<integer, number> odds  each tile that can appear, and how likely it is
function rules.spawn()
  return { [3] = 9, [9] = 1 }
end

-- `merge` sees two tiles at a time, so we use `merge_run`, which sees the rest of the line.
---@param run integer[]  the tiles that have yet to settle, the leading one first
---@return integer? count  how many of them merge, or nothing if the leading one stays as it is
---@return integer? tile  what they make
function rules.merge_run(run)
  if run[1] == run[2] and run[2] == run[3] then return 3, 3 * run[1] end
end

---@param game Game
function rules.win(game)
  return game:max() >= options.target
end

return rules
