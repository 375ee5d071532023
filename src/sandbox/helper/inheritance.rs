//! Process state that the helper sets once and every program inherits, so that a verdict does
//! not depend on the shell that started Tribunal.

use std::{mem, ptr};

use rustix::fs::Mode;
use rustix::process::{self, Resource, Rlimit};

use super::scratch;
use crate::sandbox::{CellSetup, During, SandboxError, stack_limit};

/// A shell may have set these, and each would show as a crash.
pub const UNWANTED_LIMITS: [Resource; 3] = [Resource::Cpu, Resource::As, Resource::Data];
const OPEN_FILES: u64 = 1024;

/// Sheds what came from Tribunal's process.
pub fn detach() -> Result<(), SandboxError> {
    // This keeps Ctrl-C from the helper, which must live on to clean up, and the terminal from programs.
    process::setsid().during("leave the terminal")?;
    reset_signals();
    // When the machine runs out of memory, programs are to die before anything of the user's.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    // SAFETY: marking descriptors close-on-exec closes none that this process uses.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    process::umask(Mode::from_raw_mode(0o022));
    Ok(())
}

/// Sets what programs inherit.
pub fn settle(setup: &CellSetup) -> Result<(), SandboxError> {
    process::set_child_subreaper(Some(process::getpid())).during("adopt orphaned processes")?;
    // With huge pages, one touched byte can count as 2 MiB.
    rustix::thread::disable_transparent_huge_pages(true).during("turn off huge pages")?;

    // Programs often raise their own stack limit, so its hard limit stays as it is.
    let stack = Some(stack_limit(setup.memory).0.0);
    let stack = Rlimit { current: stack, ..process::getrlimit(Resource::Stack) };
    process::setrlimit(Resource::Stack, stack).during("set the stack limit")?;
    for resource in UNWANTED_LIMITS {
        let hard = process::getrlimit(resource).maximum;
        process::setrlimit(resource, Rlimit { current: hard, maximum: hard })
            .during("lift a limit")?;
    }
    lower(Resource::Core, 0)?;
    lower(Resource::Nofile, OPEN_FILES)?;
    lower(Resource::Fsize, scratch::capacity(setup))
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
