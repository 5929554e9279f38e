//! The bundled Sokoban: its reader of `.slc` files, its hints, and drags in large rooms.

use serde_json::{Value, json};

use crate::common::{Scratch, rows};

const GAME: &str = "--mod sokoban --set collection=a.slc";
const ROWS: &str = "<L>  ####</L><L>###  #</L><L>#@$ .#</L><L>######</L>";
const BOARD: &str = "-2 -2 -1 -1 -1 -1 / -1 -1 -1 . . -1 / -1 1 2 . . -1 / -1 -1 -1 -1 -1 -1";

fn with_levels(levels: &str) -> Scratch {
    let scratch = Scratch::new();
    let header =
        "<?xml version=\"1.0\"?>\n<!DOCTYPE SokobanLevels SYSTEM \"SokobanLev.dtd\">\n<SokobanLevels>
        <Description>\n#####\n#@$.#\n#####\n</Description>\n<LevelCollection Copyright=\"Nobody\">\n";
    scratch.write("a.slc", format!("{header}{levels}</LevelCollection></SokobanLevels>"));
    scratch
}

fn names(scratch: &Scratch) -> Value {
    let levels = scratch.json(&format!("levels {GAME}"));
    levels.as_array().unwrap().iter().map(|level| level["name"].clone()).collect()
}

#[test]
fn a_level_is_called_by_its_id() {
    let tags = [
        r#"Id="Tom &amp; Jerry&apos;s &lt;&#233;&#xE8;&gt;""#,
        r#"Width='6' Copyright='Id="no" >' Id = 'A "b"'"#,
        "\n Id=\" two\n lines  \"",
        r#"Id="&amp;lt; &what; &#xD800; &#99999999999999999999; R&D""#,
        r#"Id="""#,
        "",
    ];
    let scratch = with_levels(&tags.map(|tag| format!("<Level {tag}>{ROWS}</Level>")).concat());
    let unknown = "&lt; &what; &#xD800; &#99999999999999999999; R&D";
    assert_eq!(
        names(&scratch),
        json!(["Tom & Jerry's <éè>", "A \"b\"", "two lines", unknown, "Level 5", "Level 6"])
    );
}

#[test]
fn rows_are_read_however_they_are_written() {
    for written in [
        ROWS.to_owned(),
        ROWS.replace("><", ">\r\n\t<"),
        ROWS.replace(' ', "-"),
        ROWS.replace(' ', "_"),
        ROWS.replace(' ', "&#160;").replace('@', "&#x40;"),
        ROWS.replace("<L>", "<L><![CDATA[").replace("</L>", "]]></L>"),
        ROWS.replace("<L>", "<L>\n    ").replace("</L>", "\n  </L>"),
        ROWS.replace('$', "<!-- <L>#</L> </Level> <Level Id='no'> -->$"),
        format!("<L/>{ROWS}<L></L><L />"),
        format!("<Note><![CDATA[<L>#</L> <Level> <!--]]></Note>{ROWS}"),
    ] {
        let scratch =
            with_levels(&format!("<!-- <Level>{ROWS}</Level> --><Level Id='One'>{written}</Level>"));
        assert_eq!(names(&scratch), json!(["One"]), "{written}");
        assert_eq!(rows(&scratch.json(GAME)["board"]), BOARD, "{written}");
    }
}

#[test]
fn an_empty_row_within_a_level_is_kept() {
    let scratch = with_levels("<Level><L>#@$.#</L><L/><L>#####</L></Level>");
    assert_eq!(rows(&scratch.json(GAME)["board"]), "-1 1 2 . -1 / . . . . . / -1 -1 -1 -1 -1");
}

#[test]
fn a_row_of_dashes_is_floor() {
    let scratch = with_levels("<Level><L>---</L><L>@$.</L></Level>");
    assert_eq!(rows(&scratch.json(GAME)["board"]), ". . . / 1 2 .");
}

#[test]
fn a_bad_level_is_refused_with_its_line_and_the_others_play() {
    for (bad, cause) in [
        (format!("<Level>{}</Level>", ROWS.replace('@', " ")), "no player"),
        (format!("<Level>{}</Level>", ROWS.replacen("</L>", "", 1)), "a row without <L> and </L>"),
        (format!("<Level>{ROWS}"), "no </Level>"),
        (format!("<Level>{}</Level>", ROWS.repeat(4000)), "over 200,000 bytes of XML"),
        ("<Level/>".to_owned(), "no player"),
    ] {
        let scratch = with_levels(&format!("<!--\n-->{bad}\n<Level>{ROWS}</Level>"));
        assert_eq!(names(&scratch), json!([format!("Unplayable ({cause}): Level 1"), "Level 2"]));
        scratch.run(GAME).exits(1).says(&["a.slc", "at line 11", cause]);
        assert_eq!(scratch.end(&format!("{GAME} --set level=2"), &["right", "right"])["won"], true);
    }
}

