-- A best-first search in which a move is a whole push. Two positions are the same if the boxes stand alike and the
-- player can walk from one to the other. It pushes forwards from a position, or pulls back from the solved room.
local deadlock = require("deadlock")
local grid = require("grid")
local matching = require("matching")
local room = require("room")

local search = {}

-- About how many Lua instructions each piece of work takes. A search has to stop before tilemod stops its hook.
local WORK = { move = 90, box = 60, step = 30, deadlock = 60, distance = 150, bucket = 10 }

---@class Floor
---@field cells Cell[]
---@field has table<Cell, boolean>
---@field is_live table<Cell, boolean> Whether a box there can reach a goal.
---@field neighbours table<Cell, Cell[]>
---@field codes table<Cell, integer> Random numbers, for Zobrist hashing.

-- Each search makes its own copy, since the tables at the top of a file are slower to read.
---@return Floor
local function read_floor()
  local floor = { cells = {}, has = {}, is_live = {}, neighbours = {}, codes = {} }
  for cell, tile in pairs(room.tiles) do
    if tile ~= room.WALL then
      local code = cell * 0x9E3779B97F4A7C15
      code = (code ~ code >> 30) * 0xBF58476D1CE4E5B9
      table.insert(floor.cells, cell)
      floor.has[cell], floor.is_live[cell], floor.codes[cell] = true, room.pushes[cell] ~= nil, code ~ code >> 27
      floor.neighbours[cell] = {}
      for _, step in ipairs(grid.STEPS) do
        if not room.is_wall(cell + step) then table.insert(floor.neighbours[cell], cell + step) end
      end
    end
  end
  return floor
end

-- Like `grid.flood`, but several times as quick. The search spends most of its time here.
---@param floor Floor
---@param has_box table<Cell, boolean>
---@param player Cell
---@return table<Cell, integer> steps To each cell that the player can walk to.
---@return Cell[] cells
local function walk(floor, has_box, player)
  local steps, cells, count, neighbours = { [player] = 0 }, { player }, 1, floor.neighbours
  for _, cell in ipairs(cells) do
    local around = neighbours[cell]
    for side = 1, #around do
      local near = around[side]
      if not steps[near] and not has_box[near] then
        count = count + 1
        steps[near], cells[count] = steps[cell] + 1, near
      end
    end
  end
  return steps, cells
end

---@alias Key integer Identifies a position.

-- A position that the search has visited.
---@class Node
---@field key Key
---@field boxes Cell[]
---@field hash integer Of the boxes alone.
---@field is_won boolean
---@field parent Node?
---@field from Cell? Where the box that moved last stood in the parent.
---@field to Cell? Where it stands now.

-- A push or a pull that waits in the queue. The first moves have no parent, and `to` is where they put the player.
---@class Move
---@field parent Node?
---@field index integer? Of the box.
---@field to Cell
---@field cost integer Of the whole way: 1 for each push, and the cost of the steps.

-- The search takes the move whose cost and estimate add up to the least. Searches may share one `Effort`.
---@class Effort
---@field work integer How many instructions are left.
---@field step_cost integer For each step that the player walks.
---@field weight integer? For each push that the boxes are from their targets. Without it there is no estimate.

---@class Search
---@field visit fun(): Node? Visits one more position. It returns nil if there is none left, or no work.
---@field visited table<Key, Node>
---@field waiting integer How many moves are in the queue. If none is, only deadlocked positions have been left out.

