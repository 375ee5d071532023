//! The seccomp filters, which keep programs from making certain system calls.
//!
//! The filters are deny lists, so calls that are newer than Tribunal are allowed. A denied call
//! returns an error and does not kill the program, so a C library can fall back to an older call.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use rustix::io::Errno;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use super::namespaces::NAMESPACE_FLAGS;
use crate::sandbox::{During, Result, last_errno};

/// Stands for a program's process id in a filter that is compiled before the program exists.
const OWN_PID_PLACEHOLDER: c_int = 0x7ead_c0de;
/// The `errno` with which a skipped call seems to succeed.
const FAKE_SUCCESS: c_int = 0;
/// The bits of a socket's type, without flags such as `SOCK_CLOEXEC`.
const SOCKET_TYPE_MASK: c_int = 0xf;
// These numbers are the same on every architecture, and newer than some C libraries.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

/// Installs the filters that bind the helper and all its programs, under either kind of isolation.
pub fn install_cell_filters() -> Result<()> {
    // These calls give memory that would not be counted, make things that would outlive a run, take
    // arguments that a filter cannot see, or reach parts of the kernel that no solution needs. They
    // are made to seem absent, because callers have fallbacks for absent calls.
    let mut absent = DenyList::default();
    #[rustfmt::skip]
    absent.add(&[
        SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_memfd_create, SYS_memfd_secret,
        SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
        SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
        SYS_add_key, SYS_request_key, SYS_keyctl, SYS_inotify_add_watch, SYS_fanotify_init,
        SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog, SYS_open_by_handle_at,
        SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_pidfd_getfd,
        SYS_migrate_pages, SYS_move_pages, SYS_sync, SYS_syncfs,
    ]);

    // Scheduling is fixed because a program with a lower priority could pass for one that the
    // machine starves.
    let mut forbidden = DenyList::default();
    #[rustfmt::skip]
    forbidden.add(&[
        SYS_socket, SYS_connect, SYS_bind, SYS_unshare, SYS_setns,
        SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr, SYS_ioprio_set,
    ]);
    for flag in NAMESPACE_FLAGS {
        forbidden.add_if(SYS_clone, [masked(0, flag, flag)]);
    }
    // A datagram socket can send to any address without connecting.
    for socket_type in [SOCK_DGRAM, SOCK_RAW] {
        forbidden.add_if(SYS_socketpair, [masked(1, SOCKET_TYPE_MASK, socket_type)]);
    }
    forbidden.add_if(SYS_socketpair, [argument(0, Ne, AF_UNIX)]);
    // A process may reach only its own limits, which it names by the id 0.
    forbidden.add_if(SYS_prlimit64, [argument(0, Ne, 0)]);

    let mut absent = absent.compile(ENOSYS)?;
    absent.deny_x32_calls();
    for mut filter in [absent, forbidden.compile(EPERM)?] {
        filter.install().during("install a seccomp filter")?;
    }
    Ok(())
}

/// Returns the filters for the calls that namespaces would confine and Landlock does not. The
/// arguments describe what the kernel's Landlock can do. Each program installs these filters
/// itself, since the helper needs some of the calls.
pub fn fallback_filters(has_truncate: bool, has_signal_scope: bool) -> Result<[Filter; 2]> {
    // Linkers and build tools make these calls on their own files and would stop at an error, so
    // the calls succeed and do nothing. Keeping the process group lets one signal end the run.
    let mut ignored = DenyList::default();
    #[rustfmt::skip]
    ignored.add(&[
        SYS_setpgid, SYS_setsid, SYS_fchmod, SYS_fchmodat, SYS_FCHMODAT2, SYS_fchown, SYS_fchownat,
        SYS_utimensat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_SETXATTRAT, SYS_removexattr,
        SYS_lremovexattr, SYS_fremovexattr, SYS_REMOVEXATTRAT, SYS_FILE_SETATTR,
    ]);
    #[cfg(target_arch = "x86_64")]
    ignored.add(&[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]);
    ignored.add_if(SYS_ioctl, [argument(1, Eq, FS_IOC_SETFLAGS as c_int)]);

    // No folder may be made that its owner cannot list, since its files could not be measured.
    let mut forbidden = DenyList::default();
    let owner_read = S_IRUSR as c_int;
    ignored.add_if(SYS_umask, [masked(0, owner_read, owner_read)]);
    forbidden.add_if(SYS_mkdirat, [masked(2, owner_read, 0)]);
    #[cfg(target_arch = "x86_64")]
    forbidden.add_if(SYS_mkdir, [masked(1, owner_read, 0)]);

    // A process may choose cores only for itself, which it names by the id 0.
    forbidden.add_if(SYS_sched_setaffinity, [argument(0, Ne, 0)]);
    if !has_truncate {
        forbidden.add_truncation_without_writing();
    }
    if !has_signal_scope {
        forbidden.add_signals_to_other_processes();
    }
    Ok([ignored.compile(FAKE_SUCCESS)?, forbidden.compile(EPERM)?])
}

/// Returns a condition on the low 32 bits of the call's argument at `index`.
fn argument(index: u8, comparison: SeccompCmpOp, value: c_int) -> SeccompCondition {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value as u32 as u64)
        .expect("every index here is below 6")
}

/// Returns the condition `argument & mask == value`.
fn masked(index: u8, mask: c_int, value: c_int) -> SeccompCondition {
    argument(index, MaskedEq(mask as u32 as u64), value)
}

