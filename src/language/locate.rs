//! Finds a toolchain on the host, behind whatever shims and links.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::Language;
use super::template::Values;
use crate::cache::{Cache, Key};
use crate::sandbox::{Disturbance, is_executable, is_exit_on_request, retry_if_disturbed};

/// Where a toolchain is and what it says of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Installation {
    /// The tool itself, with no shim in front of it.
    pub tool: PathBuf,
    /// Folders that the tool said it needs.
    pub folders: Vec<PathBuf>,
    /// All that the version command printed.
    pub banner: String,
}

/// The program of this name on the user's `PATH`, or at this path.
pub fn which(name: impl AsRef<Path>) -> Option<PathBuf> {
    let name = name.as_ref();
    if name.components().count() > 1 {
        return std::path::absolute(name).ok().filter(|path| is_executable(path));
    }
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(name)).find(|path| is_executable(path))
}

/// Changes whenever the file at `path` is replaced or written to.
pub fn identity(path: &Path) -> String {
    let describe = |m: fs::Metadata| (m.dev(), m.ino(), m.len(), m.ctime(), m.ctime_nsec());
    format!("{path:?} {:?}", path.metadata().map(describe).ok())
}

/// Finds the first of a language's tools that answers. The error says what is wrong with it.
pub fn locate(language: &Language, cache: &Cache) -> Result<Installation, String> {
    let names = language.table.tool.as_deref().unwrap_or_default();
    let mut first_error = None;
    for found in names.iter().filter_map(which) {
        match remembered(language, &found, cache) {
            Ok(installation) => return Ok(installation),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| format!("`{}` is not on the PATH", names[0])))
}

/// What a shim chooses depends on files and variables unknown here, so it is asked once in every
/// process. What a real tool said is remembered for as long as its file is unchanged.
fn remembered(language: &Language, found: &Path, cache: &Cache) -> Result<Installation, String> {
    let table = &language.table;
    let key = |tool: &Path| {
        let commands = format!("{:?} {:?}", table.locate, table.version);
        Key::of("installation").part(identity(tool)).part(commands).finish()
    };
    let recall = |tool: &Path| serde_json::from_slice(&cache.read_note(key(tool))?).ok();
    if let Some(known) = recall(found) {
        return Ok(known);
    }
    let (tool, folders) = match &table.locate {
        Some(command) if !command.is_empty() => read_location(&ask(command, found)?, found),
        _ => (found.to_owned(), Vec::new()),
    };
    let is_shim = tool.canonicalize().ok() != found.canonicalize().ok();
    if is_shim && let Some(known) = recall(&tool) {
        return Ok(known);
    }
    let banner = ask(table.version.as_deref().unwrap_or_default(), &tool)?;
    let installation = Installation { tool, folders, banner };
    if let Ok(note) = serde_json::to_vec(&installation) {
        cache.store_note(key(if is_shim { &installation.tool } else { found }), &note);
    }
    Ok(installation)
}

/// The first line names the tool, or the folder whose `bin` holds it. Later lines name folders.
fn read_location(answer: &str, found: &Path) -> (PathBuf, Vec<PathBuf>) {
    let paths: Vec<_> =
        answer.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
    let in_bin = |folder: &PathBuf| folder.join("bin").join(found.file_name().unwrap_or_default());
    let tool =
        paths.first().map(|first| if first.is_dir() { in_bin(first) } else { first.clone() });
    let folders = paths.into_iter().filter(|path| path.is_dir()).collect();
    (tool.filter(|tool| is_executable(tool)).unwrap_or_else(|| found.to_owned()), folders)
}

/// Runs a command of the language table on the host, and returns all that it prints.
fn ask(command: &[String], tool: &Path) -> Result<String, String> {
    let words: Vec<OsString> = tool_values(tool).expand(command);
    let Some((program, arguments)) = words.split_first() else { return Ok(String::new()) };
    // Version managers obey files in the working folder, which may be a student's.
    let mut command = Command::new(program);
    command.args(arguments).current_dir("/").stdin(Stdio::null());
    let output = retry_if_disturbed(|| {
        let output = command.output()?;
        let was_killed = output.status.code().is_none_or(is_exit_on_request);
        Ok((output, was_killed.then_some(Disturbance::Signal)))
    });
    let output =
        output.map_err(|error: io::Error| format!("{} cannot be run: {error}", tool.display()))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        let reason =
            text.lines().find(|line| !line.trim().is_empty()).unwrap_or("it printed nothing");
        Err(format!("{} failed: {reason}", tool.display()))
    }
}

/// `{tool}`, and `{bin}`: the folder where it really lies.
pub fn tool_values(tool: &Path) -> Values {
    let real = tool.canonicalize().unwrap_or_else(|_| tool.to_owned());
    Values::default().with("tool", tool).with("bin", real.parent().unwrap_or(&real))
}
