//! Samples one run every 5 ms, stops it when it exceeds a limit, and gathers its facts.
//! This code runs in a cell's helper process, which is the parent of the run's first process.
//!
//! Limits are enforced by sampling, and address space is never limited: runtimes reserve far more
//! than they use, and a refused allocation would look like a crash.
//!
//! The wall limit counts only the time in which both the helper and Tribunal were running (see
//! `sandbox/stopwatch.rs`).

use std::fs;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::Signal;
use rustix::time::{ClockId, clock_gettime};

use super::affinity::Affinity;
use super::process_tree::ProcessTree;
use super::scratch::ScratchFolder;
use super::signals;
use super::spawn::Program;
use super::usage::{Activity, MemoryPeak};
use crate::sandbox::channel::Channel;
use crate::sandbox::disturbance::TERMINATION_SIGNALS;
use crate::sandbox::protocol::{Reply, Request, TALK_TO_TRIBUNAL};
use crate::sandbox::stopwatch::Stopwatch;
use crate::sandbox::{
    CellSetup, Disturbance, During, Ending, Launch, Result, RunFacts, StopReason,
};
use crate::units::ByteSize;

const SAMPLE_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
/// A lap of the sampling loop takes longer than this only if the helper was paused.
const MAX_LAP: Duration = Duration::from_millis(50);
/// A scan can miss a process that is being handed to a new parent, so it is repeated this often
/// even when no new process id has been given out.
const SAMPLES_PER_SCAN: u64 = 20;
/// Waiting for a processor can extend the wall limit to at most this multiple.
const MAX_WALL_FACTOR: u32 = 20;

struct Monitor<'a> {
    launch: &'a Launch,
    setup: &'a CellSetup,
    scratch: &'a ScratchFolder,
    affinity: &'a Affinity,
    tree: ProcessTree,
    stopwatch: Stopwatch,
    memory: MemoryPeak,
    activity: Activity,
    samples_taken: u64,
    /// The newest process or thread id at the time of the last scan.
    newest_pid: String,
    /// For how long Tribunal has reported that it was paused during this run.
    reported_pause: Duration,
    /// The part of `reported_pause` that does not count against the wall limit.
    deducted_pause: Duration,
    /// Whether Tribunal has been told that the wall limit is reached, and has not yet answered.
    awaits_pause_report: bool,
}

/// Monitors a program until its first process ends or is stopped. When this returns, even with an
/// error, every process of the run is gone.
pub fn run_to_end(
    program: Program,
    launch: &Launch,
    setup: &CellSetup,
    scratch: &ScratchFolder,
    affinity: &Affinity,
    channel: &mut Channel,
) -> Result<RunFacts> {
    let mut monitor = Monitor {
        launch,
        setup,
        scratch,
        affinity,
        tree: ProcessTree::new(program.pid),
        stopwatch: Stopwatch::new(program.started_at, MAX_LAP),
        memory: MemoryPeak::default(),
        activity: Activity::default(),
        samples_taken: 0,
        newest_pid: String::new(),
        reported_pause: Duration::ZERO,
        deducted_pause: Duration::ZERO,
        awaits_pause_report: false,
    };
    let stop = monitor.wait(&program, channel);
    monitor.stopwatch.lap();
    monitor.tree.kill_all();

    // The files and the kernel's peak need not have existed at the same time, so they are not added.
    let memory =
        monitor.memory.bytes.max(monitor.tree.reaped_peak_rss).max(scratch.written_bytes());
    let ending = monitor.tree.ending.unwrap_or(Ending::Signal(libc::SIGKILL));
    let stop = stop?;
    Ok(RunFacts {
        ending,
        stop,
        disturbance: monitor.disturbance(ending, stop),
        cpu: monitor.tree.cpu(),
        wall: monitor.stopwatch.elapsed,
        memory: ByteSize(memory),
        runnable: monitor.activity.runnable,
        longest_sleep: monitor.activity.longest_sleep,
        closed_when_idle: monitor.activity.closed_when_idle,
    })
}

