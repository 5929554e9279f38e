//! Fetches, installs and removes mods.
//!
//! What the user has made or edited in the mod folder is set aside, never deleted.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;
use walkdir::WalkDir;

use super::disk::{file_name, write_new};
use super::{archive, gitignore, lookup, mod_folder};
use crate::diagnostic::Diagnostic;
use crate::mods::{Files, MANIFEST, Mod};
use crate::text::{decode, shorten};

/// The file that holds the fingerprint that a mod had when it was installed.
const RECEIPT: &str = ".installed";
/// The folder that edited mods are moved to.
const SET_ASIDE: &str = ".removed";

const GIT_TIMEOUT: Duration = Duration::from_secs(120);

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

/// Reads the mod to install from a folder, a zip or a git repository.
pub fn fetch(source: &Path) -> Result<Fetched> {
    let module = match source.to_str() {
        _ if source.is_dir() => find_in(source),
        _ if source.is_file() => lookup::from_file(source),
        Some(url) if is_git_url(url) => return fetch_repository(url),
        _ => bail!(
            Diagnostic::new(format!("there is no folder or zip {}", source.display()))
                .help("give a mod's folder, a zip, or a git URL like https://host/path or host:path")
        ),
    };
    Ok(Fetched { module, submodules: Vec::new() })
}

/// Reads the mod in an unpacked download, which may have it in a folder further in.
fn find_in(download: &Path) -> Result<Mod> {
    let mut folder = download.to_owned();
    if !folder.join(MANIFEST).exists() {
        let mut names = Vec::new();
        mod_folder::walk(download, |name| {
            // Nothing inside a mod can be the outermost mod, so its folders need not be searched.
            let is_in_mod = download.join(&name).with_file_name(MANIFEST).exists();
            names.push(name);
            Ok(!is_in_mod)
        })?;
        folder.extend(archive::mod_root(download, names.iter().map(String::as_str))?.split_terminator('/'));
    }
    mod_folder::read_as(&folder, archive::plain_name(&file_name(&folder)))
}

/// Loads the files that `pack` and `install` pass on: all but earlier packs and what `.gitignore` leaves out.
pub fn files_to_share(module: &Mod) -> Result<Files> {
    let (mut shared, ignored) = (Files::new(module.files.root()), module.files.package().ignored());
    for (name, bytes) in module.files.with_all()?.iter().filter(|(_, bytes)| !archive::is_pack(bytes)) {
        // Whoever made a zip or a commit has already decided to send the files that the rules need.
        if module.folder.is_some() && gitignore::is_listed(name, &ignored) {
            bail!(
                Diagnostic::new(format!("the mod needs `{name}`, but a .gitignore leaves it out"))
                    .help("take it off that list, or make the mod do without it")
            );
        }
        shared.add(name, bytes)?;
    }
    Ok(shared)
}

/// Lists the folders in `installed` that hold a mod of this name.
pub fn folders_of(installed: &Path, name: &str) -> Vec<PathBuf> {
    let named = lookup::installed(installed).filter(|listing| listing.name == name);
    named.filter_map(|listing| listing.origin.folder().map(Path::to_owned)).collect()
}

/// Installs a mod in place of any with its name, or fails and changes nothing. Returns the folders set aside.
pub fn install(installed: &Path, name: &str, files: &Files) -> Result<Vec<PathBuf>> {
    let (target, old) = (installed.join(name), folders_of(installed, name));
    if target.symlink_metadata().is_ok() && !old.contains(&target) {
        bail!(
            Diagnostic::new(format!("{} is in the way, and is not this mod", target.display()))
                .help("rename it, or move it elsewhere")
        );
    }
    let unwritable = || format!("cannot write to {}", installed.display());
    let scratch = scratch_in(installed).with_context(unwritable)?;
    let staged = scratch.path().join("new");
    for (name, bytes) in files.iter() {
        write_new(&staged.join(name), bytes)
            .with_context(|| format!("cannot copy {}", files.root().join(name).display()))?;
    }
    fs::write(staged.join(RECEIPT), files.fingerprint()).with_context(unwritable)?;
    // No rename can replace a folder. So the new one first moves in beside the old, under a name that leads to the
    // same mod. Wherever the process is killed, one of the two is found.
    let mut beside = installed.join(format!("{name}+"));
    while beside.symlink_metadata().is_ok() {
        beside.as_mut_os_string().push("+");
    }
    fs::rename(&staged, &beside).with_context(unwritable)?;
    let set_aside = replace(installed, &old, scratch.path(), || fs::rename(&beside, &target));
    if set_aside.is_err() {
        fs::rename(&beside, &staged).ok();
    }
    set_aside.with_context(unwritable)
}

