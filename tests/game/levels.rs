//! Lists of levels, and options that are files.

use serde_json::{Value, json};

use crate::common::{Scratch, rows};

/// Each line of the file is a level: a row of two tiles. A move to the left wins if they are equal.
fn with_pack_mod() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[goal]\nbest = 'moves'\nkeep_playing = false\nnext = 'level'\nfree_undo = true
        [options]\nlevel = 1\npack = { default = 'own.txt', file = true }",
        "rules.spawn = nil
        local lines = {}
        for line in options.pack:gmatch('[^\\n]+') do table.insert(lines, line) end
        local line = lines[options.level]:lower()
        function rules.levels() return lines end
        function rules.setup(game)
          local tile = tonumber(line:match('%d+') or '') or error('Level ' .. options.level .. ' has no tile.', 0)
          game:resize(2, 2); game:set(1, 1, tile); game:set(2, 1, tile)
        end
        function rules.win(game) return game:count(0) == 3 end
        function rules.status() return line end",
    );
    scratch.write("mods/mine/own.txt", "2\n4\n8\n");
    scratch
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_list_has_names_marks_and_records() {
    let scratch = with_pack_mod();
    scratch.play("--mod mine --save", &["down", "left", "undo", "undo", "left", "undo"]);
    scratch.play("--mod mine --save --set level=3", &["hint", "left"]);
    scratch.play("--mod mine --save --set level=2 --board '2 2 / . .'", &["left"]);
    assert_eq!(
        scratch.json("levels --mod mine"),
        json!([
            {"level": 1, "name": "2", "solved": true, "best": 1},
            {"level": 2, "name": "4", "solved": false, "best": null},
            {"level": 3, "name": "8", "solved": true, "best": null},
        ])
    );
    scratch.run("levels --mod mine").succeeds().says(&["1      yes     1 move  2"]);
}

#[test]
fn a_max_or_choices_make_a_list_too_and_nothing_else_does() {
    for (option, levels) in [
        ("{ default = 2, max = 4 }", json!([2, 3, 4])),
        ("{ default = 'a', choices = ['a', 'b'] }", json!(["a", "b"])),
    ] {
        let scratch = Scratch::new();
        scratch.write_mod(&format!("[goal]\nnext = 'n'\n[options]\nn = {option}"), "");
        assert_eq!(column(&scratch.json("levels --mod mine"), "level"), levels);
    }
    Scratch::new().run("levels --mod lights-out").exits(1).says(&["no list of levels", "the hook `levels`"]);
}

#[test]
fn the_hook_bounds_the_option_even_where_the_files_fail_to_load() {
    let scratch = with_pack_mod();
    scratch.run("--mod mine --set level=4").exits(2).says(&["cannot be `4`", "the most is 3"]);
    scratch.run("sim --mod mine --set level=0").exits(2).says(&["the least is 1"]);
}

#[test]
fn a_wrong_hook_is_explained() {
    let levels = "[goal]\nnext = 'n'\n[options]\nn = 1";
    for (manifest, answer, words) in [
        ("", "{ 'a' }", "next = \"level\""),
        (levels, "{ 'a' } end function rules.levels(game)", "does not get `game`"),
        (levels, "3", "must be a list"),
        (levels, "{}", "there is no level"),
        (levels, "{ {} }", "must be a string"),
        (levels, "{ 'a', 'b' .. options.n }", "whichever one is being played"),
    ] {
        let scratch = Scratch::new();
        scratch.write_mod(manifest, &format!("function rules.levels() return {answer} end"));
        scratch.run("check mine").exits(1).says(&["rules.lua:4", words]);
    }
}

#[test]
fn a_file_gives_the_same_game_and_records_however_it_is_saved_or_named() {
    let scratch = with_pack_mod();
    scratch.write("a.txt", "16 É\n32\n");
    scratch.play("--mod mine --save --set pack=a.txt", &["left"]);
    let utf16: Vec<u8> = "\u{feff}16 É\r\n32\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        "\u{feff}16 É\r\n32\r\n".as_bytes(),
        "16 É\r32\r".as_bytes(),
        "16 É\r\r\n32\r\r\n".as_bytes(),
        &utf16,
    ] {
        scratch.write("my levels/b.txt", bytes);
        let url = format!("file://{}", scratch.path("my%20levels/b.txt").display());
        for path in ["my levels/b.txt", "'my levels/b.txt' ", "my\\ levels/b.txt", &url] {
            let setting = shlex::try_quote(&format!("pack={path}")).unwrap().into_owned();
            let levels = scratch.json(&format!("levels --mod mine --set {setting}"));
            assert_eq!(levels[0], json!({"level": 1, "name": "16 É", "solved": true, "best": 1}), "{path}");
        }
    }
    scratch.write("a.txt", "64\n32\n");
    assert_eq!(scratch.json("levels --mod mine --set pack=a.txt")[0]["solved"], false);
}

