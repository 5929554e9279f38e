//! The web page's store, with a list in place of the browser's database. `tests/web/saves.test.ts` has the real one.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tilemod::diagnostic::Source;
use tilemod::mods::{Best, Portable, PortableFile, Variant, built_in};
use tilemod::play::Fit;
use tilemod::play::export::Export;
use tilemod::web::{PageGame, Server};

use crate::common::source;

/// Each game's row and turns, and the rules by their keys.
#[derive(Clone, Default)]
struct Database {
    games: BTreeMap<i64, (Value, Vec<Value>)>,
    rules: BTreeMap<String, Value>,
    placements: Value,
}

/// Does for a server what `client.ts` and `saves.ts` do.
struct Page {
    server: Server,
    database: Database,
    game: String,
    now: i64,
    /// The games whose turns have been asked for.
    read: Vec<i64>,
    /// The changes of the last response.
    changes: Value,
}

impl Page {
    fn new(variant: Portable, database: Database) -> Self {
        let game = variant.mod_name.clone();
        let data = json!({ "games": [PageGame { variant, fit: Fit::AnyGame }] });
        let rows: Vec<_> = database.games.values().map(|(row, _)| row.clone()).collect();
        let news = json!({ "rows": rows, "placements": database.placements });
        let now = 1_800_000_000_000 + 60_000 * rows.len() as i64;
        let mut page =
            Self { server: Server::default(), database, game, now, read: Vec::new(), changes: Value::Null };
        page.asks(json!({ "type": "start", "games": data.to_string() }));
        page.asks(json!({ "type": "news", "news": news }));
        page
    }

    /// Opens another page on the same database.
    fn reloaded_as(self, variant: Portable) -> Self {
        Self::new(variant, self.database)
    }

    fn tries(&mut self, request: &Value) -> Value {
        self.now += 1;
        let time = json!({ "now": self.now, "uptime": 0, "today": "2027-01-15" });
        let response = self.server.answer(&json!({ "request": request, "time": time }).to_string());
        let response: Value = serde_json::from_str(&response).unwrap();
        self.changes = response["changes"].clone();
        self.database.apply(&self.changes);
        let wanted: Vec<i64> = serde_json::from_value(self.changes["wanted"].clone()).unwrap();
        if wanted.is_empty() {
            return response;
        }
        let turns: Vec<_> = wanted.iter().map(|id| json!([id, self.database.games[id].1])).collect();
        self.asks(json!({ "type": "news", "news": { "turns": turns, "rules": self.database.rules } }));
        self.read.extend(wanted);
        // A command cannot be given twice.
        self.tries(&if request["type"] == "command" { json!({ "type": "tick" }) } else { request.clone() })
    }

    fn asks(&mut self, request: Value) -> Value {
        let mut response = self.tries(&request);
        assert_eq!(response["error"], Value::Null);
        response["reply"].take()
    }

    fn launches(&mut self, launch: Value) -> Value {
        self.asks(json!({ "type": "open", "launch": launch, "is_animated": false }))
    }

    fn opens(&mut self) -> Value {
        self.launches(json!({ "play": { "choice": { "game": self.game } } }))
    }

    fn deals(&mut self, seed: u64) -> Value {
        self.launches(
            json!({ "play": { "choice": { "game": self.game }, "is_new": true, "seed": seed.to_string() } }),
        )
    }

    fn applies(&mut self, command: Value) -> Value {
        self.asks(json!({ "type": "command", "command": command }))
    }

    /// Returns the last update.
    fn plays(&mut self, inputs: &str) -> Value {
        let updates: Vec<_> =
            inputs.split(' ').map(|input| self.applies(json!({ "input": input }))).collect();
        updates.into_iter().next_back().unwrap()
    }

    fn lists(&mut self, what: &str) -> Vec<Value> {
        let request = json!({ "type": what, "game": self.game, "choice": { "game": self.game } });
        serde_json::from_value(self.asks(request)).unwrap()
    }
}

impl Database {
    fn apply(&mut self, changes: &Value) {
        for write in changes["writes"].as_array().unwrap() {
            let (row, turns) = self.games.entry(write["row"]["id"].as_i64().unwrap()).or_default();
            *row = write["row"].clone();
            turns.truncate(write["first_step"].as_u64().unwrap() as usize);
            turns.extend(write["turns"].as_array().unwrap().clone());
            if write["rules"].is_string() {
                self.rules.insert(row["rules"].as_str().unwrap().to_owned(), write["rules"].clone());
            }
        }
        for id in changes["forgotten"].as_array().unwrap() {
            self.games.remove(&id.as_i64().unwrap());
        }
        if changes["placements"].is_string() {
            self.placements = changes["placements"].clone();
        }
    }
}

fn bundled(name: &str) -> Portable {
    Portable::new(&Variant::usual(Arc::new(built_in(name).unwrap())))
}

