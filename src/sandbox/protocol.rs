//! The messages between Tribunal and the helper process of a cell, which starts and monitors
//! programs. `channel.rs` carries them.
//!
//! 1. Tribunal sends the kind of isolation. The helper sets it up and replies `Isolated`.
//! 2. Tribunal sends a [`CellConfig`], and the helper mounts the files that it names.
//! 3. For each run, the helper sends `Ready`, Tribunal sends `Start`, and the helper sends `Done`.
//!
//! During a run, a program may be blocked on a pipe only because Tribunal is paused and does not
//! read it. So before the helper stops a run for being idle, it sends `WallLimitReached` and waits
//! for `PausedFor`.
//!
//! With typed input, the helper sends `WaitsForInput` for each line, and Tribunal answers `Typed`.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::layout::Layer;
use super::{CellSetup, Launch, PipeWait, RunFacts, SandboxError};

/// The step that the helper names when the socket to Tribunal fails.
pub const TALK_TO_TRIBUNAL: &str = "talk to Tribunal";

/// All that an isolated cell needs to know before its first run.
#[derive(Serialize, Deserialize)]
pub struct CellConfig {
    pub setup: CellSetup,
    /// The host's files that programs may read.
    pub layout: Vec<Layer>,
    /// The host's folder that holds every build.
    pub builds_folder: Option<OsString>,
}

/// Where the standard streams of a run lead, which decides what the helper watches for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Wiring {
    /// Tribunal collects the output, and the input needs no attention.
    Plain,
    /// Tribunal collects the output, and types the input line by line.
    Typed,
    /// Standard input and output lead to another program.
    Connected,
}

/// A message from Tribunal to the helper. Between runs, the helper ignores all but `Start`.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Starts a run. The message carries the descriptors of the three standard streams.
    Start(Launch, Wiring),
    /// Stops the current run.
    Cancel,
    /// Carries a descriptor, which the helper closes once the current run only waits.
    CloseWhenIdle,
    /// Reports the total time for which Tribunal has served none of the current run's pipes.
    PausedFor(Duration),
    /// Tribunal has typed a line, or has ended the input.
    Typed { has_ended: bool },
    /// Gives the run this much more time from now on, in place of what it had left.
    StartLap { cpu: Duration, wall: Duration },
}

/// A message from the helper to Tribunal.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The kernel has allowed the isolation that was asked for.
    Isolated,
    /// Carries the descriptor of the next run's scratch folder.
    Ready,
    /// The run is idle and past its wall limit, unless Tribunal was paused meanwhile.
    WallLimitReached,
    /// The run has read all that was typed, and waits for more.
    WaitsForInput,
    /// A connected run has closed its standard output, and goes on.
    OutputClosed,
    /// A connected run has become stuck on one of its pipes, or is no longer stuck.
    Stuck(Option<PipeWait>),
    /// Answers `StartLap` with what the run has used so far.
    LapStarted { cpu: Duration, wall: Duration },
    /// All processes of the run are gone.
    Done(RunFacts),
    /// The helper exits after it sends this.
    Failed(SandboxError),
}
