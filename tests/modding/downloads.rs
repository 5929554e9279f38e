//! What a friend does with a file: opens it, drops it into the mods folder, or installs the mods in it.

use std::fs::{self, File};
use std::io::Cursor;
use std::time::{Duration, SystemTime};

use crate::common::{ARROWS, Scratch};
use crate::read;
use crate::sharing::{MANIFEST, RULES, entries, with_folder, zip, zip_of};

/// The files of a mod in each of these folders. Each shows `status`.
fn mods(roots: &[&str], status: &str) -> Vec<(String, String)> {
    let rules =
        format!("return {{ spawn = function() return 2 end, status = function() return '{status}' end }}");
    let files =
        |root| [(format!("{root}/mod.toml"), MANIFEST.into()), (format!("{root}/rules.lua"), rules.clone())];
    roots.iter().flat_map(files).collect()
}

fn listed(scratch: &Scratch) -> Vec<String> {
    let mods = scratch.json("mods");
    let own = mods.as_array().unwrap().iter().filter(|it| it["from"] != "built-in");
    own.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_mod_plays_by_its_path_or_its_name_alone() {
    let scratch = with_folder("unpacked/ferry");
    scratch.write("ferry (1).zip", zip("", &[]));
    scratch.write("download", zip("ferry-main/", &[]));
    for target in ["'ferry (1).zip'", "download", "./unpacked/ferry/", "unpacked", "unpacked/ferry/mod.toml"]
    {
        let start = scratch.json(&format!("--seed 7 {target} --size 3x2"));
        assert_eq!((&start["mod"], &start["seed"]), (&"ferry".into(), &7.into()), "{target}");
        assert_eq!(start["board"].as_array().unwrap().len(), 2);
    }
    assert_eq!(scratch.json("fifteen")["mod"], "fifteen");
    scratch.run("fifteen --mod classic").exits(2);
    scratch.run("new mods/history").succeeds();
    scratch.run("history").succeeds().says(&["No games yet"]);
}

#[test]
fn an_export_is_watched() {
    let scratch = Scratch::new();
    scratch.play("--save --seed 1", &ARROWS);
    let (export, turns) = (scratch.run("export 1").out, scratch.run("replay 1").out);
    for file in ["game.json", "game.txt"] {
        scratch.write(file, format!("\u{feff}{export}"));
        assert_eq!(scratch.run(&format!("{file} --plain")).succeeds().out, turns);
    }
    scratch.run("game.json --seed 1").exits(2).says(&["can only be watched"]);
    scratch.run("install game.json").exits(1).says(&["tilemod replay game.json"]);
    scratch.write("other.json", "[1]");
    scratch.run("other.json").exits(1).says(&["other.json"]);
}

#[test]
fn a_wrong_word_or_file_gets_its_fix() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", "hello");
    scratch.write("other.html", "<p>hello");
    for (args, status, words) in [
        ("instal", 2, "'install'"),
        ("instal ferry.zip --force", 2, "'install'"),
        ("hist", 2, "'history'"),
        ("clasic", 2, "did you mean `classic`?"),
        ("zzzz", 2, "`tilemod mods` lists them"),
        ("--json history", 2, "start with `tilemod history`"),
        ("other.html", 1, "not a page that `tilemod web` wrote"),
        ("pack", 2, "<MOD>"),
        ("help pack", 0, "--output"),
        ("ferry.zip", 1, "there is no folder or file ferry.zip"),
        ("notes.txt", 1, "notes.txt is not a mod"),
        (".", 1, "there is no `mod.toml`"),
    ] {
        scratch.run(args).exits(status).says(&[words]);
    }
}

#[test]
fn several_mods_are_installed_together_or_played_one_by_one() {
    let mut files = mods(&["games/one", "games/more/two", "games/one/examples/inner", "build/copy"], "");
    files.push((".gitignore".into(), "build".into()));
    for source in ["both.zip", "both"] {
        let scratch = Scratch::new();
        scratch.write("both.zip", zip_of(&files));
        files.iter().for_each(|(name, text)| scratch.write(&format!("both/{name}"), text));
        scratch
            .run(source)
            .exits(1)
            .says(&["several mods: games/more/two/, games/one/", "tilemod install both"]);
        assert_eq!(scratch.json(&format!("{source}/games/more/two"))["mod"], "two");
        scratch.run(&format!("{source}/games/three")).exits(1).says(&["there is no"]);

        scratch.run(&format!("install {source}/games/more")).succeeds();
        scratch.run(&format!("install {source}")).exits(1).says(&["`two` is already installed", "--force"]);
        assert_eq!(entries(&scratch, "home/mods"), ["two"]);
        scratch.write("home/mods/two/rules.lua", "-- my edit");
        scratch.run(&format!("install {source} --force")).succeeds().says(&["`one`", "`two`"]);
        assert_eq!(entries(&scratch, "home/mods"), [".removed", "one", "two"]);
        assert_eq!(read(&scratch, "home/mods/.removed/two/rules.lua"), "-- my edit");
    }
}

