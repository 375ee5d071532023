//! Samples one run every 5 ms, stops it when it exceeds a limit, and gathers its facts.
//! This code runs in a cell's helper process, which is the parent of the run's first process.
//!
//! Limits are enforced by sampling, and address space is never limited: runtimes reserve far more
//! than they use, and a refused allocation would look like a crash.
//!
//! The wall limit counts only the time in which both the helper and Tribunal were running (see
//! `sandbox/stopwatch.rs`), and not the time for which the run waited for Tribunal.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Signal;
use rustix::time::{ClockId, clock_gettime};

use super::affinity::Affinity;
use super::broker::Broker;
use super::inherited_state::{HardLimits, Usage};
use super::input_watch::InputWatch;
use super::peer_watch::PeerWatch;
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
    CellSetup, Disturbance, During, Ending, Launch, Obstacle, Result, RunFacts, StopReason,
};
use crate::units::ByteSize;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
/// A lap of the sampling loop takes longer than this only if the helper was paused.
const MAX_LAP: Duration = Duration::from_millis(50);
/// A scan can miss a process that is being handed to a new parent, so it is repeated this often
/// even when no new process id has been given out.
const SAMPLES_PER_SCAN: u64 = 20;
/// Waiting for a processor, or for Tribunal to read, can extend the wall limit to at most this multiple.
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
    pub hard_limits: &'a HardLimits,
    pub broker: Option<Broker<'a>>,
}

