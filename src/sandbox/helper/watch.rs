//! Follows one run, ends it at a limit, and gathers its facts.
//!
//! Limits are enforced by sampling, and address space is never limited: runtimes reserve far
//! more than they use, and a refused allocation would look like a crash.
//!
//! The wall limit counts only the time in which both this helper and Tribunal were there for the run.

use std::fs;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::time::{ClockId, clock_gettime};

use super::affinity::Cores;
use super::family::{Activity, Family};
use super::scratch::Scratch;
use super::spawn::Program;
use super::{TALK, signals};
use crate::sandbox::channel::Channel;
use crate::sandbox::disturbance::REQUESTS_TO_END;
use crate::sandbox::request::{Reply, Request};
use crate::sandbox::stopwatch::Stopwatch;
use crate::sandbox::{
    CellSetup, Disturbance, During, Ending, Launch, RunFacts, SandboxError, StopReason,
};
use crate::units::ByteSize;

const SAMPLE_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
const LONGEST_TURN: Duration = Duration::from_millis(50);
/// A survey can miss a process that is being handed to a new parent, so it is repeated this
/// often even when no process id has been given out.
const SAMPLES_PER_SURVEY: u32 = 20;
/// One sample may fall between two threads, or in a read from disk.
const SAMPLES_UNTIL_IDLE: u32 = 4;
/// A patient run ends after this many times its wall limit, whatever the load.
const PATIENCE: u32 = 20;

struct Watch<'a> {
    program: Program,
    launch: &'a Launch,
    memory_limit: u64,
    process_limit: usize,
    scratch: &'a Scratch,
    cores: &'a Cores,
    family: Family,
    clock: Stopwatch,
    /// How much of the run Tribunal has said that it missed.
    missed: Duration,
    /// The part of `clock` that this takes off.
    excused: Duration,
    awaits_excuse: bool,
    was_stopped: bool,
    peak: u64,
    samples: u32,
    newest_pid: String,
    /// Whether the last sample found several processes over the limit together.
    was_over: bool,
    /// The time of the last sample, since the start.
    sampled_at: Duration,
    sampled_cpu: Duration,
    /// For how long samples found the run using or wanting a processor. The kernel's own count of
    /// waiting will not do, since it vanishes with each thread that ends.
    runnable: Duration,
    runnable_at: Duration,
    longest_rest: Duration,
    /// To be closed when the run is idle.
    held: Vec<OwnedFd>,
    idle_samples: u32,
    closed_when_idle: bool,
}

/// Returns once every process of the run is gone, also on an error.
pub fn watch(
    program: Program,
    launch: &Launch,
    setup: &CellSetup,
    scratch: &Scratch,
    cores: &Cores,
    channel: &mut Channel,
) -> Result<RunFacts, SandboxError> {
    let mut watch = Watch {
        family: Family::new(program.pid),
        clock: Stopwatch::new(program.started, LONGEST_TURN),
        missed: Duration::ZERO,
        excused: Duration::ZERO,
        awaits_excuse: false,
        was_stopped: false,
        program,
        launch,
        memory_limit: setup.memory.0,
        process_limit: setup.processes as usize,
        scratch,
        cores,
        peak: 0,
        samples: 0,
        newest_pid: String::new(),
        was_over: false,
        sampled_at: Duration::ZERO,
        sampled_cpu: Duration::ZERO,
        runnable: Duration::ZERO,
        runnable_at: Duration::ZERO,
        longest_rest: Duration::ZERO,
        held: Vec::new(),
        idle_samples: 0,
        closed_when_idle: false,
    };
    let stop = watch.wait(channel);
    watch.clock.lap();
    watch.family.end();
    // Files and the kernel's peak need not have been there at the same time, so they are not added.
    let memory = watch.peak.max(watch.family.reaped_peak()).max(scratch.used());
    let (ending, stop) = (watch.family.ending().unwrap_or(Ending::Signal(libc::SIGKILL)), stop?);
    Ok(RunFacts {
        ending,
        stop,
        disturbance: watch.disturbance(ending, stop),
        cpu: watch.family.cpu(),
        wall: watch.clock.lived,
        memory: ByteSize(memory),
        busy: watch.runnable,
        longest_rest: watch.longest_rest,
        closed_when_idle: watch.closed_when_idle,
    })
}

