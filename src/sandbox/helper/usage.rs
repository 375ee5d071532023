//! Adds up the monitor's samples of a run: its peak memory, and when it was busy or idle.

use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::io::ioctl_fionread;

use super::process_tree::{Process, ProcessTree, RunState};
use super::scratch::ScratchFolder;
use crate::sandbox::stdio::MIN_PIPE_CAPACITY;

/// A run counts as idle after this many samples in a row have found nothing runnable. A single
/// sample may fall between two threads, or in a read from disk.
const SAMPLES_UNTIL_IDLE: u32 = 4;

/// The most memory that a run has been seen to use, including the files that it wrote.
#[derive(Default)]
pub struct MemoryPeak {
    pub bytes: u64,
    /// The peak of the files alone.
    pub file_bytes: u64,
    /// Whether the last sample found the processes over the limit together.
    was_over_together: bool,
}

impl MemoryPeak {
    /// Takes a sample. The peak follows the largest process. The exact total of all processes is slow
    /// to read, so it is taken only when it could exceed `limit`.
    pub fn sample(&mut self, tree: &ProcessTree, scratch: &ScratchFolder, limit: u64) {
        let mut file_bytes =
            scratch.shared_device().map_or(0, |device| tree.deleted_file_bytes(device));
        let mut largest_rss = 0;
        let mut total_rss = 0;
        for rss in tree.processes.iter().map(Process::rss) {
            largest_rss = rss.max(largest_rss);
            total_rss += rss;
        }
        file_bytes += scratch.written_bytes();
        self.file_bytes = self.file_bytes.max(file_bytes);
        if file_bytes > 0 {
            // A scratch file that is mapped has already been counted as resident.
            let mapped = tree.processes.iter().filter_map(Process::shared_memory_rss).max();
            file_bytes = file_bytes.saturating_sub(mapped.unwrap_or(0));
        }
        self.bytes = self.bytes.max(largest_rss + file_bytes);

        // `total_rss` counts a shared page once for each process, so it is only an upper bound.
        let mut total_pss = 0;
        if self.bytes <= limit && total_rss + file_bytes > limit {
            let owners = tree.processes.iter().filter(|process| !process.borrows_memory());
            total_pss = owners.map(Process::pss).sum::<u64>() + file_bytes;
        }
        // A child of `vfork` shows its parent's memory as its own for an instant, so an excess
        // counts only if two samples in a row find it.
        let is_over_together = total_pss > limit;
        if self.was_over_together || !is_over_together {
            self.bytes = self.bytes.max(total_pss);
        }
        self.was_over_together = is_over_together;
    }
}

/// When a run was runnable, that is, on a processor or waiting for one. All moments are measured
/// from the start of the run.
#[derive(Default)]
pub struct Activity {
    last_sample_at: Duration,
    cpu_at_last_sample: Duration,
    last_runnable_at: Duration,
    /// For how long the run was runnable in all. The kernel's own count of waiting will not do,
    /// since it vanishes with each thread that ends.
    pub runnable: Duration,
    /// The longest stretch in which the run was not runnable.
    pub longest_sleep: Duration,
    /// Whether a sample found the run held by a signal.
    pub was_stopped: bool,
    /// The pipes from the run that Tribunal reads.
    pub collected_pipes: Vec<OwnedFd>,
    /// For how long the run slept while much of its output was waiting for Tribunal to read it.
    pub output_delay: Duration,
    /// The descriptors that are closed once the run is idle.
    to_close_when_idle: Vec<OwnedFd>,
    idle_samples: u32,
    pub closed_when_idle: bool,
}

impl Activity {
    /// Keeps `fds` open until the run is next found to be idle.
    pub fn close_when_idle(&mut self, fds: Vec<OwnedFd>) {
        self.to_close_when_idle = fds;
        self.idle_samples = 0;
    }

    /// Takes a sample at the moment `now`.
    pub fn sample(&mut self, tree: &ProcessTree, now: Duration) {
        let interval = now - self.last_sample_at;
        let cpu_used = tree.cpu() - self.cpu_at_last_sample;
        self.last_sample_at = now;
        self.cpu_at_last_sample += cpu_used;

        // Tribunal may read between any two of these steps, so the pipes are looked at twice.
        let had_backlog = self.has_backlog();
        // Reading the state is slow with many threads, and needless if the run is clearly busy.
        let state = if cpu_used > interval / 2 { RunState::Runnable } else { tree.state() };
        self.was_stopped |= state == RunState::Stopped;
        if state == RunState::Runnable {
            self.runnable += interval;
            self.last_runnable_at = now;
            self.idle_samples = 0;
        } else if had_backlog || self.has_backlog() {
            self.output_delay += interval;
        } else if !self.to_close_when_idle.is_empty() {
            self.idle_samples += 1;
            if self.idle_samples == SAMPLES_UNTIL_IDLE {
                self.to_close_when_idle.clear();
                self.closed_when_idle = true;
            }
        }
        self.longest_sleep = self.longest_sleep.max(now - self.last_runnable_at);
    }

    /// Whether a pipe holds so much that the run may be unable to write to it.
    fn has_backlog(&self) -> bool {
        let mut unread = self.collected_pipes.iter().flat_map(ioctl_fionread);
        unread.any(|bytes| bytes >= MIN_PIPE_CAPACITY as u64)
    }
}