/// A mod in which every input scores `points`.
fn counter(authors: &str, points: i64) -> Portable {
    made(
        &format!("authors = [{authors}]"),
        &format!("function rules.move(game) game.score = game.score + {points} end"),
    )
}

/// A mod whose levels each open with one tile, and are won by moving left.
fn levels(tiles: &str) -> Portable {
    let manifest =
        "[options]\nlevel = { default = 1, min = 1, max = 3 }\n[goal]\nbest = 'moves'\nnext = 'level'";
    let rules = format!(
        "function rules.setup(game) game:set(1, 1, ({{{tiles}}})[options.level]) end
         function rules.move(game, dx) game.score = dx < 0 and 1 or 2 end
         function rules.win(game) return game.score == 1 end"
    );
    Portable {
        options: [("level".to_owned(), serde_json::from_str("1").unwrap())].into(),
        ..made(manifest, &rules)
    }
}

fn made(manifest: &str, rules: &str) -> Portable {
    let files = [
        ("mod.toml", format!("api = 2\nname = 'mine'\n{manifest}")),
        ("rules.lua", format!("local rules = {{}}\n{rules}\nreturn rules")),
    ];
    Portable {
        mod_name: "mine".to_owned(),
        size: "4x4".to_owned(),
        options: BTreeMap::new(),
        files: files.map(|(name, text)| (name.to_owned(), PortableFile::Text(text))).into(),
        option_files: BTreeMap::new(),
        versus: Default::default(),
    }
}

