//! Fetches the latest commit of a repository with the user's own `git`, which is never left running.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::process::{self, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use process_wrap::std::{ChildWrapper, CommandWrap};
use signal_hook::{consts, flag};
use tempfile::TempDir;

use crate::diagnostic::Diagnostic;
use crate::text::{decode, shorten};

/// The limit on all the calls of git for one repository together.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLLING_INTERVAL: Duration = Duration::from_millis(5);

/// The protocols that are allowed. Others let a URL name a program to run.
const PROTOCOLS: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// These overrule the repository's own attributes, so that `git archive` gives the files that a clone would have.
const ATTRIBUTES: &str = "* -export-ignore -export-subst\n";

/// How `git ls-tree` starts the entry of a submodule.
const SUBMODULE_MODE: &str = "160000 ";

/// The latest commit on the default branch of a repository.
pub struct Commit {
    /// The name of the folder that a clone would be in.
    pub name: String,
    /// Its files. Nothing is checked out, so that they pass the same checks as those of any other zip.
    pub zip: File,
    /// The paths of the submodules. They are not fetched, since the user did not name their repositories.
    pub submodules: Vec<String>,
}

/// Returns whether `text` reads like `https://host/path`, `user@host:path` or `host:path`.
pub fn is_url(text: &str) -> bool {
    if let Some((protocol, _)) = text.split_once("://") {
        return PROTOCOLS.contains(&protocol);
    }
    let Some((host, path)) = text.split_once(':') else { return false };
    let is_host = host.starts_with(char::is_alphanumeric)
        && host.chars().all(|c| c.is_alphanumeric() || "@.-_".contains(c));
    // This rules out a drive on Windows, a mistyped URL, and git's way of naming a program to run.
    let is_other = host.len() == 1 || PROTOCOLS.contains(&host) || path.starts_with(':');
    is_host && !is_other
}

/// Fetches the repository at `url`. At Ctrl-C it ends git, cleans up, and then ends the process.
pub fn fetch(url: &str) -> Result<Commit> {
    if [".zip", ".html"].iter().any(|extension| url.to_lowercase().ends_with(extension)) {
        bail!(
            Diagnostic::new(format!("{url} is a file, not a git repository"))
                .help("download it, then install the file")
        );
    }
    Git::new()?.latest_commit(url).with_context(|| format!("cannot fetch {url}"))
}

/// Runs git in a temporary folder, until a deadline or a signal.
struct Git {
    folder: TempDir,
    deadline: Instant,
    /// This comes last, so that the folder is deleted before a signal ends the process.
    signals: HeldSignals,
}

