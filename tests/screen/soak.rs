//! Random keys, clicks, drags and resizes over every bundled mod, and over one that has all inputs at once.
//!
//! `TILEMOD_SOAK=100000 cargo test --release --test screen soak -- --nocapture` makes it long.

use rand::prelude::*;

use crate::common::Scratch;
use crate::looks::{TERMINALS, command_in};
use crate::pty::*;
use crate::{started, with_still_mod};

const INPUTS_TO_A_FRAME: usize = 5;
/// By how many kB the program may grow in every quarter of a run: a fixed amount, and more for the turns that can
/// be undone. A cache, like the bot's, is larger, but fills once, whereas a leak shows in each quarter.
const GROWTH_A_QUARTER: u64 = 700;
const GROWTH_AN_INPUT: u64 = 1;
const OTHER_KEYS: [&str; 18] = [
    ESC,
    ENTER,
    "\t",
    "\x7f",
    "\x1b[H",
    "\x1b[F",
    "\x1b[5~",
    "\x1b[6~",
    "\x1b[3~",
    "\x1b[1;2A",
    "\x1b[1;2C",
    "\x18",
    "\x1bOR",
    "\x1b[200~a paste 👍🏽\r\x1b[201~",
    "ф",
    "é",
    "数",
    "\x0c",
];

/// With a mod whose holes, notes and panel change with every turn.
fn with_everything() -> Scratch {
    let manifest = "[board]\nshape = 'hex'\nclick_margin = true\nsymbols = '123'\npencil = 'm'\n[actions]\nroll = { key = 'b' }";
    let hooks = "
        local function play(game) game.score = game.score + 1 end
        rules.move, rules.click, rules.drag, rules.write, rules.action = play, play, play, play, play
        function rules.hint(game) return 'drag 1 1 3 2', ('because '):rep(game.score % 40) end
        function rules.look(_, x, y, game) return { hole = (x * y + game.score) % 4 == 0, note = ('n'):rep(x * y) } end
        function rules.panel(game)
          local boxes = {}
          for n = 1, game.score % 17 do
            boxes[n] = { title = n, action = 'roll', tiles = {} }
            for y = 1, game.score * n % 7 do boxes[n].tiles[y] = { 2, 0, 1024 } end
          end
          return boxes
        end";
    with_still_mod(manifest, hooks)
}

fn act(session: &mut Session, random: &mut StdRng) {
    let (columns, rows) = session.with(|output| output.size());
    let [from, to] =
        [(); 2].map(|()| (random.random_range(0..columns + 2), random.random_range(0..rows + 2)));
    let button = if random.random_ratio(1, 4) { RIGHT_BUTTON } else { LEFT_BUTTON };
    match random.random_range(0..100) {
        0..28 => session.press([LEFT, RIGHT, UP, DOWN][random.random_range(0..4)]),
        28..34 => session.press(["e", "z", "m", "i", "g", "4", "\x12", "\x0f"][random.random_range(0..8)]),
        34..38 => session.press(&random.random_range(0..10).to_string()),
        38..48 => session.press([" ", ENTER, "f", "y"][random.random_range(0..4)]),
        48..68 => session.press(&random.random_range(' '..='~').to_string()),
        68..76 => session.press(OTHER_KEYS[random.random_range(0..OTHER_KEYS.len())]),
        76..78 => session.hover(from),
        78..84 => session.drag_with(button, from, from),
        84..89 => session.drag_with(button, from, to),
        89..91 => session.hold(button, from, to),
        91..92 => session.release(button, to),
        92..96 => session.press(&format!(
            "\x1b[<{};{};{}M",
            [64, 65, 69][random.random_range(0..3)],
            from.0 + 1,
            from.1 + 1
        )),
        96..98 => session.resize(random.random_range(1..40), random.random_range(1..14)),
        _ => session.resize(random.random_range(40..200), random.random_range(14..56)),
    };
}

#[test]
fn no_input_makes_it_panic_hang_or_leak() {
    let inputs: usize = std::env::var("TILEMOD_SOAK").map_or(1_500, |count| count.parse().unwrap());
    let mods = with_everything().json("mods").as_array().unwrap().clone();
    let frames = inputs.div_ceil(mods.len() * INPUTS_TO_A_FRAME);
    for (index, listing) in mods.iter().enumerate() {
        let (name, scratch, mut random) =
            (listing["name"].as_str().unwrap(), with_everything(), StdRng::seed_from_u64(index as u64));
        scratch.write("home/config.toml", "keys.quit = []");
        let mut command =
            command_in(TERMINALS[index % TERMINALS.len()], &scratch, &format!("--mod {name} --seed 1"));
        // With huge pages, any growth at all comes in steps of 2 MB.
        command.env("MIMALLOC_ALLOW_THP", "0");
        let mut session = started(Session::start(command, 80, 24));
        let mut memory = Vec::new();
        for frame in 1..=frames {
            (0..INPUTS_TO_A_FRAME).for_each(|_| act(&mut session, &mut random));
            session.settles().with(Output::clear);
            memory.extend(session.status("VmRSS").filter(|_| frame % (frames / 4).max(1) == 0));
        }
        println!(
            "{name}: kB after each quarter {memory:?}, at most {:?}",
            session.status("VmHWM").unwrap_or(0)
        );
        let allowed = GROWTH_A_QUARTER + GROWTH_AN_INPUT * (frames * INPUTS_TO_A_FRAME / 4) as u64;
        // Only Linux gives the figures.
        if let Some(least) = memory.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).min() {
            assert!(least <= allowed, "{name} keeps growing: {memory:?} kB");
        }
        session.press("\x03").exits(0);
    }
}
