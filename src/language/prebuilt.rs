//! Makes programs that need no build: built-in solvers, executable files and a user's commands.
//!
//! Nothing is run here: each `invoke_` function returns an [`Invocation`] for later runs. Only a
//! command that the user typed sees the host's files and variables. The others are confined like
//! any submission.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use super::cached_files::copy_file;
use super::compile::LOG_WIDTH;
use super::installation::which;
use super::invocation::Invocation;
use super::sources::read_start;
use super::{BuildError, BuildRequest, Builder};
use crate::cache::Key;
use crate::sandbox::{View, is_executable};
use crate::text::clip;

impl Builder {
    /// Returns the invocation of Tribunal's own binary as `tribunal solve NAME`.
    pub(super) fn invoke_solver(&self, name: &str) -> Result<Invocation, BuildError> {
        let binary = env::current_exe().map_err(|error| {
            BuildError::Internal(format!("cannot find Tribunal's own binary: {error}"))
        })?;
        let binary = self.sandbox.mount(&binary, "tribunal");
        let command = vec![binary.inside.clone().into(), "solve".into(), name.into()];
        Ok(Invocation::new(command, vec![binary]))
    }

    /// Tells whether the submission at `path` is to be run as it is. An ELF file need not have the
    /// permission to execute, which archives often lose.
    pub(super) fn is_prebuilt(&self, path: &Path, request: BuildRequest) -> bool {
        request.language.is_none()
            && self.catalog.of_file(path).is_none()
            && (is_elf(path) || (is_executable(path) && file_starts_with(path, b"#!")))
    }

    /// Returns the invocation of a copy of a file, so that every case meets the same program even
    /// if the file is rebuilt.
    pub(super) fn invoke_executable(&self, path: &Path) -> Result<Invocation, BuildError> {
        let unreadable = |error| BuildError::cannot_read(path, error);
        let start = read_start(path, 256).map_err(unreadable)?;
        if let Some(script) = start.strip_prefix(b"#!") {
            check_interpreter(script)?;
        }

        let key = Key::of("executable").file(path).map_err(unreadable)?.finish();
        let folder = self.cache.entry(key, |folder| copy_file(path, &folder.join("program")))?;
        let folder = self.sandbox.mount_build(&folder);
        let mut invocation = Invocation::new(vec![folder.inside.join("program").into()], vec![]);
        invocation.build_folder = Some(folder);
        Ok(invocation)
    }
}

/// Returns the invocation of a command that the user typed, in the user's folder and environment.
pub fn invoke_user_command(words: &[OsString]) -> Result<Invocation, BuildError> {
    let mut command = words.to_vec();
    let name = command.first_mut().ok_or(BuildError::Unreadable("the command is empty".into()))?;
    let Some(program) = which(&name) else {
        return Err(BuildError::Unreadable(format!(
            "`{}` is not an executable file or a command on the PATH",
            name.display()
        )));
    };
    *name = program.into();
    Ok(Invocation {
        command,
        env: env::vars_os().collect(),
        view: View::Host,
        build_folder: None,
        working_folder: env::current_dir().ok().map(Into::into),
    })
}

/// Checks that the kernel can start a script's interpreter. `script` is what follows the `#!`.
fn check_interpreter(script: &[u8]) -> Result<(), BuildError> {
    let first_line = script.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.ends_with(b"\r") {
        return Err(BuildError::Rejected(
            "the #! line ends in CRLF; save the script with LF line endings".into(),
        ));
    }
    let mut words = script.trim_ascii_start().split(|byte| b" \t\n".contains(byte));
    let interpreter = words.next().unwrap_or_default();
    if !is_executable(Path::new(&*String::from_utf8_lossy(interpreter))) {
        return Err(BuildError::NoToolchain(format!(
            "{}, named by the #! line, is not installed",
            clip(interpreter, 1, LOG_WIDTH)
        )));
    }
    Ok(())
}

/// Tells whether a file is in ELF, the format of Linux's executables and libraries.
pub fn is_elf(path: &Path) -> bool {
    file_starts_with(path, b"\x7fELF")
}

fn file_starts_with(path: &Path, magic: &[u8]) -> bool {
    path.is_file() && read_start(path, magic.len() as u64).is_ok_and(|start| start == magic)
}
