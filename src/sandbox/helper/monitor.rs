//! Samples one run every 5 ms, stops it when it exceeds a limit, and gathers its facts.
//! This code runs in a cell's helper process, which is the parent of the run's first process.
//!
//! Limits are enforced by sampling, and address space is never limited: runtimes reserve far more
//! than they use, and a refused allocation would look like a crash.
//!
//! The wall limit counts only the time in which both the helper and Tribunal were running (see
//! `sandbox/stopwatch.rs`).

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Signal;
use rustix::time::{ClockId, clock_gettime};

use super::affinity::Affinity;
use super::input_watch::InputWatch;
use super::process_tree::ProcessTree;
use super::scratch::ScratchFolder;
use super::signals;
use super::spawn::Program;
use super::usage::{Activity, MemoryPeak};
use crate::sandbox::channel::Channel;
use crate::sandbox::disturbance::TERMINATION_SIGNALS;
use crate::sandbox::protocol::{Reply, Request, TALK_TO_TRIBUNAL, Wiring};
use crate::sandbox::stopwatch::Stopwatch;
use crate::sandbox::{
    CellSetup, Disturbance, During, Ending, Launch, Result, RunFacts, StopReason,
};
use crate::units::ByteSize;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
/// A lap of the sampling loop takes longer than this only if the helper was paused.
const MAX_LAP: Duration = Duration::from_millis(50);
/// A scan can miss a process that is being handed to a new parent, so it is repeated this often
/// even when no new process id has been given out.
const SAMPLES_PER_SCAN: u64 = 20;
/// Waiting for a processor can extend the wall limit to at most this multiple.
const MAX_WALL_FACTOR: u32 = 20;

const WAIT: &str = "wait for a program";
const WATCH_INPUT: &str = "see when a program waits for input";
const WATCH_REMEDY: &str = "the kernel does not allow it; set kernel.yama.ptrace_scope to 1";

