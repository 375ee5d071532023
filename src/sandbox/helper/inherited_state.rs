//! The process state that the helper sets once and every program inherits: the session, signal
//! dispositions, the umask and resource limits.
//!
//! Setting all of it here keeps a verdict from depending on the shell that started Tribunal. Only
//! the user's hard limits cannot be undone, so callers can look those limits up and warn.

use std::{mem, ptr};

use rustix::fs::Mode;
use rustix::process::{self, Resource, Rlimit, getrlimit, setrlimit};

use super::scratch;
use crate::sandbox::{CellSetup, During, Result};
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
    let stack_size = stack_limit(setup.memory).size;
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

/// The size of the stack that programs get.
pub struct StackLimit {
    pub size: ByteSize,
    /// Whether the user's hard limit has made the stack smaller than it should be.
    pub is_capped: bool,
}

/// Returns the stack that programs get under a memory limit.
pub fn stack_limit(memory: ByteSize) -> StackLimit {
    // The stack is never unlimited, because the kernel would then lay out the address space
    // differently, and glibc would give threads small stacks.
    let wanted = memory.clamp(ByteSize::mib(1), ByteSize::mib(1024));
    let hard = ByteSize(hard_limit(Resource::Stack));
    StackLimit { size: wanted.min(hard), is_capped: hard < wanted }
}

/// Whether the user has a hard limit on CPU time or address space, which programs would inherit.
pub fn has_inherited_limits() -> bool {
    UNWANTED_LIMITS.into_iter().any(|resource| hard_limit(resource) < UNLIMITED)
}
