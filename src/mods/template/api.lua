---@meta
-- tilemod's Lua API, for lua-language-server and for reading. tilemod never runs this file.
-- A tile is a whole number, and 0 is an empty cell. x runs right and y down, both from 1.

---The options of mod.toml, as the player has set them. Read-only.
---@type table<string, any>
options = {}

---What rules.lua returns. Every hook is optional. Only the first eight may change the game or roll dice.
---@class (exact) Rules
---Once, on an empty board. Without it, `spawn` runs twice.
---@field setup? fun(game: Game)
---An arrow key or a swipe. Without it the tiles slide, unless the mod has `click`, `drag` or `write`.
---@field move? fun(game: Game, dx: integer, dy: integer)
---A click, or a key at the cursor. With `click_margin`, x or y may be just off the board.
---@field click? fun(game: Game, x: integer, y: integer, button: "left"|"right"|"middle")
---A drag from one cell to another. Without `click`, two clicks make one.
---@field drag? fun(game: Game, x: integer, y: integer, to_x: integer, to_y: integer, button: "left"|"right")
---A key from `symbols` in mod.toml, at the cursor. Backspace and Delete give "".
---@field write? fun(game: Game, x: integer, y: integer, symbol: string, pencil: boolean)
---A key from [actions] in mod.toml.
---@field action? fun(game: Game, name: string)
---After an input that changed the board. Return a tile or `{ [tile] = weight }`, which goes on a
---random empty cell; or place tiles yourself and return nothing.
---@field spawn? fun(game: Game): integer|table<integer, number>|false|nil
---After `spawn`.
---@field after? fun(game: Game)
---Tile `a` slides into `b`. Return the new tile (0 removes both) and, if they are not its absolute
---value, the points; then its tag, if it has one. Return nothing if the two don't merge.
---@field merge? fun(a: integer, b: integer, game: Game, tag_a: integer, tag_b: integer): integer|false|nil, integer?, integer?
---In place of `merge`. `run` is the line's tiles that have not settled, the leading one first. Return how
---many of them merge, then what `merge` returns; or nothing, and the leading one settles.
---@field merge_run? fun(run: integer[], game: Game, tags: integer[]): integer|false|nil, integer?, integer?, integer?
---Whether a slide neither moves nor passes this tile, like those in `walls` in mod.toml.
---@field wall? fun(tile: integer, tag: integer): boolean?
---After setup and every turn, until it is true.
---@field win? fun(game: Game): boolean?
---After `win`. A game with no possible turn is over anyway.
---@field lose? fun(game: Game): boolean?
---The commands that are worth trying, like "drag 1 1 2 1". If none would be a turn, the game is over.
---@field inputs? fun(game: Game): string[]
---A line of text beside the board.
---@field status? fun(game: Game): string|number|false|nil
---How to draw a cell, empty ones too. The answer goes over the tile's entry in [tiles].
---@field look? fun(tile: integer, x: integer, y: integer, game: Game): Look|false|nil
---What lies under a tile. It stays put, shows through art, and is the look of an empty cell.
---@field floor? fun(x: integer, y: integer, game: Game): Look|false|nil
---What stands in the margin, on that side of the row or column `index`.
---@field clue? fun(side: "left"|"right"|"up"|"down", index: integer, game: Game): Clue|Clue[]|false|nil
---Boxes to show beside the board.
---@field panel? fun(game: Game): Box[]|false|nil
---A command to play, like "write 3 4 5", and a sentence that explains it. Either may be nil.
---@field hint? fun(game: Game): string|false|nil, string|false|nil
---For hints and the bot: how good this position is. Higher is better.
---@field evaluate? fun(game: Game): number
---The name of each level, for the option that `goal.next` names.
---@field levels? fun(): string[]

---@alias Colour
---| string # "#rrggbb" or "#rgb"
---| "black" | "white" | "gray" | "grey" | "red" | "orange" | "yellow"
---| "green" | "cyan" | "blue" | "purple" | "magenta" | "pink" | "brown"

---@alias Sides string # Some of "left", "right", "up" and "down", like "up right".

---@alias Clue number|string|Look