impl Git {
    fn new() -> Result<Self> {
        let signals = HeldSignals::new().context("cannot listen for Ctrl-C")?;
        let folder = tempfile::tempdir()
            .with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))?;
        Ok(Self { folder, deadline: Instant::now() + TIMEOUT, signals })
    }

    fn latest_commit(&self, url: &str) -> Result<Commit> {
        // A static web host refuses `--depth`. git says so in the user's language, so any failure gets a second try.
        match self.clone_bare(url, "--depth=1") {
            Err(_) if url.starts_with("http") && !self.must_stop() => self.clone_bare(url, "--single-branch"),
            cloned => cloned,
        }?;
        let info = self.folder.path().join("clone/info");
        fs::create_dir_all(&info).and_then(|()| fs::write(info.join("attributes"), ATTRIBUTES))?;
        let zip = self.run(self.command(&["--git-dir=clone", "archive", "--format=zip", "HEAD"]))?;
        let tree = text_of(self.run(self.command(&["--git-dir=clone", "ls-tree", "-r", "-z", "HEAD"]))?)?;
        let submodules =
            tree.split('\0').filter_map(|entry| entry.strip_prefix(SUBMODULE_MODE)?.split_once('\t'));
        let path = url.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        Ok(Commit {
            name: path.rsplit(['/', '\\', ':']).next().unwrap_or(path).to_owned(),
            zip,
            submodules: submodules.map(|(_, path)| path.to_owned()).collect(),
        })
    }

    fn clone_bare(&self, url: &str, extent: &str) -> Result<()> {
        let mut clone = self.command(&["clone", "--quiet", "--bare", extent, "--", url, "clone"]);
        if !self.has_own_ssh() {
            clone.env("GIT_SSH_COMMAND", "ssh -o BatchMode=yes");
        }
        self.run(clone).map(drop)
    }

    /// Returns whether the user has told git how to run ssh, for instance with which key.
    fn has_own_ssh(&self) -> bool {
        ["GIT_SSH", "GIT_SSH_COMMAND"].iter().any(|name| std::env::var_os(name).is_some())
            || self.run(self.command(&["config", "--get", "core.sshCommand"])).is_ok()
    }

    /// Prepares a call of git that cannot stop to ask a question.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.args(["-c", "core.autocrlf=false"])
            .args(arguments)
            .current_dir(&self.folder)
            .stdin(Stdio::null());
        git.env("GIT_ALLOW_PROTOCOL", PROTOCOLS.join(":"));
        git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_ASKPASS", ""), ("GCM_INTERACTIVE", "never")]);
        // The user's own ssh command would ask for a password. This makes it ask a program that gives no answer.
        git.envs([("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")]);
        git
    }

    /// Runs git, and returns its output. That goes to a temporary file, since a full pipe would block git.
    fn run(&self, mut git: Command) -> Result<File> {
        let (output, log) = (tempfile::tempfile()?, tempfile::tempfile()?);
        git.stdout(output.try_clone()?).stderr(log.try_clone()?);
        let mut child = spawn_group(git).map_err(|why| {
            Diagnostic::new(format!("cannot run git: {why}"))
                .help("install git, or download the mod as a zip")
        })?;
        let error = loop {
            // Only git itself is waited for. It may have started a helper that stays, such as a cache of passwords.
            match child.inner_mut().try_wait()? {
                Some(status) if status.success() => return Ok(output),
                Some(_) => break Diagnostic::new("git failed").note(shorten(text_of(log)?.trim(), 600)),
                None if self.must_stop() => {
                    child.kill()?;
                    break Diagnostic::new("git took more than two minutes");
                }
                None => thread::sleep(POLLING_INTERVAL),
            }
        };
        bail!(
            error.help(
                "check the URL; if it needs a password, `git clone` it yourself and install the folder"
            )
        )
    }

    fn must_stop(&self) -> bool {
        Instant::now() >= self.deadline || self.signals.has_received()
    }
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(decode(&bytes))
}

/// Starts a program so that killing it also kills those that it starts, such as ssh.
fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    // In a mere process group, a program that asks at the terminal would be suspended. A session has no terminal.
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject).wrap(process_wrap::std::KillOnDrop);
    command.spawn()
}

/// Holds back the signals that end the process until it is dropped. git does not get them in its own session.
struct HeldSignals {
    /// The exit status for the signal that has come, or 0.
    status: Arc<AtomicUsize>,
    is_released: Arc<AtomicBool>,
}

impl HeldSignals {
    fn new() -> io::Result<Self> {
        let held = Self { status: Arc::default(), is_released: Arc::default() };
        let signals = consts::TERM_SIGNALS.iter().copied();
        #[cfg(unix)]
        let signals = signals.chain([consts::SIGHUP]);
        for signal in signals {
            // This is the status that shells give a command which the signal has ended.
            let status = 128 + signal;
            flag::register_usize(signal, held.status.clone(), status as usize)?;
            flag::register_conditional_shutdown(signal, status, held.is_released.clone())?;
        }
        Ok(held)
    }

    fn has_received(&self) -> bool {
        self.status.load(SeqCst) != 0
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        self.is_released.store(true, SeqCst);
        if self.has_received() {
            process::exit(self.status.load(SeqCst) as i32);
        }
    }
}
