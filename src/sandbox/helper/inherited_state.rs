//! The process state that the helper sets once and every program inherits: the session, signal
//! dispositions, the umask and resource limits.
//!
//! Setting all of it here keeps a verdict from depending on the shell that started Tribunal. Only
//! the user's hard limits cannot be undone, so a run that may have met one is marked with an
//! [`Obstacle`].

use std::time::Duration;
use std::{mem, ptr};

use rustix::fs::Mode;
use rustix::process::{self, Resource, Rlimit, getrlimit, setrlimit};

use super::scratch;
use crate::sandbox::{CellSetup, During, Ending, Obstacle, Result};
use crate::units::ByteSize;

/// A shell may have set these limits, and a program that met one would seem to crash.
const UNWANTED_LIMITS: [Resource; 3] = [Resource::Cpu, Resource::As, Resource::Data];
/// The kernel's value for the absence of a limit.
const UNLIMITED: u64 = u64::MAX;
const MAX_OPEN_FILES: u64 = 1024;

/// Resets the state that the helper has inherited from Tribunal's process.
pub fn detach_from_tribunal() -> Result<()> {
    // A new session keeps Ctrl-C from the helper, which must live on to clean up, and keeps the
    // terminal from programs.
    process::setsid().during("leave the terminal")?;
    reset_signals();
    // When the machine runs out of memory, programs are to die before anything of the user's.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    // SAFETY: marking descriptors close-on-exec closes none that this process uses.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    process::umask(Mode::from_raw_mode(0o022));
    Ok(())
}

/// Restores every signal's default action and unblocks it. Ignored and blocked signals survive
/// `exec`, and Rust itself ignores SIGPIPE.
fn reset_signals() {
    // SAFETY: default dispositions and an empty mask involve no handler. Signals that cannot be
    // changed are refused harmlessly.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut empty_mask = mem::zeroed();
        libc::sigemptyset(&mut empty_mask);
        libc::sigprocmask(libc::SIG_SETMASK, &empty_mask, ptr::null_mut());
    }
}

/// Makes the helper adopt orphaned processes, and sets the limits that its programs inherit.
pub fn set_for_programs(setup: &CellSetup) -> Result<()> {
    process::set_child_subreaper(Some(process::getpid())).during("adopt orphaned processes")?;
    // With huge pages, one touched byte can count as 2 MiB.
    rustix::thread::disable_transparent_huge_pages(true).during("turn off huge pages")?;

    // Programs often raise their own stack limit, so its hard limit stays as it is.
    let stack_size = stack_limit(setup.memory).actual_size();
    let stack = Rlimit { current: Some(stack_size.0), ..getrlimit(Resource::Stack) };
    setrlimit(Resource::Stack, stack).during("set the stack limit")?;
    for resource in UNWANTED_LIMITS {
        set_limit(resource, UNLIMITED)?;
    }
    set_limit(Resource::Core, 0)?;
    set_limit(Resource::Nofile, MAX_OPEN_FILES)?;
    set_limit(Resource::Fsize, scratch::capacity(setup))
}

/// Sets both the soft and the hard limit to `limit`, or to the present hard limit if that is lower.
pub fn set_limit(resource: Resource, limit: u64) -> Result<()> {
    let limit = Some(limit.min(hard_limit(resource)));
    setrlimit(resource, Rlimit { current: limit, maximum: limit }).during("set a limit")
}

/// Returns the present hard limit, which may be [`UNLIMITED`].
fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(UNLIMITED)
}

/// The size of the stack of programs.
pub struct StackLimit {
    /// The size that they should get. Runtimes are told this one on every host, so that a low hard
    /// limit shows as a crash that the helper can recognise, or has no effect.
    pub size: ByteSize,
    /// The user's hard limit, if it is lower.
    pub cap: Option<ByteSize>,
}

impl StackLimit {
    pub fn actual_size(&self) -> ByteSize {
        self.cap.unwrap_or(self.size)
    }
}

/// Returns the stack that programs get under a memory limit.
pub fn stack_limit(memory: ByteSize) -> StackLimit {
    // The stack is never unlimited, because the kernel would then lay out the address space
    // differently, and glibc would give threads small stacks.
    let size = memory.clamp(ByteSize::mib(1), ByteSize::mib(1024));
    let hard = ByteSize(hard_limit(Resource::Stack));
    StackLimit { size, cap: (hard < size).then_some(hard) }
}

/// Whether the user has a hard limit on address space or data, which programs inherit.
pub fn has_memory_limit() -> bool {
    [Resource::As, Resource::Data].into_iter().any(|resource| hard_limit(resource) < UNLIMITED)
}

/// Those of the user's hard limits, other than the stack's, that a program could meet.
pub struct HardLimits {
    cpu: Option<Duration>,
    file_size: Option<u64>,
    has_memory_limit: bool,
}

/// What a run has used of the resources that [`HardLimits`] bound.
pub struct Usage {
    pub cpu: Duration,
    /// The most that its files were seen to hold, including those that it was given.
    pub file_bytes: u64,
    pub had_children: bool,
}

impl HardLimits {
    pub fn current(setup: &CellSetup) -> Self {
        let file_size = hard_limit(Resource::Fsize);
        Self {
            cpu: getrlimit(Resource::Cpu).maximum.map(Duration::from_secs),
            file_size: (file_size < scratch::capacity(setup)).then_some(file_size),
            has_memory_limit: has_memory_limit(),
        }
    }

    /// Returns the limit that a run may have met.
    pub fn obstacle(&self, ending: Ending, usage: &Usage) -> Option<Obstacle> {
        // The kernel enforces its limit on a coarser clock than the one that is measured.
        if self.cpu.is_some_and(|limit| usage.cpu >= limit - limit / 10) {
            return Some(Obstacle::CpuLimit);
        }
        // A child may have been ended by the limit unseen, and its file removed, as by a compiler.
        if let Some(limit) = self.file_size
            && (ending == Ending::Signal(libc::SIGXFSZ)
                || usage.file_bytes >= limit
                || usage.had_children)
        {
            return Some(Obstacle::FileSizeLimit);
        }
        // A refused request for memory leaves no trace, so any failure may come from one.
        self.has_memory_limit.then_some(Obstacle::MemoryLimit)
    }
}