#[test]
fn if_one_mod_cannot_be_installed_none_is() {
    let with = |extra: &[(&str, &str)]| {
        [mods(&["one", "two"], "new"), extra.iter().map(|&(name, text)| (name.into(), text.into())).collect()]
            .concat()
    };
    let many = Vec::from_iter((0..101).map(|number| number.to_string()));
    for (files, cause) in [
        (with(&[("two/tests.toml", "[[case]]\nwon = true")]), "not installed, nor were the others"),
        (with(&[("z/mod.toml", "api = 'x'")]), "mod.toml:1"),
        (with(&[("two/a", ""), ("two/a/b", "")]), "cannot copy"),
        (with(&[("taken/mod.toml", MANIFEST), ("taken/rules.lua", RULES)]), "in the way"),
        (mods(&["v1/one", "v2/one"], ""), "both called `one`"),
        (mods(&Vec::from_iter(many.iter().map(String::as_str)), ""), "more than 100 mods"),
    ] {
        let scratch = with_folder("home/mods/one");
        scratch.write("home/mods/taken", "mine");
        scratch.write("all.zip", zip_of(&files));
        scratch.run("install all.zip --force").exits(1).says(&[cause]);
        assert_eq!(entries(&scratch, "home/mods"), ["one", "taken"]);
        assert_eq!(read(&scratch, "home/mods/one/rules.lua"), RULES);
    }
}

#[test]
fn the_limit_on_size_holds_for_all_the_mods_together() {
    let (scratch, files) = (Scratch::new(), mods(&["0", "1", "2", "3", "4"], ""));
    files.iter().for_each(|(name, text)| scratch.write(&format!("all/{name}"), text));
    let mut zip = zip::ZipWriter::new_append(Cursor::new(zip_of(&files))).unwrap();
    // Compressing a file once and copying it is much quicker.
    let mut film =
        zip::ZipArchive::new(Cursor::new(zip_of(&[("film".into(), "0".repeat(1 << 20))]))).unwrap();
    for name in (0..130).map(|number| format!("{}/{number}.mp4", number % 5)) {
        File::create(scratch.path(&format!("all/{name}"))).unwrap().set_len(1 << 20).unwrap();
        zip.raw_copy_file_rename(film.by_index(0).unwrap(), name).unwrap();
    }
    scratch.write("all.zip", zip.finish().unwrap().into_inner());
    for source in ["all", "all.zip"] {
        scratch.run(&format!("install {source}")).exits(1).says(&["128 MiB of them"]);
        scratch.run(&format!("{source}/3")).succeeds();
    }
}

#[test]
fn a_page_plays_with_its_settings_and_installs_without_them() {
    let scratch = Scratch::new();
    let option = "[options]\npack = { default = 'a.txt', file = true }";
    scratch.write_mod(option, "function rules.status() return options.pack end");
    scratch.write("mods/mine/a.txt", "usual");
    scratch.write("own.txt", "sent");
    scratch.run("web mine --set pack=own.txt -o mods/mine/game.html").succeeds();
    scratch.run("install mods/mine").succeeds();
    assert_eq!(entries(&scratch, "home/mods/mine"), [".installed", "a.txt", "mod.toml", "rules.lua"]);
    scratch.play("mine --save", &ARROWS);
    fs::rename(scratch.path("mods/mine/game.html"), scratch.path("game.html")).unwrap();
    fs::remove_dir_all(scratch.path("mods")).unwrap();
    fs::remove_file(scratch.path("own.txt")).unwrap();

    assert_eq!(scratch.json("game.html --save")["status"], "sent");
    let resized = scratch.json("--mod game.html --size 3x1");
    assert_eq!((&resized["status"], resized["board"].as_array().unwrap().len()), (&"sent".into(), 1));
    scratch.run("install game.html --force").succeeds().says(&["(pack=own.txt) stay in the page"]);
    assert_eq!(scratch.json("mine")["status"], "usual");
}

#[test]
fn a_page_of_several_games_installs_them_all() {
    let scratch = Scratch::new();
    mods(&["one-main", "two"], "").iter().for_each(|(name, text)| scratch.write(name, text));
    scratch.run("web one-main two -o download").succeeds();
    scratch.run("download").exits(1).says(&["several mods: one-main/, two/"]);
    assert_eq!(scratch.json("download/two")["mod"], "two");
    scratch.run("install download").succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["one-main", "two"]);
}

