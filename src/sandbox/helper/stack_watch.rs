//! Tells a crash that the user's hard limit on the stack may have caused from any other crash.
//!
//! Only where that limit is too low, the helper traces the main thread of a run's first process,
//! and measures its stack at each signal and at its exit. A crash that it has not seen in that way
//! may have been an overflow.

use std::ffi::{c_int, c_long};
use std::fs;

use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use super::key::helper_key;
use crate::sandbox::Ending;

/// An overflow ends in one of these signals. Rust turns the first into the second.
const OVERFLOW_SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGABRT];
const STOP_SIGNALS: [c_int; 4] = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

/// What is known of the stack of a run's first process.
pub struct StackWatch {
    /// The stack that the process has, and the one that it should have, in bytes.
    size: u64,
    wanted_size: u64,
    /// A sanitizer reports an overflow by an exit code. Its leak check is a tracer too, and a
    /// thread can have only one.
    has_sanitizer: bool,
    has_started: bool,
    was_deep: bool,
    /// The last signal that the main thread got.
    last_signal: Option<c_int>,
}

impl StackWatch {
    pub fn new(size: u64, wanted_size: u64, has_sanitizer: bool) -> Self {
        Self {
            size,
            wanted_size,
            has_sanitizer,
            has_started: false,
            was_deep: false,
            last_signal: None,
        }
    }

    /// Measures the stack of the first process, which has stopped with this status, and resumes it.
    pub fn handle_stop(&mut self, pid: Pid, status: c_int) {
        let signal = libc::WSTOPSIG(status);
        if STOP_SIGNALS.contains(&signal) {
            return release(pid, status);
        }
        // The first `exec` sends a SIGTRAP. After that, the options turn it into an event.
        if !self.has_started && signal == libc::SIGTRAP {
            self.has_started = true;
            let options = libc::PTRACE_O_TRACEEXEC | libc::PTRACE_O_TRACEEXIT;
            ptrace(libc::PTRACE_SETOPTIONS as c_long, pid, options);
            return ptrace(libc::PTRACE_CONT as c_long, pid, 0);
        }

        // A large frame moves the stack pointer without growing the stack. One that goes beyond the
        // wanted size fails on any host.
        let pointer_depth = if signal == libc::SIGSEGV { pointer_depth(pid) } else { Some(0) };
        let depths = [touched_depth(pid), pointer_depth];
        // Some runtimes raise an error of their own once three quarters are used.
        let deep = self.size / 3 * 2..self.wanted_size;
        self.was_deep |= depths.into_iter().flatten().any(|depth| deep.contains(&depth));

        let is_event = status >> 16 != 0;
        if !is_event {
            self.last_signal = depths.iter().all(Option::is_some).then_some(signal);
        }
        ptrace(libc::PTRACE_CONT as c_long, pid, if is_event { 0 } else { signal });
    }

    /// Whether a run that ended in this way may have needed more stack than it had.
    pub fn may_have_overflowed(&self, ending: Ending) -> bool {
        self.was_deep
            || match ending {
                Ending::Signal(signal) => {
                    OVERFLOW_SIGNALS.contains(&signal) && self.last_signal != Some(signal)
                }
                // A shell exits with 128 plus the signal that ended its child.
                Ending::Exit(code) => {
                    OVERFLOW_SIGNALS.contains(&(code - 128)) || (self.has_sanitizer && code != 0)
                }
            }
    }
}

/// Makes the calling child a tracee of the helper, and returns whether the kernel allows that.
pub fn trace_me() -> bool {
    // SAFETY: this request takes no arguments.
    unsafe {
        libc::syscall(libc::SYS_ptrace, libc::PTRACE_TRACEME as c_long, 0_usize, 0_usize, 0_usize)
            == 0
    }
}

/// Waits until a traced child has stopped after its `exec`, and leaves that stop to be collected.
pub fn wait_for_first_stop(pid: Pid) {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    let _ = process::waitid(WaitId::Pid(pid), options);
}

/// Stops tracing a thread that has stopped with this status, and passes its signal on.
pub fn release(pid: Pid, status: c_int) {
    ptrace(libc::PTRACE_DETACH as c_long, pid, libc::WSTOPSIG(status));
}

/// A request fails only if the thread has been killed meanwhile, so failures are ignored.
fn ptrace(request: c_long, pid: Pid, data: c_int) {
    let [first_key, second_key] = helper_key();
    let pid = c_long::from(pid.as_raw_pid());
    // SAFETY: no request of this file takes a pointer, and the call ignores the last two arguments.
    unsafe {
        libc::syscall(
            libc::SYS_ptrace,
            request,
            pid,
            0_usize,
            c_long::from(data),
            first_key,
            second_key,
        )
    };
}

/// Returns the size of the stack's mapping, which never shrinks.
fn touched_depth(pid: Pid) -> Option<u64> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let kib: u64 = status.split_once("\nVmStk:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib * 1024)
}

/// Returns how far the stack pointer is below the start of the stack.
fn pointer_depth(pid: Pid) -> Option<u64> {
    // `startstack` is field 28 of this file, and the 26th after the name in brackets.
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let start: u64 = stat.rsplit_once(") ")?.1.split(' ').nth(25)?.parse().ok()?;
    // This file ends with the stack pointer and the program counter.
    let call = fs::read_to_string(format!("/proc/{pid}/syscall")).ok()?;
    let pointer = call.split_whitespace().nth_back(1)?.strip_prefix("0x")?;
    Some(start.saturating_sub(u64::from_str_radix(pointer, 16).ok()?))
}
