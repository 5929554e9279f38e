//! Nothing that the player has not been shown decides a hint, a review or a figure of `sim`.

use serde_json::{Value, json};

use crate::common::Scratch;

const ROW: &str = "[board]\nwidth = 6\nheight = 2\n[goal]\nbest = 'moves'\nkeep_playing = false";

/// One click in the first row wins or loses. `deal(game)` hides the pea, and `has_pea(game, x)` finds it.
const SHELLS: &str = "rules.spawn = nil
    function rules.setup(game)
      for x = 1, 6 do game:set(x, 1, 1) end
      deal(game)
    end
    function rules.click(game, x, y)
      if y == 1 then game:set(x, 1, has_pea(game, x) and 100 or 200) end
    end
    function rules.win(game) return game:count(100) > 0 end
    function rules.lose(game) return game:count(200) > 0 end";

const IN_STATE: &str = "local function deal(game) game.state.pea = math.random(6) end
    local function has_pea(game, x) return x == game.state.pea end";

/// Each way to hide the pea, and what the author is told of it.
const HIDING_PLACES: [(&str, &str); 7] = [
    (IN_STATE, "`game.state.pea`"),
    (
        "local function deal(game) game:set_tag(math.random(6), 1, 1) end
        local function has_pea(game, x) return game:tag(x, 1) == 1 end",
        "tags",
    ),
    (
        "local function deal(game) game:set(math.random(6), 1, 2) end
        local function has_pea(game, x) return game:get(x, 1) == 2 end
        function rules.look(tile) if tile == 1 or tile == 2 then return { label = '?', bg = 'blue' } end end",
        "cannot tell the tile",
    ),
    // It lies under its shell, drawn like an empty cell.
    (
        "local function deal(game) game:set(math.random(6), 2, 2) end
        local function has_pea(game, x) return game:get(x, 2) == 2 end
        function rules.look(tile) if tile == 2 then return { label = '', shade = 0 } end end",
        "cannot tell the tile",
    ),
    // Every roll changes a clue, but none gives the pea away.
    (
        "local function deal(game) game.state.pea = math.random(6) end
        local function has_pea(game, x) return x == game.state.pea end
        function rules.clue(side, index, game) return 100 + game.state.pea * index * 37 % 11 end",
        "`game.state.pea`",
    ),
    // No two whole deals look the same.
    (
        "local function deal(game)
          for x = 1, 6 do
            game:set(x, 2, 1000 + math.random(1000))
            if x == 3 then game.state.pea = math.random(6) end
          end
        end
        local function has_pea(game, x) return x == game.state.pea end",
        "`game.state.pea`",
    ),
    // One roll decides both what is shown and what is not.
    (
        "local function deal(game)
          local roll = math.random(0, 35)
          game:set(1, 2, 10 + roll // 6)
          game.state.pea = 1 + roll % 6
        end
        local function has_pea(game, x) return x == game.state.pea end",
        "`game.state.pea`",
    ),
];

#[test]
fn the_bot_does_not_find_what_is_hidden() {
    let scratch = Scratch::new();
    for (hiding, told) in HIDING_PLACES {
        scratch.write_mod(ROW, &format!("{hiding}\n{SHELLS}"));
        let reply = scratch.end("--mod mine", &["hint"]);
        assert_eq!(reply["hint"], Value::Null, "{hiding}");
        assert!(reply["why"].as_str().unwrap().contains("hidden from you"));

        let by_chance = scratch.json("sim --mod mine --games 12 --seed 1");
        for bot in ["greedy", "search"] {
            let ran =
                scratch.run(&format!("sim --mod mine --games 12 --seed 1 --threads 1 --bot {bot} --json"));
            assert_eq!(ran.succeeds().says(&[told, "at random"]).replies()[0]["wins"], by_chance["wins"]);
        }
    }
}

#[test]
fn what_is_shown_is_no_secret() {
    let scratch = Scratch::new();
    for showing in [
        "function rules.status(game) return 'Try ' .. game.state.pea end",
        "function rules.floor(x, _, game) return { bg = x == game.state.pea and 'green' or 'red' } end",
        "function rules.clue(_, _, game) return game.state.pea end",
        "function rules.panel(game) return { { tiles = { { game.state.pea } } } } end",
    ] {
        scratch.write_mod(ROW, &format!("{IN_STATE}\n{SHELLS}\n{showing}"));
        let sim = scratch.json("sim --mod mine --games 10 --bot search");
        assert_eq!((&sim["wins"], &sim["secret"]), (&json!(10), &Value::Null), "{showing}");
    }
}

#[test]
fn a_secret_that_is_dealt_late_stops_the_hints_from_then_on() {
    let scratch = Scratch::new();
    // Random play never gets this far: any other move than right starts again.
    let late = "rules.spawn, rules.merge = nil
        function rules.setup(game) game:set(1, 1, 1) end
        function rules.move(game, dx)
          local far = game:get(1, 1)
          if far == 12 then return game:set(1, 1, dx == game.state.way and 100 or 200) end
          game:set(1, 1, dx == 1 and far + 1 or 1)
          if game:get(1, 1) == 12 then game.state.way = math.random(2) == 1 and 1 or -1 end
        end
        function rules.evaluate(game) return game:get(1, 1) % 200 end
        function rules.win(game) return game:count(100) > 0 end
        function rules.lose(game) return game:count(200) > 0 end";
    scratch.write_mod(ROW, late);
    let commands = [&["right"; 10][..], &["hint", "right", "hint", "undo", "hint"]].concat();
    let replies = scratch.play("--mod mine", &commands);
    let hints: Value = replies.iter().filter_map(|reply| reply.get("hint").cloned()).collect();
    assert_eq!(hints, json!(["right", null, "right"]));
    let sim = scratch.json("sim --mod mine --games 20 --seed 1 --bot greedy --max-moves 30");
    assert!(sim["wins"].as_u64().unwrap() < 12 && sim["secret"].is_string(), "{sim}");
}

#[test]
fn a_mod_can_declare_a_secret_that_no_dice_decide() {
    let scratch = Scratch::new();
    let fixed = "local function deal() end local function has_pea(_, x) return x == 4 end";
    scratch.write_mod(&format!("{ROW}\nhints = false"), &format!("{fixed}\n{SHELLS}"));
    let wins = |bot| scratch.json(&format!("sim --mod mine --games 60 --seed 1 --bot {bot}"))["wins"].clone();
    assert_eq!(wins("search"), wins("random"));
}

#[test]
fn a_game_with_a_secret_is_neither_reviewed_nor_learnt() {
    let scratch = Scratch::new();
    scratch.write_mod(ROW, &format!("{IN_STATE}\n{SHELLS}"));
    for x in 1..=2 {
        scratch.play("--mod mine --seed 1 --save", &[&format!("click {x} 1")]);
        assert_eq!(scratch.json(&format!("review {x}"))["method"], "none");
    }
    scratch.run("check mine").succeeds().says(&["no hints", "`game.state.pea`", "`counters`"]);
    scratch.run("train --mod mine").exits(1).says(&["`game.state.pea`"]);
}

#[test]
fn a_sliding_game_is_searched_with_a_made_up_deck() {
    let scratch = Scratch::new();
    let deck = "local function shuffled()
          local deck = { 2, 2, 2, 2, 4, 4, 8, 16 }
          for i = #deck, 2, -1 do
            local j = math.random(i)
            deck[i], deck[j] = deck[j], deck[i]
          end
          return deck
        end
        function rules.setup(game) game.state.deck = shuffled() game:spawn() end
        function rules.spawn(game)
          if #game.state.deck == 0 then game.state.deck = shuffled() end
          return table.remove(game.state.deck)
        end";
    scratch.write_mod("[board]\nwidth = 3\nheight = 3", deck);
    // Each game has the same board and another deck, whose top card would decide the move.
    let replies =
        scratch.play("--mod mine --seed 1", &["board 8 32 4 / 64 128 16 / 16 . 2", "hint"].repeat(4));
    let advice: Vec<_> =
        replies[2..].iter().step_by(2).map(|reply| (&reply["hint"], &reply["grades"])).collect();
    assert!(advice.iter().all(|other| *other == advice[0]) && advice[0].0.is_string(), "{advice:?}");

    let score =
        |more| scratch.json(&format!("sim --mod mine --seed 1 {more}"))["mean_score"].as_f64().unwrap();
    assert!(score("--bot search --games 1 --max-moves 40") > 1.5 * score("--games 50 --max-moves 40"));
}

#[test]
fn a_deck_that_can_be_counted_keeps_its_hints() {
    let scratch = Scratch::new();
    let commands = ["left", "down", "right", "up", "hint"].repeat(3);
    for reply in
        scratch.play("--mod threes --seed 1", &commands).iter().filter(|reply| reply["action"] == "hint")
    {
        assert!(reply["legal"].as_array().unwrap().contains(&reply["hint"]), "{reply}");
    }
}

#[test]
fn the_bot_does_not_know_the_word_of_a_typing_game() {
    let scratch = Scratch::new();
    let hangman = "rules.spawn, rules.merge = nil
        function rules.type(game, letter)
          local at = letter ~= '' and word(game):find(letter)
          if at then game:set(at, 1, letter:byte()) else game.state.misses = game.state.misses + 1 end
        end
        function rules.win(game) return game:count(0) == 0 end
        function rules.lose(game) return game.state.misses > 1 end";
    for (kept, read) in
        [("WORDS[math.random(3)]", "game.state.word"), ("math.random(3)", "WORDS[game.state.word]")]
    {
        for clock in ["", "function rules.tick(game) game.state.misses = game.state.misses + 1 end"] {
            let hooks = format!(
                "local WORDS = {{ 'cat', 'dog', 'hen' }} local function word(game) return {read} end
                function rules.setup(game) game.state = {{ word = {kept}, misses = 0 }} end\n{hangman}\n{clock}"
            );
            scratch.write_mod("[board]\nwidth = 3\nheight = 1\nsymbols = 'acdeghnot'", &hooks);
            assert_eq!(scratch.end("--mod mine", &["hint"])["hint"], Value::Null, "{hooks}");
            scratch
                .run("sim --mod mine --games 3 --bot search")
                .succeeds()
                .says(&["`game.state.word`", "at random"]);
        }
    }
}