/// System calls to intercept. A call matches if any of its rules holds, or if it has no rules. So
/// one call must not be given to both `add` and `add_if`.
#[derive(Default)]
struct DenyList(BTreeMap<c_long, Vec<SeccompRule>>);

impl DenyList {
    /// Intercepts these calls whatever their arguments are.
    fn add(&mut self, calls: &[c_long]) {
        for &call in calls {
            self.0.insert(call, Vec::new());
        }
    }

    /// Intercepts a call when all these conditions hold.
    fn add_if(&mut self, call: c_long, conditions: impl Into<Vec<SeccompCondition>>) {
        let rule = SeccompRule::new(conditions.into()).expect("every rule here has a condition");
        self.0.entry(call).or_default().push(rule);
    }

    /// Intercepts the ways to truncate a file that need no right to write to it.
    fn add_truncation_without_writing(&mut self) {
        self.add(&[SYS_truncate]);
        for mode in [O_RDONLY, O_ACCMODE] {
            self.add_if(SYS_openat, [masked(2, O_ACCMODE | O_TRUNC, mode | O_TRUNC)]);
            #[cfg(target_arch = "x86_64")]
            self.add_if(SYS_open, [masked(1, O_ACCMODE | O_TRUNC, mode | O_TRUNC)]);
        }
    }

    /// Intercepts signals to anything but the program's first process or its own process group.
    fn add_signals_to_other_processes(&mut self) {
        let other_process = argument(0, Ne, OWN_PID_PLACEHOLDER);
        self.add_if(SYS_kill, [other_process.clone(), argument(0, Ne, 0)]);
        for call in [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
            self.add_if(call, [other_process.clone()]);
        }
        self.add(&[SYS_pidfd_send_signal]);

        // These commands choose the process that a descriptor sends SIGIO to.
        for command in [F_SETOWN, F_SETOWN_EX] {
            self.add_if(SYS_fcntl, [argument(1, Eq, command)]);
        }
        for command in [FIOSETOWN, SIOCSPGRP] {
            self.add_if(SYS_ioctl, [argument(1, Eq, command)]);
        }
    }

    /// Compiles a filter that skips each matching call and returns `errno`.
    fn compile(self, errno: c_int) -> Result<Filter> {
        let on_match = SeccompAction::Errno(errno as u32);
        std::env::consts::ARCH
            .try_into()
            .and_then(|arch| SeccompFilter::new(self.0, SeccompAction::Allow, on_match, arch))
            .and_then(BpfProgram::try_from)
            .map(Filter)
            .map_err(io::Error::other)
            .during("compile a seccomp filter")
    }
}

/// A compiled filter.
#[derive(Clone)]
pub struct Filter(BpfProgram);

impl Filter {
    /// Makes the filter first deny every call of the x32 ABI. On x86-64 each call has a second
    /// number, with bit 30 set, that passes for the same architecture and would evade a deny list.
    fn deny_x32_calls(&mut self) {
        let instruction = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
        let prefix = [
            // Load the call's number.
            instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0),
            // Skip the next instruction if the number is below bit 30.
            instruction(BPF_JMP | BPF_JGE | BPF_K, 1, 1 << 30),
            instruction(BPF_RET | BPF_K, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
        ];
        self.0.splice(..0, prefix);
    }

    /// Fills in the caller's process id, and binds the calling thread by the filter for good. This
    /// allocates nothing, so a child can call it before `exec`.
    pub fn install(&mut self) -> Result<(), Errno> {
        let own_pid = rustix::process::getpid().as_raw_pid() as u32;
        for instruction in &mut self.0 {
            if instruction.k == OWN_PID_PLACEHOLDER as u32 {
                instruction.k = own_pid;
            }
        }
        seccompiler::apply_filter(&self.0).map_err(|_| last_errno())
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use rustix::fs::{Mode, OFlags};
    use rustix::io::Errno;
    use rustix::process::{Pid, getpid, test_kill_process};

    use super::fallback_filters;

    /// The integration tests meet only this kernel's Landlock, so the filters that stand in for
    /// older ones are tried here, on a thread of their own.
    #[test]
    fn older_kernels_still_guard_signals_and_truncation() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut other = Command::new("sleep").arg("30").spawn().unwrap();
        let attempt = || {
            std::fs::write(&file, "kept").unwrap();
            let flags = OFlags::RDONLY | OFlags::TRUNC;
            let truncate = rustix::fs::open(file.path(), flags, Mode::empty()).map(drop);
            let signal_self = test_kill_process(getpid());
            let signal_other = test_kill_process(Pid::from_child(&other));
            [signal_self, signal_other, truncate]
        };
        let attempt_with_filters = || {
            for mut filter in fallback_filters(false, false).unwrap() {
                filter.install().unwrap();
            }
            attempt()
        };

        let unfiltered = attempt();
        let filtered = std::thread::scope(|scope| scope.spawn(attempt_with_filters).join());
        other.kill().unwrap();
        other.wait().unwrap();

        assert_eq!(unfiltered, [Ok(()), Ok(()), Ok(())]);
        assert_eq!(filtered.unwrap(), [Ok(()), Err(Errno::PERM), Err(Errno::PERM)]);
        assert_eq!(std::fs::read(&file).unwrap(), b"kept");
    }
}