/// Drops a zip into the mods folder, as if it had been downloaded on the given day.
fn drop_in(scratch: &Scratch, name: &str, day: u64, bytes: &[u8]) {
    let path = format!("home/mods/{name}");
    scratch.write(&path, bytes);
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + day * 86_400);
    File::options().write(true).open(scratch.path(&path)).unwrap().set_modified(time).unwrap();
}

#[test]
fn the_newest_dropped_zip_is_played_and_keeps_the_mods_games() {
    let scratch = Scratch::new();
    drop_in(&scratch, "ferry (1).zip", 1, &zip_of(&mods(&["ferry-main"], "first")));
    let moves = scratch.end("ferry --save --seed 1", &ARROWS)["moves"].clone();
    // An edit that changes the fingerprint, but not how a game goes.
    let edited = |comment: &str| {
        let files = mods(&["ferry"], "first").into_iter();
        zip_of(&Vec::from_iter(files.map(|(name, text)| (name, text + comment))))
    };
    drop_in(&scratch, "ferry.ZIP", 2, &edited("\n"));
    drop_in(&scratch, "ferry (2).zip", 3, &edited("")[..100]);
    assert_eq!(listed(&scratch), ["ferry"]);
    scratch.run("mods").says(&[
        "ferry (1).zip is not used",
        "ferry (2).zip is not used",
        "ferry.ZIP comes first",
    ]);
    assert_eq!(scratch.json("ferry --save")["moves"], moves);

    scratch.write("sent.zip", edited("\n\n"));
    scratch.run("install sent.zip").exits(1).says(&["already installed"]);
    scratch.run("install sent.zip --force").succeeds();
    assert_eq!(entries(&scratch, "home/mods/.removed"), ["ferry (1).zip", "ferry (2).zip", "ferry.ZIP"]);
    assert_eq!(scratch.json("ferry --save")["moves"], moves);

    drop_in(&scratch, "ferry.ZIP", 4, &zip_of(&mods(&["ferry"], "second")));
    assert_eq!(scratch.json("ferry")["status"], "first");
    scratch.run("remove ferry").succeeds().says(&["ferry-2.ZIP"]);
    assert_eq!(entries(&scratch, "home/mods"), [".removed"]);
}

#[test]
fn a_dropped_zip_that_is_no_mod_says_why_and_can_be_removed() {
    let scratch = Scratch::new();
    let photos = zip_of(&[("cat.png".into(), String::new())]);
    scratch.write("home/mods/half.zip", &zip("", &[])[..100]);
    scratch.write("home/mods/photos.zip", &photos);
    scratch.write("home/mods/._half.zip", "");
    scratch.write("mods/of-another-game.zip", &photos);
    scratch.write("mods/classic.zip", zip("", &[]));
    assert_eq!(listed(&scratch), ["classic", "half", "photos"]);
    scratch.run("classic").succeeds().says(&["Not the built-in `classic`"]);
    scratch.run("half").exits(1).says(&["half.zip is not a zip"]);
    scratch.run("photos").exits(1).says(&["there is no `mod.toml`"]);
    scratch.run("remove photos").succeeds();
    assert_eq!(fs::read(scratch.path("home/mods/.removed/photos.zip")).unwrap(), photos);
}

#[test]
fn a_dropped_zip_of_several_mods_is_not_removed_with_one_of_them() {
    let scratch = Scratch::new();
    scratch.write("home/mods/both.zip", zip_of(&mods(&["/games/one", "two"], "zipped")));
    assert_eq!(listed(&scratch), ["one", "two"]);
    assert_eq!(scratch.json("one")["status"], "zipped");
    scratch.run("remove one").exits(1).says(&["holds other mods too", "install --force"]);
    scratch.write("one.zip", zip("", &[]));
    scratch.run("install one.zip --force").succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["both.zip", "one"]);
    scratch.run("install --force home/mods/both.zip").succeeds();
    scratch.run("remove one").succeeds();
    assert_eq!(listed(&scratch), ["two"]);
}

#[test]
fn a_mod_that_windows_has_unpacked_into_one_more_folder_is_found_and_removed() {
    let scratch = Scratch::new();
    scratch.run("new home/mods/ferry/ferry").succeeds();
    scratch.run("ferry --json").succeeds();
    scratch.run("remove ferry").succeeds();
    assert!(scratch.path("home/mods/.removed/ferry/ferry/mod.toml").exists());
    assert!(!scratch.path("home/mods/ferry").exists());
}
