//! What a modder meets, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod api;
mod checking;
mod cost;
mod docs;
mod downloads;
mod drawing;
mod editors;
mod file_names;
mod guarantees;
mod inputs;
mod kinds;
mod mistakes;
mod mod_files;
mod neighbours;
mod ordinary_lua;
mod parsers;
mod reading;
mod repositories;
mod safety;
mod sharing;
mod sliding;
mod speech;
mod web;

use common::Scratch;

/// Lua that spends all but a million instructions of the budget at once, so that a runaway is stopped quickly.
/// `table.move` pays for its items first, and then fails on its fourth argument.
const SPEND_BUDGET: &str = "pcall(table.move, {}, 0, 49750000, false)";

/// A scratch folder with the mod `mine`: a small 2048, and `hooks` from line 4 of its script.
fn with_mod(manifest: &str, hooks: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod(manifest, hooks);
    scratch
}

/// Likewise, but `mine` has only these hooks, from line 2.
fn with_puzzle(manifest: &str, hooks: &str) -> Scratch {
    let scratch = with_mod(manifest, "");
    scratch.write("mods/mine/rules.lua", format!("local rules = {{}}\n{hooks}\nreturn rules\n"));
    scratch
}

/// The value of a Lua function body that runs in `setup` on `board`, as text.
#[track_caller]
fn eval(board: &str, body: &str) -> String {
    let rows: Vec<String> = board
        .split('/')
        .map(|row| format!("{{ {} }}", row.trim().replace('.', "0").replace(' ', ", ")))
        .collect();
    let hooks = format!(
        "local function body(game) {body} end
        function rules.setup(game)
          local rows = {{ {} }}
          game:resize(#rows[1], #rows)
          for x, y in game:cells() do game:set(x, y, rows[y][x]) end
          local values = table.pack(body(game))
          for i = 1, values.n do values[i] = tostring(values[i]) end
          game.state.answer = table.concat(values, ' ')
        end
        function rules.status(game) return game.state.answer end",
        rows.join(", ")
    );
    let reply = with_mod("[board]\nwalls = [-1]", &hooks).end("--mod mine --seed 1234567", &[]);
    reply["status"].as_str().unwrap().to_owned()
}

fn read(scratch: &Scratch, name: &str) -> String {
    std::fs::read_to_string(scratch.path(name)).unwrap()
}

/// Each line of `table`, split at ` => `, with `\n` for a line end.
fn rows_of<const N: usize>(table: &str) -> impl Iterator<Item = [String; N]> {
    table.trim().lines().map(|line| {
        let cells: Vec<String> = line.split(" => ").map(|cell| cell.trim().replace("\\n", "\n")).collect();
        cells.try_into().unwrap()
    })
}
