//! What Tribunal and a cell say to each other.
//!
//! A cell is first told its isolation, and answers `Walled` once that stands. It is then given its
//! [`Furnishing`], and repeats: `Ready` with a fresh scratch folder, then, once it has been told
//! to `Start`, `Done`. Before it ends a run as idle it says `Overdue`, and waits for an `Excuse`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::{RunFacts, SandboxError};
use crate::units::ByteSize;

/// What is fixed for a cell's life. Runs with equal setups share cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellSetup {
    pub view: View,
    pub memory: ByteSize,
    /// Space for files that the caller puts in the scratch folder. They do not count as memory.
    pub room: ByteSize,
    /// How many processes and threads may exist at once.
    pub processes: u32,
}

impl CellSetup {
    pub fn new(view: View, memory: ByteSize) -> Self {
        Self { view, memory, room: ByteSize(0), processes: 256 }
    }
}

/// The files that a program needs to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    /// The system's programs and libraries, and these.
    System(Vec<Mount>),
    /// Everything, for a command of the user's own.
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
    /// For toolchains, which expect to find themselves where they were installed.
    pub fn in_place(path: PathBuf) -> Self {
        Self { host: path.clone(), inside: path }
    }
}

/// One program to start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// A folder in the store that this run may read, from [`Sandbox::mount_build`](super::Sandbox::mount_build).
    pub build: Option<OsString>,
    /// The program's path, then its arguments.
    pub command: Vec<OsString>,
    /// The whole environment, except that `TMPDIR`, and `HOME` if absent, name the scratch folder.
    pub env: Vec<(OsString, OsString)>,
    /// The working folder, if it is not the scratch folder.
    pub folder: Option<OsString>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Whether time spent waiting for a processor extends the wall limit.
    pub excludes_cpu_waits: bool,
    /// The one core to run on.
    pub core: Option<usize>,
    /// Makes the output stream descriptor 3, and sends what is printed to the error stream.
    pub diverts_stdout: bool,
}

impl Launch {
    /// Starts in the scratch folder. Arguments that name files in the former one still find them.
    pub fn move_to_scratch(&mut self) {
        let Some(folder) = self.folder.take().map(PathBuf::from) else { return };
        for word in self.command.iter_mut().filter(|word| !word.is_empty()) {
            if folder.join(&word).is_file() {
                *word = folder.join(&word).into();
            }
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Furnishing {
    pub setup: CellSetup,
    pub layout: Layout,
    /// The folder that holds every build.
    pub store: Option<OsString>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    /// Carries the three standard streams.
    Start(Launch),
    /// Ends the current run. Ignored if that is already over.
    Cancel,
    /// Carries a descriptor, to be closed once the current run has nothing left to do.
    CloseWhenIdle,
    /// How much of the current run Tribunal has missed, serving none of its pipes.
    Excuse(Duration),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Walled,
    /// Carries the scratch folder of the next run.
    Ready,
    Overdue,
    Done(RunFacts),
    /// The cell ends after saying this.
    Failed(SandboxError),
}

/// Serde refuses a path that is not UTF-8, but takes any `OsString`.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(from).map(PathBuf::from)
    }
}
