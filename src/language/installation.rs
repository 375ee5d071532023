//! Finds a language's *tool*, which is its compiler or interpreter, on the host.
//!
//! What is on the `PATH` may be a *shim*: a script by which a version manager, such as pyenv or
//! rustup, starts the real tool. A shim would not work in the sandbox, so the language's `locate`
//! command is run to find the tool behind it. That command and the `version` command run outside
//! the sandbox, and never see a submission.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use serde::{Deserialize, Serialize};

use super::placeholders::Placeholders;
use crate::cache::{Cache, Key};
use crate::config::LanguageTable;
use crate::sandbox::{Disturbance, is_executable, is_termination_exit_code, retry_if_disturbed};

/// The system's own folders of programs, which every sandboxed command can see.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// An installed tool, with the output of its language's `locate` and `version` commands.
#[derive(Serialize, Deserialize)]
pub struct Installation {
    /// The real tool, with no shim in front of it.
    pub tool: PathBuf,
    /// The folders that the `locate` command named.
    pub folders: Vec<PathBuf>,
    /// All that the `version` command printed.
    pub banner: String,
}

impl Installation {
    /// Finds the first of a language's tools that works. If none does, the error is about the first
    /// tool that is on the `PATH`.
    pub fn find(table: &LanguageTable, cache: &Cache) -> Result<Self, String> {
        let names = table.tool.as_deref().unwrap_or_default();
        let mut first_error = None;
        for program in names.iter().filter_map(which) {
            match Self::inspect(&program, table, cache) {
                Ok(installation) => return Ok(installation),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or(format!("`{}` is not on the PATH", names[0])))
    }

    /// Runs the `locate` and `version` commands, to find the real tool behind `program`.
    ///
    /// A real tool's result is cached for as long as its file is unchanged. For a shim, `locate`
    /// runs every time, since the shim's choice depends on files and variables that are unknown
    /// here.
    fn inspect(program: &Path, table: &LanguageTable, cache: &Cache) -> Result<Self, String> {
        let key = |tool: &Path| {
            let commands = format!("{:?} {:?}", table.locate, table.version);
            Key::of("installation").part(file_stamp(tool)).part(commands).finish()
        };
        let cached = |tool: &Path| serde_json::from_slice(&cache.read_note(key(tool))?).ok();
        if let Some(installation) = cached(program) {
            return Ok(installation);
        }

        let location = run_on_host(&table.locate, program)?;
        let mut paths: Vec<_> =
            location.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
        let tool = real_tool(&paths, program).unwrap_or(program.into());
        let is_shim = tool.canonicalize().ok() != program.canonicalize().ok();
        if is_shim && let Some(installation) = cached(&tool) {
            return Ok(installation);
        }

        let note_key = key(if is_shim { &tool } else { program });
        paths.retain(|path| path.is_dir());
        let banner = run_on_host(&table.version, &tool)?;
        let installation = Self { tool, folders: paths, banner };
        if let Ok(note) = serde_json::to_vec(&installation) {
            cache.store_note(note_key, &note);
        }
        Ok(installation)
    }
}

/// Returns the tool among the paths that a `locate` command printed. The first path is either the
/// tool itself, or a folder whose `bin` holds a tool named like `program`.
fn real_tool(paths: &[PathBuf], program: &Path) -> Option<PathBuf> {
    let mut tool = paths.first()?.clone();
    if tool.is_dir() {
        tool = tool.join("bin").join(program.file_name()?);
    }
    is_executable(&tool).then_some(tool)
}

/// Runs a command of a language's table, and returns all that it prints. An absent or empty command
/// prints nothing.
fn run_on_host(template: &Option<Vec<String>>, tool: &Path) -> Result<String, String> {
    let words = tool_placeholders(tool).expand(template.as_deref().unwrap_or_default());
    let [program, arguments @ ..] = &words[..] else { return Ok(String::new()) };
    let mut command = Command::new(program);
    // Version managers obey files in the working folder, which may be a student's.
    command.args(arguments).current_dir("/").stdin(Stdio::null());

    let tool = tool.display();
    let output = retry_if_disturbed(|| {
        let output = command.output()?;
        let was_killed = output.status.code().is_none_or(is_termination_exit_code);
        Ok((output, was_killed.then_some(Disturbance::Signal)))
    })
    .map_err(|error: io::Error| format!("{tool} cannot be run: {error}"))?;

    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        return Ok(text);
    }
    let cause = text.lines().find(|line| !line.trim().is_empty()).unwrap_or("it printed nothing");
    Err(format!("{tool} failed: {cause}"))
}

/// Returns `{tool}`, and `{bin}`, which is the tool's folder once links are followed.
pub fn tool_placeholders(tool: &Path) -> Placeholders {
    let mut folder = tool.canonicalize().unwrap_or(tool.into());
    folder.pop();
    Placeholders::default().with("tool", tool).with("bin", folder)
}

/// Finds a program by its bare name on the user's `PATH`, or by its path. The result is absolute.
pub fn which(name: impl AsRef<Path>) -> Option<PathBuf> {
    let name = name.as_ref();
    if name.components().count() > 1 {
        return path::absolute(name).ok().filter(|path| is_executable(path));
    }
    env::split_paths(&env::var_os("PATH").unwrap_or(SYSTEM_PATH.into()))
        .map(|folder| folder.join(name))
        .find(|path| path.is_absolute() && is_executable(path))
}

/// Returns a text that changes whenever the file at `path` is replaced or written to.
pub fn file_stamp(path: &Path) -> String {
    let stamp =
        |file: Metadata| (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    format!("{path:?} {:?}", path.metadata().map(stamp).ok())
}
