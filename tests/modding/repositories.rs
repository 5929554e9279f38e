//! Installing from git.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use crate::common::Scratch;
use crate::read;
use crate::sharing::{MANIFEST, RULES, entries, with_folder};

fn git(scratch: &Scratch, arguments: &str) {
    let settings = "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false";
    let arguments = settings.split(' ').chain(arguments.split(' '));
    assert!(
        Command::new("git")
            .args(arguments)
            .current_dir(scratch.path("thing.git"))
            .status()
            .unwrap()
            .success()
    );
}

fn commit(scratch: &Scratch) {
    for arguments in ["init -q", "add .", "commit -qm a"] {
        git(scratch, arguments);
    }
}

#[cfg(unix)]
#[test]
fn a_host_and_a_path_are_fetched_by_the_users_own_ssh_command() {
    let scratch = with_folder("thing.git/game");
    commit(&scratch);
    // In place of ssh: it runs here what it is asked to run there.
    scratch.write("ssh.sh", "for last; do :; done; exec sh -c \"$last\"");
    scratch.write(
        "gitconfig",
        format!("[core]\nsshCommand = sh {}\n[ssh]\nvariant = simple", scratch.path("ssh.sh").display()),
    );
    let mut install = scratch.command(&format!("install localhost:{}", scratch.path("thing.git").display()));
    install
        .env("GIT_CONFIG_GLOBAL", scratch.path("gitconfig"))
        .env_remove("GIT_SSH")
        .env_remove("GIT_SSH_COMMAND");
    let output = install.output().unwrap();
    assert_eq!(entries(&scratch, "home/mods"), ["game"], "{output:?}");
}

#[test]
fn a_submodule_that_was_left_out_is_named() {
    let scratch = with_folder("thing.git/game");
    let install = format!("install --force 'file://{}'", scratch.path("thing.git").display());
    for (rules, status) in [(RULES, 0), ("require 'lib.deck'", 1)] {
        scratch.write("thing.git/game/rules.lua", rules);
        commit(&scratch);
        git(&scratch, &format!("update-index --add --cacheinfo 160000,{},game/lib", "1".repeat(40)));
        git(&scratch, "commit -qm a");
        scratch
            .run(&install)
            .exits(status)
            .says(&["submodules (`game/lib`) were left out", "--recurse-submodules"]);
    }
}

#[test]
fn a_repository_installs_by_its_url() {
    let scratch = with_folder("thing.git/game");
    let install = format!("install --force 'file://{}'", scratch.path("thing.git").display());
    commit(&scratch);
    scratch.run(&install).succeeds().says(&["Installed `game`"]);
    scratch.write("thing.git/game/rules.lua", "not Lua");
    commit(&scratch);
    scratch.run(&install).exits(1).says(&["--> thing/game/rules.lua:1", "not installed"]);
    assert_eq!(read(&scratch, "home/mods/game/rules.lua"), RULES);
    scratch.run(&install.replace("thing.git", "missing")).exits(1).says(&["cannot fetch"]);
}

#[test]
fn a_url_is_never_an_option_or_a_command() {
    let scratch = Scratch::new();
    for source in [
        "--upload-pack=true",
        "ext::true",
        "ext::true file://x",
        "-oProxyCommand=true@x:y",
        "C:/mods",
        "https:/x",
    ] {
        scratch.run(&format!("install -- '{source}'")).exits(1).says(&["there is no folder or file"]);
    }
}

#[test]
fn a_repository_is_installed_without_what_it_ignores() {
    let scratch = with_folder("thing.git/game");
    scratch.write("thing.git/game/id_rsa", "committed by mistake");
    commit(&scratch);
    scratch.write("thing.git/.gitignore", "id_rsa");
    commit(&scratch);
    scratch.run(&format!("install 'file://{}'", scratch.path("thing.git").display())).succeeds();
    assert_eq!(entries(&scratch, "home/mods/game"), [".installed", "mod.toml", "rules.lua"]);
}

#[test]
fn all_of_a_repositorys_mods_are_installed_as_a_clone_would_have_them() {
    let scratch = with_folder("thing.git/game");
    scratch.write("thing.git/more/other/mod.toml", MANIFEST);
    scratch.write("thing.git/more/other/rules.lua", RULES);
    scratch.write("thing.git/game/notes.txt", "$Format:%H$");
    scratch.write("thing.git/.gitattributes", "more export-ignore\n*.lua export-ignore");
    scratch.write("thing.git/game/.gitattributes", "notes.txt export-subst");
    commit(&scratch);
    scratch.run(&format!("install 'file://{}'", scratch.path("thing.git").display())).succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["game", "other"]);
    assert_eq!(read(&scratch, "home/mods/game/notes.txt"), "$Format:%H$");
}

/// Serves the files in `folder` as a static web host does, and returns its URL. `private` needs a password.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = lines.take_while(|line| !line.is_empty()).collect::<String>();
            let path = request.split([' ', '?']).nth(1).unwrap_or_default().trim_start_matches('/');
            let (status, body) = match std::fs::read(folder.join(path)) {
                _ if path.starts_with("private") => {
                    ("401 Unauthorized\r\nWWW-Authenticate: Basic", Vec::new())
                }
                Ok(body) => ("200 OK", body),
                Err(_) => ("404 Not Found", Vec::new()),
            };
            let head =
                format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            stream.write_all(&[head.into_bytes(), body].concat()).ok();
        }
    });
    url
}

#[test]
fn a_static_host_serves_a_repository_and_no_password_is_asked_for() {
    let scratch = with_folder("thing.git/game");
    commit(&scratch);
    git(&scratch, "update-server-info");
    let url = serve(scratch.path(""));
    let errors = |path: &str| {
        let mut install = scratch.command(&format!("install {url}{path}"));
        install
            .env("no_proxy", "*")
            .env("GIT_CONFIG_GLOBAL", scratch.path("none"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        String::from_utf8(install.output().unwrap().stderr).unwrap()
    };
    assert!(errors("private.git").contains("if it needs a password"));
    assert!(errors("missing.git").contains("cannot fetch"));
    assert_eq!(errors("thing.git/.git"), "");
    assert_eq!(entries(&scratch, "home/mods"), ["game"]);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_all_that_git_has_started_and_leaves_no_file() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let scratch = Scratch::new();
        let pipe = scratch.path("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        // In place of ssh: it holds the pipe open for as long as it or its child lives.
        scratch.write("ssh.sh", format!("exec >'{}'; sleep 100; echo survived", pipe.display()));
        std::fs::create_dir(scratch.path("tmp")).unwrap();
        let mut install = scratch.command("install localhost:thing.git");
        install.env("GIT_SSH_COMMAND", format!("sh '{}'", scratch.path("ssh.sh").display()));
        let mut install = install.env("TMPDIR", scratch.path("tmp")).spawn().unwrap();
        let pipe = std::fs::File::open(pipe).unwrap();
        // SAFETY: this only sends a signal to a child that has not been waited for.
        unsafe { libc::kill(install.id() as i32, signal) };
        assert_eq!(install.wait().unwrap().code(), Some(128 + signal));
        assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
        assert_eq!(entries(&scratch, "tmp"), [""; 0]);
    }
}