fn causes(update: &Value) -> Vec<&str> {
    update["alerts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|alert| alert["error"]["cause"].as_str().unwrap())
        .collect()
}

#[test]
fn a_game_comes_back_whole_with_its_undone_turns() {
    let mut page = Page::new(bundled("classic"), Database::default());
    page.deals(u64::MAX);
    page.plays("left up right down");
    let whole = page.asks(json!({ "type": "export" }));
    page.applies(json!("undo"));
    let undone = page.applies(json!({ "answer": true }));

    let mut page = page.reloaded_as(bundled("classic"));
    assert_eq!(page.opens()["view"]["scene"], undone["view"]["scene"]);
    page.applies(json!("redo"));
    let again = page.asks(json!({ "type": "export" }));
    assert_eq!(
        again["text"],
        whole["text"].as_str().unwrap().replace("\"assisted\":false", "\"assisted\":true")
    );
}

#[test]
fn a_turn_writes_only_itself_and_games_share_their_rules() {
    let mut page = Page::new(counter("", 1), Database::default());
    page.deals(1);
    page.plays("left left");
    let early = page.changes.to_string().len();
    page.plays(&["left"; 300].join(" "));
    assert!(page.changes.to_string().len() < early + 30, "{early} bytes, and now {}", page.changes);
    page.deals(2);
    page.plays("left");
    assert_eq!((page.database.games.len(), page.database.rules.len()), (2, 1));
}

#[test]
fn records_and_statistics_need_only_the_turns_of_the_game_that_is_resumed() {
    let mut page = Page::new(counter("", 10), Database::default());
    for (seed, inputs) in [(1, "left left left"), (2, "left"), (3, "left left")] {
        page.deals(seed);
        page.plays(inputs);
    }
    let mut page = page.reloaded_as(counter("", 10));
    let view = page.opens()["view"].take();
    assert_eq!(page.asks(json!({ "type": "offer", "choice": { "game": "mine" } }))["record"], "30 points");
    assert_eq!(page.lists("statistics")[0]["chart"]["bars"].as_array().unwrap().len(), 3);
    assert_eq!((&view["score"], json!(page.read)), (&json!(20), json!([view["id"]])));
}

#[test]
fn a_daily_game_has_one_first_try() {
    let mut page = Page::new(bundled("classic"), Database::default());
    page.launches(json!({ "daily": { "game": "classic" } }));
    let played = page.plays("left up");
    let mut page = page.reloaded_as(bundled("classic"));
    assert_eq!(page.asks(json!({ "type": "daily" }))["games"][0]["result"], "begun");
    assert_eq!(
        page.launches(json!({ "daily": { "game": "classic" } }))["view"]["scene"],
        played["view"]["scene"]
    );
}

#[test]
fn an_old_game_is_finished_under_its_own_rules_and_the_next_has_the_new_ones() {
    let mut page = Page::new(counter("'Ann'", 1), Database::default());
    page.opens();
    let id = page.plays("left")["view"]["id"].take();
    let mut page = page.reloaded_as(counter("'Ann', 'Bo'", 100));
    assert_eq!(page.opens()["view"]["question"]["title"], "The mod has changed");
    page.applies(json!({ "answer": false }));
    assert_eq!(page.plays("left")["view"]["score"], 2);

    page.launches(json!({ "saved": id }));
    page.applies(json!("new"));
    page.applies(json!({ "answer": true }));
    assert_eq!(page.plays("left")["view"]["score"], 100);
}

#[test]
fn a_strangers_mod_of_the_same_name_shares_nothing() {
    let mut page = Page::new(counter("'Ann'", 1), Database::default());
    page.opens();
    let id = page.plays("left")["view"]["id"].take();
    let mut page = page.reloaded_as(counter("'Bo'", 100));
    assert_eq!(page.opens()["view"]["question"], Value::Null);
    assert!(page.lists("history").is_empty());
    assert!(page.tries(&json!({ "type": "export", "id": id }))["error"].is_object());
}

#[test]
fn solved_levels_follow_their_levels_and_are_worked_out_once() {
    let mut page = Page::new(levels("2, 4, 8"), Database::default());
    page.opens();
    page.plays("left");
    for games_read in [1, 0] {
        page = page.reloaded_as(levels("8, 4, 2"));
        let solved: Vec<_> = page.lists("levels").iter().map(|level| level["is_solved"] == true).collect();
        assert_eq!((solved, page.read.len()), (vec![false, false, true], games_read));
    }
}

#[test]
fn a_record_is_right_even_if_its_game_had_not_been_read_when_it_was_first_needed() {
    let has_a_win =
        |update: &Value| update["view"]["records"]["unassisted"][Best::Moves as usize].is_number();
    let first_level = json!({ "play": { "choice": { "game": "mine", "level": "1" } } });
    let mut page = Page::new(levels("2, 4, 8"), Database::default());
    page.opens();
    page.plays("left");
    let mut page = page.reloaded_as(levels("2, 4, 16"));
    assert!(has_a_win(&page.deals(1)));
    page.plays("right");

    // The second page finds the first game's level in the cache, and has to read it only for the old rules.
    let mut page = page.reloaded_as(levels("2, 4, 32"));
    page.launches(first_level.clone());
    let mut page = page.reloaded_as(levels("2, 4, 32"));
    page.launches(first_level);
    assert_eq!(page.read.len(), 1);
    assert!(has_a_win(&page.applies(json!({ "answer": false }))));
    assert_eq!(page.read.len(), 2);
}

#[test]
fn the_view_says_not_saved_for_just_as_long_as_the_page_does() {
    let mut page = Page::new(counter("", 1), Database::default());
    page.opens();
    page.asks(json!({ "type": "news", "news": { "failure": { "cause": "full", "help": "make room" } } }));
    assert_eq!(causes(&page.asks(json!({ "type": "tick" }))), ["full"]);
    let update = page.plays("left left");
    assert_eq!((&update["view"]["save_failure"]["help"], causes(&update)), (&json!("make room"), Vec::new()));
    // The page keeps what it could not store, so nothing is written twice.
    assert_eq!(page.changes["writes"][0]["first_step"], 2);
    page.asks(json!({ "type": "news", "news": {} }));
    assert_eq!(page.asks(json!({ "type": "tick" }))["view"]["save_failure"], Value::Null);
}

#[test]
fn damage_anywhere_is_reported_and_the_game_can_be_deleted() {
    fn row(database: &mut Database) -> &mut Value {
        &mut database.games.values_mut().next().unwrap().0
    }
    let mut page = Page::new(counter("", 1), Database::default());
    page.opens();
    let id = page.plays("left left")["view"]["id"].take();
    let damages: [fn(&mut Database); 6] = [
        |it| {
            row(it)["details"] =
                row(it)["details"].as_str().unwrap().replace("\"score\":2", "\"score\":3").into()
        },
        |it| row(it)["format"] = 0.into(),
        |it| it.games.values_mut().for_each(|(_, turns)| turns.swap(0, 2)),
        |it| it.games.values_mut().for_each(|(_, turns)| turns.truncate(2)),
        |it| {
            it.rules.values_mut().for_each(|text| *text = text.as_str().unwrap().replace("+ 1", "+ 2").into())
        },
        |it| it.rules.clear(),
    ];
    for damage in damages {
        let mut database = page.database.clone();
        damage(&mut database);
        let mut page = Page::new(counter("", 1), database);
        let update = page.opens();
        assert_eq!((causes(&update), &update["view"]["score"]), (vec!["a saved game is damaged"], &json!(0)));
        assert_eq!(page.lists("history")[0]["id"], id);
        page.asks(json!({ "type": "forget", "id": id }));
        assert!(causes(&page.opens()).is_empty() && page.database.games.is_empty());
    }
}

#[test]
fn forgetting_a_game_does_not_make_its_deal_unseen() {
    let mut page = Page::new(bundled("classic"), Database::default());
    let ids = [7, 7].map(|seed| {
        page.deals(seed);
        page.plays("left up")["view"]["id"].take()
    });
    let mut page = page.reloaded_as(bundled("classic"));
    page.asks(json!({ "type": "forget", "id": ids[1] }));
    let mut page = page.reloaded_as(bundled("classic"));
    assert_eq!(page.launches(json!({ "saved": ids[0] }))["badges"], json!(["seen before"]));
}

#[test]
fn a_game_without_a_turn_opens_again_in_a_worker_that_lacks_the_players_file() {
    let mut page = Page::new(bundled("sokoban"), Database::default());
    let file = json!({ "name": "mine.xsb", "base64": BASE64_STANDARD.encode("#####\n#@$.#\n#####") });
    let (choice, field) = (json!({ "game": "sokoban" }), json!({ "option": "collection" }));
    let choice =
        page.asks(json!({ "type": "change", "choice": choice, "field": field, "change": { "file": file } }));
    let first = page.launches(json!({ "play": { "choice": choice } }));
    let mut page = page.reloaded_as(bundled("sokoban"));
    assert_eq!(page.launches(first["reopen"].clone())["view"]["scene"], first["view"]["scene"]);
    let id = page.plays("right")["view"]["id"].take();
    assert_eq!(page.reloaded_as(bundled("sokoban")).launches(json!({ "saved": id }))["view"]["won"], true);
}

#[test]
fn a_page_keeps_the_opponent_and_a_link_may_name_one() {
    let mut page = Page::new(bundled("four"), Database::default());
    let link = |opponent: Value| json!({ "play": { "choice": { "game": "four", "opponent": opponent } } });
    page.launches(link("friend".into()));
    let id = page.applies(json!({ "input": "click 1 1" }))["view"]["id"].take();

    let mut page = page.reloaded_as(bundled("four"));
    let offer = page.asks(json!({ "type": "offer", "choice": { "game": "four" } }));
    assert_eq!(
        json!([offer["choice"]["opponent"], offer["fields"][0]["value"]]),
        json!(["friend", "friend"])
    );
    assert_eq!(
        page.lists("history")[0]["setting"].as_str().map(|it| it.starts_with("with a friend")),
        Some(true)
    );
    for (opponent, expected) in [(json!(null), &id), (json!("friend"), &id), (json!("hard"), &Value::Null)] {
        assert_eq!(&page.launches(link(opponent))["view"]["id"], expected);
    }

    let mut page = Page::new(bundled("classic"), Database::default());
    let launch = json!({ "play": { "choice": { "game": "classic", "side": "2" } } });
    let refused = page.tries(&json!({ "type": "open", "launch": launch, "is_animated": false }));
    assert!(refused["error"].to_string().contains("a game for one"));
}

#[test]
fn a_cosmetic_option_stays_with_the_player_and_is_not_shared() {
    let mut page = Page::new(bundled("words"), Database::default());
    page.opens();
    page.applies(json!({ "set_option": ["contrast", "on"] }));
    assert_eq!(page.asks(json!({ "type": "share" }))["launch"]["play"]["choice"]["options"], json!({}));

    let mut page = page.reloaded_as(bundled("words"));
    let offer =
        page.asks(json!({ "type": "offer", "choice": { "game": "words", "options": { "hard": "on" } } }));
    assert_eq!(offer["choice"]["options"], json!({ "contrast": "true", "hard": "true" }));
}

#[test]
fn the_saves_of_format_2_open_whole() {
    let tables: Value = serde_json::from_str(&source("tests/web/fixtures/saves-2.json")).unwrap();
    let entries =
        |table: &str| tables[table].as_array().unwrap().iter().map(|entry| (&entry[0], entry[1].clone()));
    let mut database = Database::default();
    database.rules.extend(entries("rules").map(|(key, text)| (key.as_str().unwrap().to_owned(), text)));
    for (id, row) in entries("games") {
        let turns = entries("turns").filter(|(key, _)| key[0] == *id).map(|(_, turn)| turn);
        database.games.insert(id.as_i64().unwrap(), (row, turns.collect()));
    }
    for (file, outcome, end) in
        [("two-players", "Yellow won", json!([2, null])), ("ticks", "open", json!([null, 160]))]
    {
        // An export has the keys of a `Portable`, and these are of the same mods.
        let variant =
            serde_json::from_str(&source(&format!("tests/game/fixtures/export-format-1-{file}.json")))
                .unwrap();
        let mut page = Page::new(variant, database.clone());
        let game = page.lists("history").remove(0);
        assert!(game["outcome"] == outcome, "{game}");
        let download = page.asks(json!({ "type": "export", "id": game["id"] }));
        let text = download["text"].as_str().unwrap().to_owned();
        let export: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            json!([export["result"], export["turns"].as_array().unwrap().last().unwrap()["pace"]]),
            end
        );
        Export::parse(&Source { name: file.to_owned(), text }).unwrap().verify().unwrap();
    }
}
