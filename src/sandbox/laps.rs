//! Divides one run into *laps*, each with time limits of its own. That is how one process can run many
//! unit tests, and each test still be timed from outside.
//!
//! A lap starts whenever Tribunal reads a marker in the program's output. The run's own limits hold
//! until the first one.

use std::time::Duration;

use memchr::memmem;

use super::RunFacts;

/// When laps start, and what each may use.
#[derive(Clone)]
pub struct LapRules {
    pub marker: Vec<u8>,
    pub cpu_limit: Duration,
    pub wall_limit: Duration,
    /// No lap starts after this many, so that a run cannot go on for ever.
    pub max_laps: usize,
}

/// What a run had used at some moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeUsed {
    pub cpu: Duration,
    pub wall: Duration,
}

/// The laps of one run.
#[derive(Default)]
pub struct Laps {
    /// For each lap, how many bytes of output had been read when it started.
    output_sizes: Vec<u64>,
    /// What had been used at those moments. The last ones lack this if the run ended first.
    pub(super) times: Vec<TimeUsed>,
}

impl Laps {
    /// Returns whether `chunk`, which brings the output to `output_size`, starts a lap.
    pub(super) fn start_if_marked(
        &mut self,
        rules: &LapRules,
        chunk: &[u8],
        output_size: u64,
    ) -> bool {
        let starts = self.output_sizes.len() < rules.max_laps
            && memmem::find(chunk, &rules.marker).is_some();
        if starts {
            self.output_sizes.push(output_size);
        }
        starts
    }

    /// Returns what the run had used when Tribunal read the marker that lies at `offset`.
    pub fn time_at(&self, offset: u64, facts: &RunFacts) -> TimeUsed {
        let lap = self.output_sizes.partition_point(|&size| size <= offset);
        self.times.get(lap).copied().unwrap_or(TimeUsed { cpu: facts.cpu, wall: facts.wall })
    }
}
