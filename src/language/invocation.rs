//! [`Invocation`] is a command that is ready for the sandbox, except for its limits.
//!
//! Compilers and programs of every origin become an [`Execution`] through this one type.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::installation::SYSTEM_PATH;
use crate::model::Limits;
use crate::sandbox::{CellSetup, Execution, Launch, Mount, View};

/// A command line, with its environment and the files that it may see.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// The program's full path, then its arguments.
    pub command: Vec<OsString>,
    pub env: BTreeMap<OsString, OsString>,
    pub view: View,
    /// The folder in the cache that holds the program, if one does.
    pub build_folder: Option<Mount>,
    /// The folder to start in. Without one, the command starts in a fresh, empty folder.
    pub working_folder: Option<OsString>,
}

impl Invocation {
    /// Makes an invocation that sees the system and `mounts`, and none of the user's variables.
    pub fn new(command: Vec<OsString>, mounts: Vec<Mount>) -> Self {
        let env = [("PATH".into(), SYSTEM_PATH.into()), ("LC_ALL".into(), "C.UTF-8".into())].into();
        Self { command, env, view: View::System(mounts), build_folder: None, working_folder: None }
    }

    /// Lets the command see these files and folders too.
    pub fn show(&mut self, more: impl IntoIterator<Item = Mount>) {
        if let View::System(mounts) = &mut self.view {
            mounts.extend(more);
        }
    }

    /// Describes a run under `limits`, with no files and no input.
    pub fn into_execution<'a>(self, limits: &Limits) -> Execution<'a> {
        let launch = Launch {
            build: self.build_folder.map(|folder| folder.host.into()),
            command: self.command,
            env: self.env.into_iter().collect(),
            working_folder: self.working_folder,
            cpu_limit: limits.cutoff(),
            wall_limit: limits.wall(),
            excludes_cpu_waits: true,
            core: None,
            diverts_stdout: false,
        };
        Execution::new(CellSetup::new(self.view, limits.memory), launch, limits.output)
    }
}
