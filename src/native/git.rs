//! Mods in git repositories, fetched by the user's own `git`.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;

use super::archive;
use crate::diagnostic::Diagnostic;
use crate::mods::Mod;
use crate::text::{decode, shorten};

const TIMEOUT: Duration = Duration::from_secs(120);

/// The protocols that are allowed. Others let a URL name a program to run.
const PROTOCOLS: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// How `git ls-tree` starts the entry of a submodule.
const SUBMODULE_MODE: &str = "160000 ";

/// A mod that has been fetched to be installed.
pub struct Fetched {
    /// The mod, or why it cannot be read. An error names files as if the repository had been cloned.
    pub module: Result<Mod>,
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

/// Fetches the mod in a repository's latest commit.
pub fn fetch(url: &str) -> Result<Fetched> {
    if url.to_lowercase().ends_with(".zip") {
        bail!(
            Diagnostic::new(format!("{url} is a zip, not a git repository"))
                .help("download it, then install the file")
        );
    }
    let scratch =
        tempfile::tempdir().with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))?;
    let folder = scratch.path();
    let mut clone = git(folder, &["clone", "--quiet", "--bare", "--depth=1", "--", url, "clone"]);
    if !has_own_ssh(folder) {
        clone.env("GIT_SSH_COMMAND", "ssh -o BatchMode=yes");
    }
    let finish = |command| run(command, folder).with_context(|| format!("cannot fetch {url}"));
    finish(clone)?;
    // Nothing is checked out. The commit is read as a zip, so that it passes the same checks as any other zip.
    finish(git(folder, &["--git-dir=clone", "archive", "--output=mod.zip", "HEAD"]))?;
    let tree = finish(git(folder, &["--git-dir=clone", "ls-tree", "-r", "-z", "HEAD"]))?;
    let submodules =
        tree.split('\0').filter_map(|entry| entry.strip_prefix(SUBMODULE_MODE)?.split_once('\t'));

    let path = url.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
    let name = path.rsplit(['/', ':']).next().unwrap_or(path);
    Ok(Fetched {
        module: archive::unpack(&folder.join("mod.zip"), Path::new(name))
            .map(|module| module.with_path(None)),
        submodules: submodules.map(|(_, path)| path.to_owned()).collect(),
    })
}

/// Returns whether the user has told git how to run ssh, for instance with which key.
fn has_own_ssh(folder: &Path) -> bool {
    ["GIT_SSH", "GIT_SSH_COMMAND"].iter().any(|name| std::env::var_os(name).is_some())
        || run(git(folder, &["config", "--get", "core.sshCommand"]), folder).is_ok()
}

/// Prepares a call of git in `folder` that cannot stop to ask a question.
fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.args(["-c", "core.autocrlf=false"]).args(arguments).current_dir(folder).stdin(Stdio::null());
    git.env("GIT_ALLOW_PROTOCOL", PROTOCOLS.join(":"));
    git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_ASKPASS", ""), ("GCM_INTERACTIVE", "never")]);
    // The user's own ssh command would ask at the terminal. This makes it ask a program that gives no answer.
    git.envs([("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")]);
    git
}

/// Runs git, and returns its output. That goes through files in `folder`, since a full pipe would block git.
fn run(mut git: Command, folder: &Path) -> Result<String> {
    let (output, log) = (folder.join("output"), folder.join("log"));
    git.stdout(File::create(&output)?).stderr(File::create(&log)?);
    let mut child = git.spawn().map_err(|why| {
        Diagnostic::new(format!("cannot run git: {why}")).help("install git, or download the mod as a zip")
    })?;
    let error = match child.wait_timeout(TIMEOUT)? {
        Some(status) if status.success() => return Ok(decode(&fs::read(&output)?)),
        Some(_) => Diagnostic::new("git failed").note(shorten(decode(&fs::read(&log)?).trim(), 600)),
        None => {
            child.kill().and_then(|()| child.wait())?;
            Diagnostic::new("git took more than two minutes")
        }
    };
    bail!(error.help("check the URL; if it needs a password, `git clone` it yourself and install the folder"))
}
