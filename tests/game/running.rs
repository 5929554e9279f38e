//! Ways to get at tilemod and its save file in the middle of things.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command};

use rusqlite::Connection;
use serde_json::Value;

use crate::common::Scratch;

/// A game that is played a command at a time.
pub struct Running(pub Child, pub BufReader<ChildStdout>);

impl Running {
    /// With the opening reply.
    pub fn start(scratch: &Scratch, args: &str) -> (Self, Value) {
        Self::spawn(scratch.command(&format!("{args} --json --save")))
    }

    pub fn spawn(mut command: Command) -> (Self, Value) {
        let mut child = command.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut running = Self(child, replies);
        let opening = running.reply();
        (running, opening)
    }

    pub fn send(&mut self, commands: &[&str]) {
        self.0.stdin.as_mut().unwrap().write_all((commands.join("\n") + "\n").as_bytes()).unwrap();
    }

    pub fn reply(&mut self) -> Value {
        serde_json::from_str(&(&mut self.1).lines().next().unwrap().unwrap()).unwrap()
    }

    pub fn play(&mut self, commands: &[&str]) -> Value {
        self.send(commands);
        commands.iter().map(|_| self.reply()).reduce(|_, last| last).unwrap()
    }

    /// The exit status and standard error.
    pub fn quit(self) -> (i32, String) {
        let output = self.0.wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

pub fn database(scratch: &Scratch) -> Connection {
    Connection::open(scratch.path("home/saves.db")).unwrap()
}

/// The scratch home gets the released file of format 1, whose games are classic, fifteen and keeper.
pub fn with_format_1() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("home/saves.db", include_bytes!("fixtures/saves-format-1.db"));
    scratch
}

pub fn format(scratch: &Scratch) -> i64 {
    database(scratch).query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

/// Runs tilemod under a `ulimit`. With `-f`, writes beyond that many blocks fail, as on a full disk.
#[cfg(unix)]
pub fn limited(scratch: &Scratch, limit: &str, args: &str, input: &str) -> crate::common::Ran {
    scratch.write("input", input);
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {args} < input");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, crate::common::BINARY])
        .current_dir(scratch.path(""))
        .env("TILEMOD_HOME", "home")
        // Or the allocator would count as using all that it has set aside.
        .env("MIMALLOC_ARENA_EAGER_COMMIT", "0");
    ran(shell)
}

#[cfg(unix)]
pub fn ran(mut command: Command) -> crate::common::Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    crate::common::Ran { status: output.status.code().unwrap_or(-1), out, err }
}