#[test]
fn a_copy_of_the_mods_own_file_is_that_file() {
    let scratch = with_pack_mod();
    scratch.write("copy.txt", "2\r\n4\r\n8\r\n");
    scratch.play("--mod mine --save --set pack=copy.txt", &["left"]);
    assert_eq!(scratch.json("levels --mod mine --set pack=own.txt")[0]["solved"], true);
    assert_eq!(scratch.json("history")[0]["options"]["pack"], "own.txt");
}

#[test]
fn a_file_that_cannot_be_used_is_refused_at_once() {
    let scratch = with_pack_mod();
    scratch.write("large.txt", "2\n".repeat(2 << 20) + "2");
    scratch.write("levels.zip", b"PK\x03\x04\x14\0\0\0");
    let mut cases = vec![
        ("gone.txt", "there is no file"),
        ("mods", "not a file"),
        ("large.txt", "4 MiB"),
        ("levels.zip", "not text"),
    ];
    cases.extend(cfg!(unix).then_some(("/dev/zero", "not a file")));
    for (path, cause) in cases {
        scratch.run(&format!("--mod mine --set pack={path}")).exits(2).says(&[path, cause]);
    }
}

#[test]
fn a_refused_level_is_named_without_lua_and_passed_over() {
    let scratch = with_pack_mod();
    scratch.write("a.txt", "16\nnone\n32\n");
    let refused = scratch.run("--mod mine --set level=2 --set pack=a.txt").exits(1);
    assert!(refused.err.starts_with("error: a.txt: Level 2 has no tile.") && !refused.err.contains(".lua"));
    scratch.play("--mod mine --save --set pack=a.txt", &["left"]);
    for args in ["--set pack=a.txt", ""] {
        assert_eq!(rows(&scratch.json(&format!("--mod mine --save {args}"))["board"]), "32 32 / . .");
    }
    scratch.play("--mod mine --save", &["left"]);
    assert_eq!(scratch.json("--mod mine --save")["status"], "32", "the last level is played again");
}

#[test]
fn the_text_travels_in_saves_and_exports_and_the_path_does_not() {
    let scratch = with_pack_mod();
    scratch.write("private/a.txt", "16 secret\n");
    scratch.play("--mod mine --save --set pack=private/a.txt", &["down"]);
    scratch.play("--mod mine --save --new", &["down"]);
    std::fs::remove_dir_all(scratch.path("private")).unwrap();
    scratch.run("forget 2").succeeds();
    assert_eq!(scratch.end("resume 1", &["left"])["status"], "16 secret");
    let export = scratch.run("export 1").succeeds().out;
    assert!(!export.contains("private"));
    scratch.write("game.json", &export);
    scratch.run("replay game.json --verify").succeeds();
    scratch.write("game.json", export.replace("16 secret\\n", "64\\n"));
    scratch.run("replay game.json --verify").exits(1).says(&["or has another one"]);
}

