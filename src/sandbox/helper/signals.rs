//! Makes the helper survive SIGTERM, SIGINT and SIGHUP, and records that one of them came.
//!
//! A service manager or a terminal sends these signals to every process at once. Tribunal may want
//! to finish its work first, and the helper ends anyway when Tribunal does. The helper uses a
//! handler because programs would inherit an ignored or a blocked signal, but do not inherit a
//! handler.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr};

use crate::sandbox::disturbance::TERMINATION_SIGNALS;

static RECEIVED: AtomicBool = AtomicBool::new(false);

extern "C" fn record_signal(_: c_int) {
    RECEIVED.store(true, Ordering::Relaxed);
}

pub fn install_handlers() {
    // Programs can signal PID 1, and a flood would keep it from monitoring them. So PID 1 handles
    // each signal once. The kernel drops the rest, as it does for any PID 1 without a handler.
    let once = if rustix::process::getpid().is_init() { libc::SA_RESETHAND } else { 0 };
    // SAFETY: `sigaction` is plain data, and the handler only stores to an atomic.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = record_signal as extern "C" fn(c_int) as libc::sighandler_t;
        action.sa_flags = libc::SA_RESTART | once;
        for signal in TERMINATION_SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

extern "C" fn do_nothing(_: c_int) {}

/// Makes a child that stops or ends interrupt the helper's `poll`.
pub fn wake_for_children() {
    // SAFETY: the handler does nothing, and `signal` makes other calls restart after it.
    unsafe {
        libc::signal(libc::SIGCHLD, do_nothing as extern "C" fn(c_int) as libc::sighandler_t)
    };
}

/// Returns whether a signal has come since the last call, and if so installs the handlers again.
pub fn take_received() -> bool {
    let received = RECEIVED.swap(false, Ordering::Relaxed);
    if received {
        install_handlers();
    }
    received
}