/// What a run was started with.
pub struct Run<'a> {
    pub launch: &'a Launch,
    pub setup: &'a CellSetup,
    pub scratch: &'a ScratchFolder,
    pub affinity: &'a Affinity,
}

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
    /// The number of scans that had been made when threads last got all cores back.
    scans_at_unpinning: u64,
    /// This is `None` unless there is more input to be typed.
    input_watch: Option<InputWatch>,
    /// For how long the run has waited for lines to be typed.
    typing_delay: Duration,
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
    run: Run<'_>,
    wiring: Wiring,
    stdio: [OwnedFd; 3],
    channel: &mut Channel,
) -> Result<RunFacts> {
    let Run { launch, setup, scratch, affinity } = run;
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
        scans_at_unpinning: 0,
        input_watch: None,
        typing_delay: Duration::ZERO,
        reported_pause: Duration::ZERO,
        deducted_pause: Duration::ZERO,
        awaits_pause_report: false,
    };
    let stop = monitor.watch_streams(wiring, stdio).and_then(|()| monitor.wait(&program, channel));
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
    /// Keeps those of the run's streams that must be watched, and closes the others.
    fn watch_streams(&mut self, wiring: Wiring, stdio: [OwnedFd; 3]) -> Result<()> {
        let [stdin, ..] = stdio;
        if wiring == Wiring::Typed {
            let watch = InputWatch::new(stdin, self.launch.wall_limit).during(WATCH_INPUT)?;
            self.input_watch = Some(watch);
        }
        Ok(())
    }

    /// Returns `None` when the first process has ended by itself, or else the reason to stop the run.
    fn wait(&mut self, program: &Program, channel: &mut Channel) -> Result<Option<StopReason>> {
        let mut next_sample_at = Instant::now() + SAMPLE_INTERVAL;
        loop {
            let next_look_at = self.input_watch.as_ref().and_then(InputWatch::next_look_at);
            let wake_at = next_sample_at.min(next_look_at.unwrap_or(next_sample_at));
            let timeout = Timespec::try_from(wake_at.saturating_duration_since(Instant::now()));
            let mut fds =
                [&program.pidfd, &channel.socket].map(|fd| PollFd::new(fd, PollFlags::IN));
            let polled = poll(&mut fds, Some(&timeout.unwrap_or_default()));
            if polled != Err(Errno::INTR) {
                polled.during(WAIT)?;
            }
            let [has_ended, has_request] = fds.map(|fd| !fd.revents().is_empty());
            if has_ended {
                return Ok(None);
            }

            if has_request && let Some(stop) = self.handle_request(channel)? {
                return Ok(Some(stop));
            }
            self.look_at_input(channel)?;
            if Instant::now() >= next_sample_at {
                match self.sample() {
                    Some(StopReason::Idle) => self.handle_idleness(channel)?,
                    None => {}
                    stop => return Ok(stop),
                }
                next_sample_at = Instant::now() + SAMPLE_INTERVAL;
            }
        }
    }

    /// Handles Tribunal's next message, and returns the reason to stop the run if it gives one.
    fn handle_request(&mut self, channel: &mut Channel) -> Result<Option<StopReason>> {
        let (request, fds) = channel.receive().during(TALK_TO_TRIBUNAL)?;
        match request {
            Request::CloseWhenIdle => self.activity.close_when_idle(fds),
            Request::Typed { has_ended } => {
                if let Some(watch) = &mut self.input_watch {
                    self.typing_delay += watch.line_was_typed();
                }
                if has_ended {
                    self.input_watch = None;
                }
            }
            Request::PausedFor(pause) if pause > self.reported_pause => self.deduct(pause),
            // Tribunal reports no new pause, so the run really was idle.
            Request::PausedFor(_) => return Ok(Some(StopReason::Idle)),
            Request::Cancel | Request::Start(..) => return Ok(Some(StopReason::Cancelled)),
        }
        Ok(None)
    }

    /// Asks Tribunal for a line, if it is time to look at the run and the run waits for one.
    fn look_at_input(&mut self, channel: &mut Channel) -> Result<()> {
        if let Some(watch) = &mut self.input_watch
            && watch.next_look_at().is_some_and(|moment| moment <= Instant::now())
        {
            watch.look(&mut self.tree);
            if watch.awaits_line {
                channel.send(&Reply::WaitsForInput, &[]).during(TALK_TO_TRIBUNAL)?;
            }
        }
        Ok(())
    }

    /// Handles a run that is idle at its wall limit. That may be Tribunal's doing: it may have held
    /// a line back, or have been paused while the run waited for it to serve a pipe.
    fn handle_idleness(&mut self, channel: &mut Channel) -> Result<()> {
        if let Some(watch) = &mut self.input_watch {
            if watch.is_refused {
                return Err(io::Error::other(WATCH_REMEDY)).during(WATCH_INPUT);
            }
            if let Some(delay) = watch.ignore_timers() {
                self.typing_delay += delay;
                return Ok(());
            }
        }
        self.awaits_pause_report = true;
        channel.send(&Reply::WallLimitReached, &[]).during(TALK_TO_TRIBUNAL)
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
        self.tree.scan_if_changed();
        if self.tree.scans == self.scans_at_unpinning
            && self.samples_taken.is_multiple_of(SAMPLES_PER_SCAN)
        {
            self.tree.reap();
            self.tree.scan();
        }
        if self.tree.scans != self.scans_at_unpinning {
            self.scans_at_unpinning = self.tree.scans;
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
        let elapsed =
            self.stopwatch.elapsed.saturating_sub(self.deducted_pause + self.typing_delay);
        let awaits_tribunal = self.awaits_pause_report
            || self.input_watch.as_ref().is_some_and(|watch| watch.awaits_line);
        if elapsed < limit || awaits_tribunal || self.tree.ending.is_some() {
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
