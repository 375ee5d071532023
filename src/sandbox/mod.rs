//! Runs programs in isolation and under limits, and reports how they ended and what they used.
//!
//! A **cell** is a place where programs run, one at a time. It consists of a small *helper*
//! process, which is Tribunal's own binary executed afresh, and of the isolation around that
//! process: namespaces with a read-only root, or Landlock where those are refused, and a seccomp
//! filter. A cell is isolated once, for one toolchain and one memory limit, so each run is cheap.
//! Every run gets an empty *scratch folder*, which is the only place that it can write to.
//!
//! A [`Sandbox`] is a pool of cells. Start reading at `execution.rs`, which most callers use. Then
//! read `pool.rs` and `cell.rs` for Tribunal's side, `protocol.rs` for the messages, and
//! [`helper`] for what happens inside a cell.
//!
//! # Invariants
//!
//! - This module knows nothing of problems, answers or verdicts. It returns [`RunFacts`].
//! - No process of a run outlives the run, and no cell outlives Tribunal.
//! - A program is a child of the helper, so its measured memory never includes Tribunal's.
//! - All `unsafe` code, and all code that needs Linux and not merely Unix, is in this module.
//!
//! The known side channels between runs are the clock, and how many process ids or inode numbers a
//! run uses up.
#![allow(unsafe_code)]

mod capture;
mod cell;
mod channel;
mod connection;
mod disturbance;
mod error;
mod executable;
mod execution;
mod facts;
pub mod helper;
pub mod host;
mod interactive;
mod isolation;
mod laps;
mod layout;
#[cfg(target_env = "gnu")]
mod name_service;
mod obstacle;
mod pool;
mod protocol;
mod scratch;
mod setup;
mod spool;
mod stdio;
mod stopwatch;
mod typing;

pub use capture::{HeadAndTail, Streams};
pub use disturbance::{Disturbance, is_termination_exit_code, retry_if_disturbed};
pub use error::SandboxError;
use error::{During, Result, last_errno};
pub use executable::{is_executable, is_too_large_to_load};
pub use execution::{Capture, Contents, Execution, Finished, Retry};
pub use facts::{Ending, PipeWait, RunFacts, StopReason, describe_signal};
pub use helper::{has_memory_limit, stack_limit};
pub use interactive::{InteractiveOutcome, InteractiveRun};
pub use isolation::{Isolation, NoIsolation};
pub use laps::{LapRules, Laps, TimeUsed};
#[cfg(target_env = "gnu")]
pub use name_service::use_built_in_name_services;
pub use obstacle::Obstacle;
pub use pool::{Lease, Sandbox};
pub use scratch::Scratch;
pub use setup::{CellSetup, Launch, Mount, View};
pub use spool::Spool;
pub use stdio::{pipe, sealed_file};
