//! What can happen to a run from outside, and how often a run is repeated because of it.

use serde::{Deserialize, Serialize};

/// The signals by which a terminal or a service manager asks processes to end.
pub const TERMINATION_SIGNALS: [i32; 3] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP];

/// A reason not to trust a run's result. `Freeze` compares as the greater, because it is the graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Disturbance {
    /// The run was stopped, killed or asked to end, and not by Tribunal. The program may have sent
    /// that signal itself.
    Signal,
    /// The helper process that monitors the run, or Tribunal, was paused for a long time during the
    /// run.
    Freeze,
}

/// Calls `run` until it reports no disturbance, and returns its last result. It repeats the call at
/// most once for signals and three times for freezes.
pub fn retry_if_disturbed<T, E>(
    mut run: impl FnMut() -> Result<(T, Option<Disturbance>), E>,
) -> Result<T, E> {
    let mut signal_retries = 1;
    let mut freeze_retries = 3;
    loop {
        match run()? {
            (_, Some(Disturbance::Signal)) if signal_retries > 0 => signal_retries -= 1,
            (_, Some(Disturbance::Freeze)) if freeze_retries > 0 => freeze_retries -= 1,
            (result, _) => return Ok(result),
        }
    }
}

/// Whether this exit code is 128 plus a termination signal, which is how a shell or a JVM exits when
/// it gets that signal.
pub fn is_termination_exit_code(code: i32) -> bool {
    TERMINATION_SIGNALS.contains(&(code - 128))
}