#[test]
fn a_strangers_export_or_case_cannot_read_the_players_files() {
    let scratch = with_pack_mod();
    scratch.write("a.txt", "16\n");
    scratch.play("--mod mine --save", &["down"]);
    let export = scratch.run("export 1").succeeds().out;
    for (value, words) in
        [("\"a.txt\"", "in the mod's folder"), (r#"{"file":"a.txt","sha256":""}"#, "lacks the text")]
    {
        scratch.write("game.json", export.replace("\"pack\":\"own.txt\"", &format!("\"pack\":{value}")));
        scratch.run("replay game.json").exits(1).says(&[words]);
    }
    scratch.write("mods/mine/tests.toml", "[[case]]\noptions = { pack = 'a.txt' }\nmoves = 0");
    scratch.run("check mine").exits(1).says(&["in the mod's folder"]);
}

#[test]
fn a_manifest_that_disagrees_with_the_hook_is_blamed() {
    for (option, words) in [("9", "the most is 3"), ("{ default = 1, max = 2 }", "leave out its `max`")] {
        let scratch = Scratch::new();
        let manifest = format!("[goal]\nnext = 'n'\n[options]\nn = {option}");
        scratch.write_mod(&manifest, "function rules.levels() return { 'a', 'b', 'c' } end");
        scratch.run("check mine").exits(1).says(&["mod.toml:5", words]);
    }
}

#[test]
fn sokoban_reads_remarks_beside_rows_and_the_headers_of_old_dumps() {
    let scratch = Scratch::new();
    let level = "#####  ; the top wall\n#@$.# ; first\n#####\n";
    scratch.write(
        "a.txt",
        format!("Maze: 1\nFile offset: 148C, DS:00FC\nSize X: 5\n\n{level}\nMaze: 2\nEnd: 14BD\n\n{level}"),
    );
    assert_eq!(
        column(&scratch.json("levels --mod sokoban --set collection=a.txt"), "name"),
        json!(["Maze 1", "Maze 2"])
    );
    assert_eq!(scratch.end("--mod sokoban --set collection=a.txt", &["right"])["won"], true);
}

#[test]
fn a_record_follows_its_level_through_edits_of_the_mod_or_of_the_players_file() {
    for (file, args) in [("mods/mine/own.txt", ""), ("a.txt", "--set pack=a.txt")] {
        let scratch = with_pack_mod();
        let bests = |levels: &str| {
            scratch.write(file, levels);
            column(&scratch.json(&format!("levels --mod mine {args}")), "best")
        };
        bests("16\n32\n");
        scratch.play(&format!("--mod mine --save {args} --set level=1"), &["left"]);
        scratch.play(&format!("--mod mine --save {args} --set level=2"), &["down", "left"]);
        assert_eq!(bests("16 renamed\n32\n64\n"), json!([1, 2, null]));
        assert_eq!(bests("64\n32\n16\n"), json!([null, 2, 1]));
        assert_eq!(bests("128\n16\n"), json!([null, 1]));
        scratch.write("home/levels.cache", "damage");
        assert_eq!(bests("32\n"), json!([2]));
    }
}

#[test]
fn a_level_whose_goal_has_moved_is_another() {
    for ending in [&[][..], &["undo", "undo", "down"]] {
        let scratch = Scratch::new();
        let solved = |room: &str| {
            scratch.write("a.xsb", format!("#######\n{room}\n#     #\n#######\n"));
            scratch.json("levels --mod sokoban --set collection=a.xsb")[0]["solved"].clone()
        };
        solved("#@$ . #");
        scratch.play("--mod sokoban --save --set collection=a.xsb", &[&["right", "right"], ending].concat());
        assert_eq!(["#@$.  #", "#@$  .#", "#@$ . # ; again"].map(solved), [false, false, true]);
    }
}

#[test]
fn a_level_that_was_played_from_hints_is_solved_but_sets_no_record() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", "#######\n#@$  .#\n#######\n");
    scratch.play("--mod sokoban --save --set collection=a.xsb", &["hint", "right"].repeat(3));
    let level = &scratch.json("levels --mod sokoban --set collection=a.xsb")[0];
    assert_eq!(json!([level["solved"], level["best"]]), json!([true, null]));
}

#[test]
fn the_next_game_reads_the_players_file_again() {
    let scratch = with_pack_mod();
    scratch.write("a.txt", "16\n32\n");
    scratch.play("--mod mine --save --set pack=a.txt", &["down"]);
    scratch.write("a.txt", "64\n32\n");
    let replies = scratch.play("--mod mine --save", &["restart", "left"]);
    assert_eq!([&replies[0]["status"], &replies[1]["status"]], ["16", "64"]);
    scratch.write("a.txt", "64\n128\n");
    assert_eq!(scratch.json("--mod mine --save")["status"], "128");
}

#[test]
fn sokoban_reads_doubled_line_ends_and_the_spaces_of_web_pages() {
    let scratch = Scratch::new();
    let read = |text: &str| {
        scratch.write("a.txt", text);
        let names = column(&scratch.json("levels --mod sokoban --set collection=a.txt"), "name");
        let board =
            |level| scratch.json(&format!("--mod sokoban --set collection=a.txt --set level={level}"));
        (names, board(1)["board"].clone(), board(2)["board"].clone())
    };
    let (one, two) = ("#######\n#@ $ .#\n#     #\n#######\n", "  ####\n###  #\n#@$. #\n######\n");
    for clean in [
        format!("{one}\n{two}"),
        format!("; A set\n\n; One\n{one}\n; Two\n{two}"),
        format!("{one}Title: One\nPar: 3\n\n{two}Title: Two"),
    ] {
        let expected = read(&clean);
        assert_eq!(expected.0.as_array().unwrap().len(), 2);
        for (from, to) in [
            ("\n", "\r\r\n"),
            ("\n", "\n\n"),
            ("\n", "\r\n\u{a0}\r\n"),
            ("#\n", "#\n\n"),
            (" ", "\u{a0}"),
            (" ", "\u{2002}"),
            ("@", "\u{200b}@"),
        ] {
            assert_eq!(read(&clean.replace(from, to)), expected, "{to:?} in {clean}");
        }
    }
    assert_eq!(read("#@$.#\n\n#.$@#\n").0, json!(["Level 1", "Level 2"]));
    for (text, words) in [
        (format!("{one}{two}").replace('\n', "\n\n"), "leave two between levels"),
        (
            format!("Title\n{}", one.replace('@', "@\u{ad}")).replace('\n', "\n\n"),
            "line 3, cannot be played: a stray",
        ),
    ] {
        scratch.write("a.txt", text);
        scratch.run("--mod sokoban --set collection=a.txt").exits(1).says(&[words]);
    }
}
