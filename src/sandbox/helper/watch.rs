//! Follows one run, ends it at a limit, and gathers its facts.
//!
//! Limits are enforced by sampling, and address space is never limited: runtimes reserve far
//! more than they use, and a refused allocation would look like a crash.

use std::fs;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::TALK;
use super::affinity::Cores;
use super::family::Family;
use super::scratch::Scratch;
use super::spawn::Program;
use crate::sandbox::channel::Channel;
use crate::sandbox::request::Request;
use crate::sandbox::{During, Ending, Facts, Launch, SandboxError, Setup, Stop};
use crate::units::ByteSize;

const SAMPLE_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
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
    setup: &Setup,
    scratch: &Scratch,
    cores: &Cores,
    channel: &mut Channel,
) -> Result<Facts, SandboxError> {
    let mut watch = Watch {
        family: Family::new(program.pid),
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
    let wall = watch.program.started.elapsed();
    watch.family.end();
    // Files and the kernel's peak need not have been there at the same time, so they are not added.
    let memory = watch.peak.max(watch.family.reaped_peak()).max(scratch.used());
    Ok(Facts {
        ending: watch.family.ending().unwrap_or(Ending::Signal(libc::SIGKILL)),
        stop: stop?,
        cpu: watch.family.cpu(),
        wall,
        memory: ByteSize(memory),
        busy: watch.runnable,
        longest_rest: watch.longest_rest,
        closed_when_idle: watch.closed_when_idle,
    })
}

impl Watch<'_> {
    fn wait(&mut self, channel: &mut Channel) -> Result<Option<Stop>, SandboxError> {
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
                let (Request::CloseWhenIdle, fds) = channel.receive().during(TALK)? else {
                    return Ok(Some(Stop::Cancelled));
                };
                (self.held, self.idle_samples) = (fds, 0);
                continue;
            }
            if let Some(stop) = self.sample() {
                return Ok(Some(stop));
            }
        }
    }

    fn sample(&mut self) -> Option<Stop> {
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
        if self.is_over_memory() {
            Some(Stop::Memory)
        } else if self.family.cpu() > self.launch.cpu {
            Some(Stop::Cpu)
        } else if self.family.threads().count() > self.process_limit + 2 {
            // In a cell with namespaces the kernel refuses first, and this is never reached.
            Some(Stop::Processes)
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

    fn check_wall(&mut self) -> Option<Stop> {
        let (elapsed, limit) = (self.program.started.elapsed(), self.launch.wall);
        // A run that used much of the interval needs no asking, which is dear with many threads.
        let used = self.family.cpu() - std::mem::replace(&mut self.sampled_cpu, self.family.cpu());
        if used > (elapsed - self.sampled_at) / 2 || self.family.is_runnable() {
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
        if elapsed < limit || self.family.ending().is_some() {
            return None;
        }
        let delay = self.runnable.saturating_sub(self.family.cpu());
        if elapsed.saturating_sub(delay) >= limit - limit / 10 {
            return Some(Stop::Idle);
        }
        if !self.launch.patient || elapsed >= limit * PATIENCE {
            return Some(Stop::Starved);
        }
        None
    }
}