/// Takes these folders out of `installed`. Returns those that were set aside.
pub fn remove(installed: &Path, folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    scratch_in(installed)
        .and_then(|scratch| replace(installed, folders, scratch.path(), || Ok(())))
        .with_context(|| format!("cannot write to {}", installed.display()))
}

/// Makes a hidden folder on the same disk, so that a mod can be moved in or out by one rename.
fn scratch_in(installed: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(installed)?;
    tempfile::tempdir_in(installed)
}

/// Moves the `old` folders away and calls `arrive`. If anything fails, they are moved back.
fn replace(
    installed: &Path,
    old: &[PathBuf],
    bin: &Path,
    arrive: impl FnOnce() -> io::Result<()>,
) -> io::Result<Vec<PathBuf>> {
    let mut moved: Vec<(&Path, PathBuf)> = Vec::new();
    let leave = old.iter().try_for_each(|folder| {
        // A link is safe to delete, since that leaves its target alone.
        let is_ours = folder.is_symlink() || is_as_installed(folder);
        let place = free_place(&if is_ours { bin.to_owned() } else { installed.join(SET_ASIDE) }, folder)?;
        fs::rename(folder, &place)?;
        moved.push((folder, place));
        Ok(())
    });
    if let Err(why) = leave.and_then(|()| arrive()) {
        moved.iter().try_for_each(|(folder, place)| fs::rename(place, folder))?;
        return Err(why);
    }
    Ok(moved.into_iter().map(|(_, place)| place).filter(|place| !place.starts_with(bin)).collect())
}

/// Finds a path in `parent` that is named after `folder` and is not taken.
fn free_place(parent: &Path, folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let name = file_name(folder);
    let (mut place, mut copies) = (parent.join(&name), 1);
    while place.symlink_metadata().is_ok() {
        copies += 1;
        place = parent.join(format!("{name}-{copies}"));
    }
    Ok(place)
}

/// Returns whether the folder holds what [`install`] wrote and nothing else, not even a dotfile.
fn is_as_installed(folder: &Path) -> bool {
    let files = mod_folder::open(folder).and_then(|files| files.with_all());
    let (Ok(files), Ok(receipt)) = (files, fs::read_to_string(folder.join(RECEIPT))) else {
        return false;
    };
    let mut on_disk = WalkDir::new(folder).into_iter();
    let count =
        on_disk.try_fold(0, |count, entry| Some(count + usize::from(!entry.ok()?.file_type().is_dir())));
    files.fingerprint() == receipt && count == Some(files.iter().count() + 1)
}

/// Returns whether `text` reads like `https://host/path`, `user@host:path` or `host:path`.
fn is_git_url(text: &str) -> bool {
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

/// Fetches the mod in a repository's latest commit, with the user's own `git`.
fn fetch_repository(url: &str) -> Result<Fetched> {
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
    let error = match child.wait_timeout(GIT_TIMEOUT)? {
        Some(status) if status.success() => return Ok(decode(&fs::read(&output)?)),
        Some(_) => Diagnostic::new("git failed").note(shorten(decode(&fs::read(&log)?).trim(), 600)),
        None => {
            child.kill().and_then(|()| child.wait())?;
            Diagnostic::new("git took more than two minutes")
        }
    };
    bail!(error.help("check the URL; if it needs a password, `git clone` it yourself and install the folder"))
}