---@param start Cell[] The boxes.
---@param players Cell[] Each place where the player may start.
---@param targets Cell[] Where the boxes should go.
---@param is_backward boolean
---@param effort Effort
---@return Search
local function new(start, players, targets, is_backward, effort)
  local self, floor = { visited = {}, waiting = 0 }, read_floor()
  local steps_around, codes = { table.unpack(grid.STEPS) }, floor.codes
  -- A move leaves the player next to a box. A visit marks all such cells in reach, so a repeat costs no walk.
  local is_seen = {}
  -- The queue has a list of moves for each priority, and takes the oldest first.
  local buckets, lowest = {}, 0

  if effort.weight then effort.work = effort.work - WORK.distance * #targets * #floor.cells end
  local costs = effort.weight and effort.work > 0 and matching.costs(floor, targets, is_backward, effort.weight)

  ---@param move Move
  ---@param priority integer
  local function enqueue(move, priority)
    local bucket = buckets[priority] or { taken = 0 }
    bucket[#bucket + 1], buckets[priority] = move, bucket
    if priority < lowest then lowest = priority end
    self.waiting, effort.work = self.waiting + 1, effort.work - WORK.move
  end

  ---@return Move
  local function dequeue()
    while not buckets[lowest] do
      lowest, effort.work = lowest + 1, effort.work - WORK.bucket
    end
    local bucket = buckets[lowest]
    bucket.taken, self.waiting = bucket.taken + 1, self.waiting - 1
    if bucket.taken == #bucket then buckets[lowest] = nil end
    return bucket[bucket.taken]
  end

  ---@param node Node
  ---@param cost integer
  ---@param has_box table<Cell, boolean>
  ---@param steps table<Cell, integer>
  local function expand(node, cost, has_box, steps)
    local estimate = costs and matching.total(costs, node.boxes)
    for index, box in ipairs(node.boxes) do
      for direction = 1, 4 do
        local side = box + steps_around[direction]
        if steps[side] then
          is_seen[node.hash + side] = true
          -- A push moves the box ahead, and a pull the player.
          local ahead = is_backward and 2 * side - box or 2 * box - side
          if not has_box[ahead] and (is_backward and floor.has or floor.is_live)[ahead] then
            local to = is_backward and side or ahead
            local move = { parent = node, index = index, to = to, cost = cost + 1 + effort.step_cost * steps[side] }
            enqueue(move, move.cost + (costs and estimate + costs[index][to] - costs[index][box] or 0))
          end
        end
      end
    end
  end

  local root, won_hash = { boxes = { table.unpack(start) }, hash = 0 }, 0
  for index, box in ipairs(start) do
    root.hash, won_hash = root.hash ~ codes[box], won_hash ~ codes[room.goals[index]]
    if costs then matching.improve(costs, root.boxes, index) end
  end
  for _, player in ipairs(players) do
    enqueue({ to = player, cost = 0 }, 0)
  end

  -- Returns nil if the move leads to a deadlock, or to a position that has been visited.
  ---@param move Move
  ---@return Node?
  local function play(move)
    local parent, hash, player, from, to = move.parent, root.hash, move.to, nil, nil
    if parent then
      from, to = parent.boxes[move.index], move.to
      hash, player = parent.hash ~ codes[from] ~ codes[to], is_backward and 2 * to - from or from
    end
    if is_seen[hash + player] then return nil end

    local boxes, has_box = { table.unpack((parent or root).boxes) }, {}
    if parent then boxes[move.index] = to end
    for index = 1, #boxes do
      has_box[boxes[index]] = true
    end
    effort.work = effort.work - WORK.box * #boxes
    local function looks_for_box(cell)
      effort.work = effort.work - WORK.deadlock
      return has_box[cell]
    end
    if parent and not is_backward and deadlock.follows_push(looks_for_box, to) then return nil end
    if parent and costs then matching.improve(costs, boxes, move.index) end

    local steps, cells = walk(floor, has_box, player)
    effort.work = effort.work - WORK.step * #cells
    local key = hash + math.min(table.unpack(cells))
    local node =
      { key = key, boxes = boxes, hash = hash, is_won = hash == won_hash, parent = parent, from = from, to = to }
    self.visited[key] = node
    expand(node, move.cost, has_box, steps)
    return node
  end

  function self.visit()
    while self.waiting > 0 and effort.work > 0 do
      local node = play(dequeue())
      if node then return node end
    end
  end

  return self
end

-- A search that pushes `boxes` towards the goals.
---@param boxes Cell[]
---@param player Cell
---@param effort Effort
---@return Search
function search.forward(boxes, player, effort)
  return new(boxes, { player }, room.goals, false, effort)
end

-- A search that pulls the boxes from the goals towards `boxes`. The last push may have left the player beside any goal.
---@param boxes Cell[]
---@param effort Effort
---@return Search
function search.backward(boxes, effort)
  local players = {}
  for _, goal in ipairs(room.goals) do
    for _, step in ipairs(grid.STEPS) do
      if not room.is_wall(goal + step) and not room.is_goal[goal + step] then table.insert(players, goal + step) end
    end
  end
  return new(room.goals, players, boxes, true, effort)
end

return search
