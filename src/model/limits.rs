//! The limits on time, memory and output.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::ByteSize;

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The limit on CPU time, which is summed over threads and processes.
    pub time: Duration,
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: ByteSize::mib(256), output: ByteSize::mib(64) }
    }
}

impl Limits {
    /// Returns the CPU time at which a program is stopped. It lies a quarter past the limit, so that
    /// a near miss can be told from a program that would never end.
    pub fn cutoff(&self) -> Duration {
        self.time.mul_f64(1.25)
    }

    /// Returns how long a program may take by the clock, not counting waits for a processor.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}