impl Monitor<'_> {
    /// Returns `None` when the first process has ended by itself, or else the reason to stop the run.
    fn wait(&mut self, program: &Program, channel: &mut Channel) -> Result<Option<StopReason>> {
        loop {
            let mut fds =
                [&program.pidfd, &channel.socket].map(|fd| PollFd::new(fd, PollFlags::IN));
            retry_on_intr(|| poll(&mut fds, Some(&SAMPLE_INTERVAL)))
                .during("wait for a program")?;
            let [has_ended, has_request] = fds.map(|fd| !fd.revents().is_empty());
            if has_ended {
                return Ok(None);
            }

            if has_request {
                let (request, fds) = channel.receive().during(TALK_TO_TRIBUNAL)?;
                match request {
                    Request::CloseWhenIdle => self.activity.close_when_idle(fds),
                    Request::PausedFor(pause) if pause > self.reported_pause => self.deduct(pause),
                    // Tribunal reports no new pause, so the run really was idle.
                    Request::PausedFor(_) => return Ok(Some(StopReason::Idle)),
                    _ => return Ok(Some(StopReason::Cancelled)),
                }
                continue;
            }

            match self.sample() {
                // The program may only be waiting for a paused Tribunal to serve its pipes.
                Some(StopReason::Idle) => {
                    self.awaits_pause_report = true;
                    channel.send(&Reply::WallLimitReached, &[]).during(TALK_TO_TRIBUNAL)?;
                }
                None => {}
                stop => return Ok(stop),
            }
        }
    }

    /// Gives the run back the time for which Tribunal was paused. A pause that the helper shared is
    /// off the stopwatch already, so no more is deducted than the stopwatch shows.
    fn deduct(&mut self, total_pause: Duration) {
        let new_pause = total_pause - self.reported_pause;
        self.deducted_pause = (self.deducted_pause + new_pause).min(self.stopwatch.elapsed);
        self.reported_pause = total_pause;
        self.awaits_pause_report = false;
    }

    /// Measures the run once, and returns the limit that it has exceeded, if any.
    fn sample(&mut self) -> Option<StopReason> {
        let cpu_before = helper_cpu();
        self.scan_if_needed();
        self.tree.sample_cpu();
        self.memory.sample(&self.tree, self.scratch, self.setup.memory.0);

        // A program can make sampling slow, and must not have that time taken for a pause.
        let was_frozen = self.stopwatch.lap_with_work(|| helper_cpu().saturating_sub(cpu_before));
        if was_frozen {
            // Whatever stopped the helper may have stopped the run too, and not yet resumed it.
            self.tree.scan();
            self.tree.signal_each(Signal::CONT);
        }

        if self.memory.bytes > self.setup.memory.0 {
            Some(StopReason::Memory)
        } else if self.tree.cpu() > self.launch.cpu_limit {
            Some(StopReason::Cpu)
        } else if self.tree.threads().count() > self.setup.max_processes as usize + 2 {
            // In a cell with namespaces the kernel refuses first, and this is never reached.
            Some(StopReason::Processes)
        } else {
            self.activity.sample(&self.tree, self.stopwatch.elapsed);
            self.check_wall_limit()
        }
    }

    /// Lists the run's processes anew if there may be new ones, and gives them all cores back.
    fn scan_if_needed(&mut self) {
        // The last field of this file is the newest process or thread id.
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let newest_pid = load.rsplit(' ').next().unwrap_or_default();
        if newest_pid != self.newest_pid || self.samples_taken.is_multiple_of(SAMPLES_PER_SCAN) {
            self.newest_pid = newest_pid.to_owned();
            self.tree.reap();
            self.tree.scan();
            if self.launch.core.is_none() {
                for &thread in self.tree.threads() {
                    self.affinity.unpin(Some(thread));
                }
            }
            self.affinity.unpin(None);
        }
        self.samples_taken += 1;
    }

    /// Past the wall limit, distinguishes a run that idled from a run that other work kept off the
    /// processors.
    fn check_wall_limit(&self) -> Option<StopReason> {
        let limit = self.launch.wall_limit;
        let elapsed = self.stopwatch.elapsed.saturating_sub(self.deducted_pause);
        if elapsed < limit || self.awaits_pause_report || self.tree.ending.is_some() {
            return None;
        }

        let waited_for_cpu = self.activity.runnable.saturating_sub(self.tree.cpu());
        if elapsed.saturating_sub(waited_for_cpu) >= limit - limit / 10 {
            Some(StopReason::Idle)
        } else if !self.launch.excludes_cpu_waits || elapsed >= limit * MAX_WALL_FACTOR {
            Some(StopReason::Starved)
        } else {
            None
        }
    }

    /// Returns what may have affected the finished run from outside.
    fn disturbance(&self, ending: Ending, stop: Option<StopReason>) -> Option<Disturbance> {
        if self.stopwatch.was_frozen {
            return Some(Disturbance::Freeze);
        }
        // A SIGKILL that the helper did not send may be the kernel's, when memory has run out.
        let was_killed = match ending {
            Ending::Signal(signal) if stop.is_none() => {
                signal == libc::SIGKILL || TERMINATION_SIGNALS.contains(&signal)
            }
            _ => false,
        };
        let was_signalled = signals::take_received() || was_killed || self.activity.was_stopped;
        was_signalled.then_some(Disturbance::Signal)
    }
}

/// Returns the CPU time that the helper itself has used.
fn helper_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