impl Watch<'_> {
    fn wait(&mut self, channel: &mut Channel) -> Result<Option<StopReason>, SandboxError> {
        loop {
            let mut fds = [self.program.pidfd.as_fd(), channel.as_fd()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            retry_on_intr(|| poll(&mut fds, Some(&SAMPLE_INTERVAL)))
                .during("wait for a program")?;
            let [ended, called] = fds.map(|fd| !fd.revents().is_empty());
            if ended {
                return Ok(None);
            }
            if called {
                match channel.receive().during(TALK)? {
                    (Request::CloseWhenIdle, fds) => (self.held, self.idle_samples) = (fds, 0),
                    (Request::Excuse(missed), _) if missed > self.missed => self.excuse(missed),
                    (Request::Excuse(_), _) => return Ok(Some(StopReason::Idle)),
                    _ => return Ok(Some(StopReason::Cancelled)),
                }
                continue;
            }
            match self.sample() {
                // The program may be waiting for a frozen Tribunal to serve its pipes.
                Some(StopReason::Idle) => {
                    self.awaits_excuse = true;
                    channel.send(&Reply::Overdue, &[]).during(TALK)?;
                }
                Some(stop) => return Ok(Some(stop)),
                None => {}
            }
        }
    }

    /// A freeze that this helper shared is off its clock already, hence the bound.
    fn excuse(&mut self, missed: Duration) {
        self.excused = (self.excused + (missed - self.missed)).min(self.clock.lived);
        (self.missed, self.awaits_excuse) = (missed, false);
    }

    fn disturbance(&self, ending: Ending, stop: Option<StopReason>) -> Option<Disturbance> {
        // A SIGKILL that nobody here sent may be the kernel's, out of memory.
        let was_killed = stop.is_none()
            && matches!(ending, Ending::Signal(signal) if signal == libc::SIGKILL || REQUESTS_TO_END.contains(&signal));
        if self.clock.was_frozen {
            Some(Disturbance::Freeze)
        } else {
            (signals::take() || was_killed || self.was_stopped).then_some(Disturbance::Signal)
        }
    }

    fn sample(&mut self) -> Option<StopReason> {
        let worked = own_cpu();
        // The last field of this file is the newest process or thread id.
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let newest_pid = load.rsplit(' ').next().unwrap_or_default();
        if newest_pid != self.newest_pid || self.samples.is_multiple_of(SAMPLES_PER_SURVEY) {
            newest_pid.clone_into(&mut self.newest_pid);
            self.family.reap();
            self.family.survey();
            let threads = self.family.threads().map(Some).filter(|_| self.launch.core.is_none());
            threads.chain([None]).for_each(|thread| self.cores.release(thread));
        }
        self.samples = self.samples.wrapping_add(1);

        self.family.sample_cpu();
        let is_over_memory = self.is_over_memory();
        // A program can make samples slow, and must gain no time by that.
        if self.clock.lap_after_work(|| own_cpu().saturating_sub(worked)) {
            // Whatever stopped this helper may have stopped the run too, and not yet resumed it.
            self.family.resume();
        }
        if is_over_memory {
            Some(StopReason::Memory)
        } else if self.family.cpu() > self.launch.cpu {
            Some(StopReason::Cpu)
        } else if self.family.threads().count() > self.process_limit + 2 {
            // In a cell with namespaces the kernel refuses first, and this is never reached.
            Some(StopReason::Processes)
        } else {
            self.check_wall()
        }
    }

    fn is_over_memory(&mut self) -> bool {
        let deleted =
            self.scratch.shared_device().map_or(0, |device| self.family.deleted_files(device));
        let (resident, files) = (self.family.resident(), self.scratch.used() + deleted);
        // A scratch file that is mapped is resident already.
        let files = if files > 0 { files.saturating_sub(self.family.mapped_shared()) } else { 0 };
        self.peak = self.peak.max(resident.largest + files);
        let suspect = self.peak <= self.memory_limit && resident.sum + files > self.memory_limit;
        let together = if suspect { self.family.proportional() + files } else { 0 };
        let is_over = together > self.memory_limit;
        // A child of `vfork` shows its parent's memory as its own for an instant, so an excess
        // must be seen twice running.
        if self.was_over || !is_over {
            self.peak = self.peak.max(together);
        }
        self.was_over = is_over;
        self.peak > self.memory_limit
    }

    fn check_wall(&mut self) -> Option<StopReason> {
        let (elapsed, limit) = (self.clock.lived, self.launch.wall);
        // A run that used much of the interval needs no asking, which is dear with many threads.
        let used = self.family.cpu() - std::mem::replace(&mut self.sampled_cpu, self.family.cpu());
        let is_busy = used > (elapsed - self.sampled_at) / 2;
        let activity = if is_busy { Activity::Runnable } else { self.family.activity() };
        self.was_stopped |= activity == Activity::Stopped;
        if activity == Activity::Runnable {
            self.runnable += elapsed - self.sampled_at;
            (self.runnable_at, self.idle_samples) = (elapsed, 0);
        } else if !self.held.is_empty() {
            self.idle_samples += 1;
            if self.idle_samples == SAMPLES_UNTIL_IDLE {
                self.held.clear();
                self.closed_when_idle = true;
            }
        }
        self.sampled_at = elapsed;
        self.longest_rest = self.longest_rest.max(elapsed - self.runnable_at);
        let elapsed = elapsed.saturating_sub(self.excused);
        if elapsed < limit || self.awaits_excuse || self.family.ending().is_some() {
            return None;
        }
        let delay = self.runnable.saturating_sub(self.family.cpu());
        if elapsed.saturating_sub(delay) >= limit - limit / 10 {
            return Some(StopReason::Idle);
        }
        if !self.launch.excludes_cpu_waits || elapsed >= limit * PATIENCE {
            return Some(StopReason::Starved);
        }
        None
    }
}

fn own_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