---How a cell is drawn. What is left out comes from [tiles], then from the theme.
---@class (exact) Look
---@field label? string|number|false The text, in place of the tile's number.
---@field fg? Colour|false The colour of the text and the lines.
---@field bg? Colour|false The colour of the tile.
---@field shade? integer|false One of the theme's tile colours, from 1; 0 is that of an empty cell.
---@field name? string|false What it is, in words, for a screen reader.
---@field art? string|false A picture from [art], in place of the label and `bg` where it fits.
---@field note? string|number|false Small, dim text, such as pencil marks.
---@field corner? string|number|false Short text at the top left.
---@field lines? Sides|false Strokes from the centre to these edges.
---@field join? Sides|false Where the tile is one piece with its neighbour.
---@field border? Sides|false Marked edges.
---@field hole? boolean The cell is not drawn, clicked or reached by the cursor.

---One box of the panel.
---@class (exact) Box
---@field title? string|number|false
---@field tiles? integer[][]|false Rows of tiles, drawn from [tiles]; 0 is blank.
---@field action? string|false One of [actions], which a click on the box plays.

---The game that a hook is called for. Its methods take a colon: `game:get(x, y)`.
---@class (exact) Game
---@field width integer Read-only.
---@field height integer Read-only.
---@field score integer
---@field moves integer Goes up by one by itself when an input changes the board.
---@field state table All else that must be remembered: tables, strings, booleans and finite numbers.
local Game = {}

---The tile in a cell, or nil off the board.
---@param x integer
---@param y integer
---@return integer tile
function Game:get(x, y) end

---Puts a new tile, with no tag, in a cell; 0 empties it.
---@param x integer
---@param y integer
---@param tile integer
function Game:set(x, y, tile) end

---The number that travels with the tile in a cell: 0 if it was given none, nil off the board.
---@param x integer
---@param y integer
---@return integer tag
function Game:tag(x, y) end

---Gives the tile in a cell a number that travels with it.
---@param x integer
---@param y integer
---@param tag integer
function Game:set_tag(x, y, tag) end

---Moves a tile, animated, over whatever is there.
---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
function Game:move(x, y, to_x, to_y) end

---Swaps two cells, animated.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
function Game:swap(x1, y1, x2, y2) end

---Slides every tile as far as it goes, or `steps` cells. Merges by the `merge` hook and adds the points.
---@param dx integer
---@param dy integer
---@param how? { steps?: integer, merge?: boolean }
---@return boolean changed
---@return integer[] lines the rows, columns or diagonals that changed, ascending
function Game:slide(dx, dy, how) end

---This turn's latest slide that changed anything, or nil if there was none.
---@return integer dx
---@return integer dy
---@return integer[] lines the rows, columns or diagonals that changed, ascending
function Game:slid() end

---Each tile that moved in that slide: where from, where to, what it was, and whether it merged there.
---@return { from_x: integer, from_y: integer, x: integer, y: integer, tile: integer, tag: integer, merged: boolean }[]
function Game:travels() end

---Runs the spawn rule once. The `spawn` hook itself cannot call it.
function Game:spawn() end

---Ends one stage of the animation, so that a cascade is seen step by step. It changes nothing else.
function Game:frame() end

---Every cell, row by row: `for x, y, tile in game:cells() do`.
---@return fun(): integer, integer, integer
function Game:cells() end

---The empty cells, row by row.
---@return { x: integer, y: integer }[]
function Game:empty() end

---The first cell that holds this tile, or nil.
---@param tile integer
---@return integer x
---@return integer y
function Game:find(tile) end

---How many cells hold this tile.
---@param tile integer
---@return integer
function Game:count(tile) end

---Adds to the score, the moves or a whole number in `game.state`, without reading it. `tilemod solve` can then prove more.
---@param name "score"|"moves"|string
---@param amount integer  for the moves, 0 or more
function Game:add_to(name, amount) end

---The largest tile, or 0 on an empty board.
---@return integer
function Game:max() end

---Changes the board's size, keeping the tiles that fit. Only in `setup`.
---@param width integer
---@param height integer
function Game:resize(width, height) end
