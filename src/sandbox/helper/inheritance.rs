//! Process state that the helper sets once and every program inherits, so that a verdict does
//! not depend on the shell that started Tribunal.

use std::{mem, ptr};

use rustix::fs::Mode;
use rustix::process::{self, Resource, Rlimit};

use crate::sandbox::{During, SandboxError, Setup, stack_limit};
use crate::units::ByteSize;

/// Lets scratch files pass the memory limit, so that filling them is seen and is an MLE.
pub const SCRATCH_SLACK: ByteSize = ByteSize::mib(1);
const OPEN_FILES: u64 = 1024;

pub fn settle(setup: &Setup) -> Result<(), SandboxError> {
    reset_signals();
    // SAFETY: marking descriptors close-on-exec closes none that this process uses.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    process::umask(Mode::from_raw_mode(0o022));
    process::set_child_subreaper(Some(process::getpid())).during("adopt orphaned processes")?;
    // With huge pages, one touched byte can count as 2 MiB.
    rustix::thread::disable_transparent_huge_pages(true).during("turn off huge pages")?;

    // Programs often raise their own stack limit, so its hard limit stays as it is.
    let stack = Some(stack_limit(setup.memory).0.0);
    let stack = Rlimit { current: stack, ..process::getrlimit(Resource::Stack) };
    process::setrlimit(Resource::Stack, stack).during("set the stack limit")?;
    lower(Resource::Core, 0)?;
    lower(Resource::Nofile, OPEN_FILES)?;
    lower(Resource::Fsize, setup.memory.0 + setup.room.0 + SCRATCH_SLACK.0)
}

/// Sets a soft and hard limit, or as much of it as the present hard limit allows.
pub fn lower(resource: Resource, limit: u64) -> Result<(), SandboxError> {
    let limit = Some(limit.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    process::setrlimit(resource, Rlimit { current: limit, maximum: limit }).during("set a limit")
}

/// Ignored and blocked signals survive `exec`, and Rust itself ignores SIGPIPE.
fn reset_signals() {
    // SAFETY: default dispositions and an empty mask involve no handler. Signals that cannot be
    // changed are refused harmlessly.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
    }
}