struct Monitor<'a> {
    launch: &'a Launch,
    setup: &'a CellSetup,
    scratch: &'a ScratchFolder,
    affinity: &'a Affinity,
    broker: Option<Broker<'a>>,
    /// The limits start as those of `launch`, and move with each lap (see `sandbox/laps.rs`).
    cpu_limit: Duration,
    wall_limit: Duration,
    tree: ProcessTree,
    stopwatch: Stopwatch,
    memory: MemoryPeak,
    activity: Activity,
    samples_taken: u64,
    /// The number of scans that had been made when threads last got all cores back.
    scans_at_unpinning: u64,
    /// This is `None` unless there is more input to be typed.
    input_watch: Option<InputWatch>,
    /// This is `None` unless the run is connected to another program.
    peer_watch: Option<PeerWatch>,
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
    mut program: Program,
    run: Run<'_>,
    wiring: Wiring,
    stdio: [OwnedFd; 3],
    channel: &mut Channel,
) -> Result<RunFacts> {
    let Run { launch, setup, scratch, affinity, hard_limits, broker } = run;
    let mut monitor = Monitor {
        launch,
        setup,
        scratch,
        affinity,
        broker,
        cpu_limit: launch.cpu_limit,
        wall_limit: launch.wall_limit,
        tree: ProcessTree::new(program.pid, program.stack_watch.take()),
        stopwatch: Stopwatch::new(program.started_at, MAX_LAP),
        memory: MemoryPeak::default(),
        activity: Activity::default(),
        samples_taken: 0,
        scans_at_unpinning: 0,
        input_watch: None,
        peer_watch: None,
        typing_delay: Duration::ZERO,
        reported_pause: Duration::ZERO,
        deducted_pause: Duration::ZERO,
        awaits_pause_report: false,
    };
    let stop = monitor.watch_streams(wiring, stdio).and_then(|()| monitor.wait(&program, channel));
    monitor.stopwatch.lap();
    monitor.tree.kill_all();

    // The files and the kernel's peak need not have existed at the same time, so they are not added.
    let written_bytes = scratch.written_bytes();
    let recorded_peak = monitor.tree.recorded_peak(setup.memory.0);
    let memory = monitor.memory.bytes.max(recorded_peak).max(written_bytes);
    let ending = monitor.tree.ending.unwrap_or(Ending::Signal(libc::SIGKILL));
    let stop = stop?;
    Ok(RunFacts {
        ending,
        stop,
        disturbance: monitor.disturbance(ending, stop),
        obstacle: monitor.obstacle(ending, written_bytes, hard_limits),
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
        let [stdin, stdout, stderr] = stdio;
        self.activity.collected_pipes.push(stderr);
        match wiring {
            Wiring::Plain => self.activity.collected_pipes.push(stdout),
            Wiring::Typed => {
                self.activity.collected_pipes.push(stdout);
                let watch = InputWatch::new(stdin, self.launch.wall_limit).during(WATCH_INPUT)?;
                self.input_watch = Some(watch);
            }
            Wiring::Connected => {
                self.peer_watch = Some(PeerWatch::new(&stdin, &stdout).during(WAIT)?);
            }
        }
        Ok(())
    }

    /// Returns `None` when the first process has ended by itself, or else the reason to stop the run.
    fn wait(&mut self, program: &Program, channel: &mut Channel) -> Result<Option<StopReason>> {
        let mut next_sample_at = Instant::now() + SAMPLE_INTERVAL;
        let mut may_hold_calls = true;
        loop {
            if self.tree.stack_watch.is_some() {
                self.tree.reap();
            }
            let next_look_at = self.input_watch.as_ref().and_then(InputWatch::next_look_at);
            let wake_at = next_sample_at.min(next_look_at.unwrap_or(next_sample_at));
            let mut sources = vec![&program.pidfd, &channel.socket];
            if may_hold_calls && let Some(broker) = &self.broker {
                sources.push(&broker.listener().0);
            }
            let [ending, request, call] = poll_until(&sources, wake_at)?;
            if !ending.is_empty() {
                return Ok(None);
            }

            // The listener hangs up when the run's last process begins to exit.
            may_hold_calls &= !call.contains(PollFlags::HUP);
            if call.contains(PollFlags::IN)
                && let Some(broker) = &mut self.broker
            {
                broker.serve();
            }
            if !request.is_empty()
                && let Some(stop) = self.handle_request(channel)?
            {
                return Ok(Some(stop));
            }
            self.look_at_input(channel)?;
            if Instant::now() >= next_sample_at {
                match self.sample() {
                    Some(StopReason::Idle) => self.handle_idleness(channel)?,
                    None => self.look_at_peer(channel)?,
                    stop => return Ok(stop),
                }
                if let Some(broker) = &mut self.broker {
                    broker.retry();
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
            Request::StartLap { cpu, wall } => {
                self.tree.scan_if_changed();
                self.tree.sample_cpu();
                self.cpu_limit = self.tree.cpu() + cpu;
                self.wall_limit = self.stopwatch.elapsed + wall;
                let reply =
                    Reply::LapStarted { cpu: self.tree.cpu(), wall: self.stopwatch.elapsed };
                channel.send(&reply, &[]).during(TALK_TO_TRIBUNAL)?;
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

    /// Tells Tribunal what has changed in a run that is connected to another program.
    fn look_at_peer(&mut self, channel: &mut Channel) -> Result<()> {
        let Some(watch) = &mut self.peer_watch else { return Ok(()) };
        if watch.finds_output_closed(&self.tree) {
            channel.send(&Reply::OutputClosed, &[]).during(TALK_TO_TRIBUNAL)?;
        }
        if watch.sample(&self.tree, self.stopwatch.elapsed) {
            channel.send(&Reply::Stuck(watch.stuck_on), &[]).during(TALK_TO_TRIBUNAL)?;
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
        } else if self.tree.cpu() > self.cpu_limit {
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
        let limit = self.wall_limit;
        let elapsed =
            self.stopwatch.elapsed.saturating_sub(self.deducted_pause + self.typing_delay);
        let awaits_tribunal = self.awaits_pause_report
            || self.input_watch.as_ref().is_some_and(|watch| watch.awaits_line);
        if elapsed < limit || awaits_tribunal || self.tree.ending.is_some() {
            return None;
        }

        let own_time = elapsed.saturating_sub(self.activity.output_delay);
        let waited_for_cpu = self.activity.runnable.saturating_sub(self.tree.cpu());
        if own_time.saturating_sub(waited_for_cpu) >= limit - limit / 10 {
            Some(StopReason::Idle)
        } else if (own_time >= limit && !self.launch.excludes_cpu_waits)
            || elapsed >= limit * MAX_WALL_FACTOR
        {
            Some(StopReason::Starved)
        } else {
            None
        }
    }

    /// Returns what about the host may have made the finished run fail.
    fn obstacle(
        &self,
        ending: Ending,
        written_bytes: u64,
        limits: &HardLimits,
    ) -> Option<Obstacle> {
        if self.tree.stack_watch.as_ref().is_some_and(|watch| watch.may_have_overflowed(ending)) {
            return Some(Obstacle::StackLimit);
        }
        let usage = Usage {
            cpu: self.tree.cpu(),
            file_bytes: self.memory.file_bytes.max(written_bytes) + self.scratch.staged_bytes,
            had_children: self.tree.had_children(),
        };
        limits.obstacle(ending, &usage).or(self.broker.as_ref().and_then(Broker::obstacle))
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

/// Waits until one of up to three descriptors is ready, a signal comes or `deadline` passes, and
/// returns the events of each.
fn poll_until(sources: &[&OwnedFd], deadline: Instant) -> Result<[PollFlags; 3]> {
    let mut fds: Vec<_> = sources.iter().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now()));
    let polled = poll(&mut fds, Some(&timeout.unwrap_or_default()));
    if polled != Err(Errno::INTR) {
        polled.during(WAIT)?;
    }
    Ok(std::array::from_fn(|index| fds.get(index).map_or(PollFlags::empty(), PollFd::revents)))
}

/// Returns the CPU time that the helper itself has used.
fn helper_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
