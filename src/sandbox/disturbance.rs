//! What can happen to a run from outside, and how often it is repeated for that.

use serde::{Deserialize, Serialize};

/// The signals by which a terminal or a service manager asks processes to end.
pub const REQUESTS_TO_END: [i32; 3] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP];

/// A reason to doubt a run. The later one is the weightier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Disturbance {
    /// It was stopped, killed or asked to end, and not by Tribunal. It may have done that itself.
    Signal,
    /// Its cell or Tribunal stood still meanwhile.
    Freeze,
}

/// Calls `run` until it names no disturbance, but again only once for a signal and a few times for
/// freezes.
pub fn retry_if_disturbed<T, E>(
    mut run: impl FnMut() -> Result<(T, Option<Disturbance>), E>,
) -> Result<T, E> {
    let (mut signals, mut freezes) = (1, 3);
    loop {
        match run()? {
            (_, Some(Disturbance::Signal)) if signals > 0 => signals -= 1,
            (_, Some(Disturbance::Freeze)) if freezes > 0 => freezes -= 1,
            (outcome, _) => return Ok(outcome),
        }
    }
}

/// Whether this is how a shell or a JVM exits when it is asked to end.
pub fn is_exit_on_request(code: i32) -> bool {
    REQUESTS_TO_END.contains(&(code - 128))
}