#[test]
fn a_name_may_be_in_the_encoding_that_the_file_declares() {
    let scratch = Scratch::new();
    let start = b"<?xml version='1.0' encoding='ISO-8859-1'?><SokobanLevels><Level Id='Caf\xe9'>";
    scratch.write("a.slc", [start, ROWS.as_bytes(), b"</Level></SokobanLevels>"].concat());
    assert_eq!(names(&scratch), json!(["Café"]));
}

#[test]
fn a_file_without_a_level_is_refused() {
    let scratch = with_levels("");
    scratch.write("notes.txt", "Nothing to play here.\n");
    for file in ["a.slc", "notes.txt"] {
        let ran = scratch.run(&format!("levels --mod sokoban --set collection={file}"));
        ran.exits(1).says(&[file, "no Sokoban level"]);
    }
}

/// Plays `first`, and then hints until there is none. Returns the last reply.
fn follow_hints(scratch: &Scratch, game: &str, first: &[&str]) -> Value {
    let mut played: Vec<String> = first.iter().map(|&command| command.to_owned()).collect();
    loop {
        let commands: Vec<&str> = played.iter().map(String::as_str).chain(["hint"]).collect();
        let reply = scratch.end(game, &commands);
        match reply["hint"].as_str() {
            Some(hint) if hint.starts_with("drag") && played.len() < 100 => played.push(hint.to_owned()),
            _ => return reply,
        }
    }
}

#[test]
fn hints_solve_the_last_level_in_par() {
    let end = follow_hints(&Scratch::new(), "--mod sokoban --set level=72", &[]);
    assert_eq!(json!([end["won"], end["moves"]]), json!([true, 159]));
}

#[test]
fn a_hint_follows_only_a_solution_that_works_and_fits() {
    let scratch = Scratch::new();
    // The solution goes the long way round, so that its hints differ from the solver's.
    for (solution, played, hint) in [
        ("urDldRRdrU", &[][..], "drag 3 3 3 4"),
        ("urDldRRdrU", &["down"], "drag 3 3 3 4"),
        ("urDldRRdrU", &["lurd urD"], "drag 3 4 5 4"),
        ("urDldRRdrU", &["right"], "drag 4 3 5 3"),
        ("urD", &[], "drag 3 3 5 3"),
        ("lrurDldRRdrU", &[], "drag 3 3 5 3"),
        ("urDldRRdrUU", &[], "drag 3 3 5 3"),
    ] {
        let room = "#######\n#-----#\n#@$-.-#\n#-----#\n#-----#\n#######";
        scratch.write("a.xsb", format!("{room}\nSolution: {solution}\n"));
        let reply = scratch.end("--mod sokoban --set collection=a.xsb", &[played, &["hint"]].concat());
        assert_eq!(reply["hint"], hint, "{solution}");
    }
}

#[test]
fn hints_win_from_a_position_that_no_solution_passes() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", "########\n#------#\n#-@$-$-#\n#------#\n#.----.#\n########\n");
    let end = follow_hints(&scratch, "--mod sokoban --set collection=a.xsb", &["right"]);
    assert_eq!(end["won"], true);
}

#[test]
fn a_hint_knows_a_dead_end_in_which_no_box_is_stuck() {
    let scratch = Scratch::new();
    // Each box can be pushed to the nearer goal, but neither can pass the other.
    scratch.write("a.xsb", "#########\n#@$-$-..#\n#########\n");
    let hinted = scratch.run_with("--mod sokoban --set collection=a.xsb", "hint");
    hinted.says(&["There is no way to win from here. Undo."]);
}

#[test]
fn a_room_with_many_boxes_and_no_solution_in_its_file_is_solved() {
    let scratch = Scratch::new();
    let (boxes, floor) = ("#--$-$-$-$--#\n", "#-----------#\n");
    let (wall, goals) = ("#############\n", "#@-........-#\n");
    scratch.write("a.xsb", [wall, floor, boxes, floor, boxes, floor, goals, wall].concat());
    assert_eq!(scratch.json("solve --mod sokoban --set collection=a.xsb")["result"], "solved");
}

#[test]
fn a_box_is_dragged_across_the_largest_room() {
    let mut room = vec!["-".repeat(64); 64];
    room[1].replace_range(..2, "@$");
    room[63].replace_range(63.., ".");
    let scratch = with_levels(&format!("<Level><L>{}</L></Level>", room.join("</L><L>")));
    let end = scratch.end(GAME, &["drag 2 2 64 64"]);
    // There are 124 pushes, and two steps round the box for the one turn.
    assert_eq!(json!([end["won"], end["moves"]]), json!([true, 126]));
}
