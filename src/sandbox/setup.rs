//! What a caller asks of the sandbox: a [`CellSetup`] for the cell, and a [`Launch`] for each run.
//! A cell is an isolated helper process that starts programs. Both types are sent to it, so they
//! hold only plain data.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::units::ByteSize;

/// The settings that are fixed for a cell's whole life. Runs with equal setups share cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellSetup {
    pub view: View,
    /// The limit on a run's resident memory and the files that it writes, taken together.
    pub memory: ByteSize,
    /// Space for files that the caller puts in the scratch folder. They do not count as memory.
    pub staging_space: ByteSize,
    /// How many processes and threads may exist at once.
    pub max_processes: u32,
}

impl CellSetup {
    pub fn new(view: View, memory: ByteSize) -> Self {
        Self { view, memory, staging_space: ByteSize(0), max_processes: 256 }
    }
}

/// Which of the host's files a program may read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    /// The system's programs and libraries, and these mounts.
    System(Vec<Mount>),
    /// All files. This is for a command of the user's own.
    Host,
}

/// A file or folder of the host, and the path by which a program reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mount {
    #[serde(with = "any_path")]
    pub host: PathBuf,
    #[serde(with = "any_path")]
    pub inside: PathBuf,
}

impl Mount {
    /// Shows `path` under the same name inside. Toolchains expect to be where they were installed.
    pub fn in_place(path: PathBuf) -> Self {
        Self { host: path.clone(), inside: path }
    }
}

/// One program to start, and its time limits.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    /// The host's path of the one build that this run may read. It lies in the builds folder, and
    /// [`Sandbox::mount_build`](super::Sandbox::mount_build) says where the program finds it.
    pub build: Option<OsString>,
    /// The program's path, then its arguments.
    pub command: Vec<OsString>,
    /// The whole environment, except that `TMPDIR`, and `HOME` if absent, name the scratch folder.
    /// `USER` and `LOGNAME` are added if absent.
    pub env: Vec<(OsString, OsString)>,
    /// The working folder, if it is not the scratch folder.
    pub working_folder: Option<OsString>,
    /// The limit on the CPU time of all the run's threads and processes together.
    pub cpu_limit: Duration,
    /// The limit on elapsed time.
    pub wall_limit: Duration,
    /// Whether time spent waiting for a processor extends the wall limit.
    pub excludes_cpu_waits: bool,
    /// The core that the run is pinned to, if any.
    pub core: Option<usize>,
    /// Whether the captured output is descriptor 3. What the program prints to descriptor 1 then
    /// goes to standard error.
    pub diverts_stdout: bool,
}

impl Launch {
    /// Makes the scratch folder the working folder. Arguments that name files in the former working
    /// folder become full paths, so that they still find those files.
    pub fn move_to_scratch(&mut self) {
        let Some(folder) = self.working_folder.take().map(PathBuf::from) else { return };
        for argument in &mut self.command {
            let path = folder.join(&argument);
            if !argument.is_empty() && path.is_file() {
                *argument = path.into();
            }
        }
    }
}

/// Serialises a path as an `OsString`, because serde refuses a `Path` that is not UTF-8.
mod any_path {
    use super::*;

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(PathBuf::from)
    }
}
