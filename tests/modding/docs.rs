//! The examples in the manual work.

use toml::{Table, Value};

use crate::common::Scratch;
use crate::read;

pub const GUIDE: &str = include_str!("../../docs/modding.md");
const RECIPES: &str = include_str!("../../docs/recipes.md");
pub const REFERENCE: &str = include_str!("../../docs/api.md");

/// The language and the text of each code block.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn merge(into: &mut Table, piece: Table) {
    for (key, value) in piece {
        match (into.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => drop(into.insert(key, value)),
        }
    }
}

/// Puts a block into the file that its first line names, as the guide tells its reader to.
fn paste(scratch: &Scratch, block: &str) {
    let name = block.lines().next().unwrap().trim_start_matches(['#', '-', ' ']);
    let path = format!("my-game/{name}");
    let text = match name {
        "mod.toml" => {
            let mut manifest = read(scratch, &path).parse().unwrap();
            merge(&mut manifest, block.parse().unwrap());
            manifest.to_string()
        }
        "tests.toml" => read(scratch, &path) + block,
        "rules.lua" if block.contains("return rules") => {
            scratch.write("my-game/tests.toml", "");
            block.to_owned()
        }
        "rules.lua" => read(scratch, &path).replace("\nreturn rules", &format!("\n{block}\nreturn rules")),
        _ if name.ends_with(".lua") => block.to_owned(),
        _ => panic!("this example does not name its file:\n{block}"),
    };
    scratch.write(&path, text);
}

fn follow(section: &str) {
    let scratch = Scratch::new();
    scratch.run("new my-game").succeeds();
    scratch.write("my-game/levels.txt", "");
    if section.contains("\n[actions]") {
        paste(&scratch, "-- rules.lua\nfunction rules.action() end");
    }
    if section.contains("\nsymbols") {
        paste(&scratch, "-- rules.lua\nfunction rules.write() end");
        paste(&scratch, "-- rules.lua\nfunction rules.move(game, dx, dy) game:slide(dx, dy) end");
    }
    for (language, block) in blocks(section) {
        match language {
            "lua" | "toml" => paste(&scratch, block),
            "sh" => {
                for line in
                    block.lines().filter(|line| *line != "tilemod new my-game" && !line.contains("://"))
                {
                    scratch.run(line.strip_prefix("tilemod ").unwrap()).succeeds();
                }
            }
            "text" => scratch.write("my-game/levels.txt", block),
            _ => {}
        }
    }
    let checked = scratch.run("check ./my-game").succeeds();
    assert_eq!(checked.err, "", "{section}");
}

#[test]
fn every_example_works() {
    let sections = [GUIDE, RECIPES, REFERENCE].into_iter().flat_map(|page| page.split("\n##"));
    let with_code: Vec<&str> = sections.filter(|section| section.contains("```")).collect();
    assert!(with_code.len() > 20);
    with_code.into_iter().for_each(follow);
}

#[test]
fn the_error_in_the_guide_is_the_real_one() {
    let scratch = Scratch::new();
    scratch.write("my-game/mod.toml", "api = 1");
    scratch.write(
        "my-game/rules.lua",
        "local rules = {}\nlocal streak = 0\nfunction rules.after(game)\n  streak = streak + 1\nend\nreturn rules",
    );
    let (_, shown) = blocks(GUIDE).find(|(language, _)| *language == "text").unwrap();
    assert_eq!(scratch.run_with("--mod ./my-game --board '. 2'", "left").exits(1).err, shown);
}
