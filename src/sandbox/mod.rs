//! Runs programs under limits and returns facts. Knows no answers.
//!
//! A [`Sandbox`] is a pool of [`Cell`]s. Each cell is a freshly executed helper process that
//! starts programs one at a time, so a program's measured memory never includes Tribunal's. A
//! cell raises its walls once, for one toolchain, which makes a run cheap.
//! All `unsafe` code and everything specific to Linux is in this module.
#![allow(unsafe_code)]

mod capture;
mod cell;
mod channel;
mod dialogue;
mod disturbance;
mod executable;
mod execution;
mod facts;
pub mod helper;
pub mod host;
mod layout;
#[cfg(target_env = "gnu")]
mod name_service;
mod pool;
mod probe;
mod request;
mod scratch;
mod spool;
mod stopwatch;
mod streams;

use std::io;

use serde::{Deserialize, Serialize};

pub use capture::{HeadAndTail, Streams};
pub use cell::Cell;
pub use dialogue::{InteractiveOutcome, InteractiveRun};
pub use disturbance::{Disturbance, is_exit_on_request, retry_if_disturbed};
pub use executable::{is_executable, is_too_large_to_load};
pub use execution::{Capture, Contents, Execution, Finished, Retry};
pub use facts::{Ending, RunFacts, StopReason, describe_signal};
#[cfg(target_env = "gnu")]
pub use name_service::use_built_in_name_services;
pub use pool::{Lease, Sandbox, has_inherited_limits, stack_limit};
pub use probe::NoIsolation;
pub use request::{CellSetup, Launch, Mount, View};
pub use scratch::Scratch;
pub use spool::Spool;
pub use streams::{pipe, sealed_file};

/// What stands between a program and the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Namespaces,
    Landlock,
    None,
}

/// A failure of the sandbox itself, as opposed to anything that a program did.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("cannot {step}: {cause}")]
pub struct SandboxError {
    pub step: String,
    pub cause: String,
}

/// Names the step that a system call belongs to.
trait During<T> {
    fn during(self, step: impl std::fmt::Display) -> Result<T, SandboxError>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, step: impl std::fmt::Display) -> Result<T, SandboxError> {
        self.map_err(|error| SandboxError {
            step: step.to_string(),
            cause: error.into().to_string(),
        })
    }
}
