//! Separates the time in which a process was running from the time in which it was paused.
//!
//! A loop that never waits long can recognise a pause by a lap that took long. That works for
//! every cause: a stop signal, a frozen cgroup or a paused virtual machine. Tribunal and a cell's
//! helper process each time their own loop, and the wall limit counts only time in which both were
//! running.

use std::time::{Duration, Instant};

/// A pause that is longer than this is a freeze, after which a run is repeated. Shorter pauses are
/// common under load.
pub const MIN_FREEZE: Duration = Duration::from_millis(500);

/// Times the laps of a loop.
pub struct Stopwatch {
    lap_start: Instant,
    /// Whatever a lap takes beyond this counts as a pause.
    max_lap: Duration,
    /// The time from the start to the end of the last lap, without pauses.
    pub elapsed: Duration,
    /// The sum of all pauses.
    pub paused: Duration,
    /// Whether any one pause was a freeze.
    pub was_frozen: bool,
}

impl Stopwatch {
    pub fn new(start: Instant, max_lap: Duration) -> Self {
        Self {
            lap_start: start,
            max_lap,
            elapsed: Duration::ZERO,
            paused: Duration::ZERO,
            was_frozen: false,
        }
    }

    /// Ends a lap.
    pub fn lap(&mut self) {
        self.lap_with_work(|| Duration::ZERO);
    }

    /// Ends a lap that the loop's own work may have made long, and returns whether the lap included
    /// a freeze. `work_time` gives the length of that work, and is called only if the lap was long.
    pub fn lap_with_work(&mut self, work_time: impl FnOnce() -> Duration) -> bool {
        let now = Instant::now();
        let lap = now - self.lap_start;
        self.lap_start = now;

        let mut pause = lap.saturating_sub(self.max_lap);
        if !pause.is_zero() {
            pause = pause.saturating_sub(work_time());
        }
        self.elapsed += lap - pause;
        self.paused += pause;
        self.was_frozen |= pause > MIN_FREEZE;
        pause > MIN_FREEZE
    }
}
