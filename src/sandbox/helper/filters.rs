//! The system calls that programs are refused.
//!
//! These are deny-lists that answer with an error, so a newer C library that tries a newer call
//! keeps working.

use std::collections::BTreeMap;
use std::io;

use libc::{c_int, c_long};
use rustix::io::Errno;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::namespaces::NEW_NAMESPACES;
use crate::sandbox::{During, SandboxError};

/// Stands for a program's process id in a filter that is compiled before the program exists.
const OWN_PID: u32 = 0x7ead_c0de;
// These numbers are the same on every architecture, and newer than some C libraries.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

/// A compiled filter.
#[derive(Clone)]
pub struct Filter(BpfProgram);

/// A call, and the tests on its arguments that must all hold.
type Rule = (c_long, Vec<(u8, SeccompCmpOp, c_int)>);

fn always(calls: &[c_long]) -> impl Iterator<Item = Rule> {
    calls.iter().map(|&call| (call, Vec::new()))
}

fn masked(argument: u8, mask: c_int, value: c_int) -> (u8, SeccompCmpOp, c_int) {
    (argument, SeccompCmpOp::MaskedEq(mask as u32 as u64), value)
}

/// Installs what holds for the helper and all its programs, under either kind of isolation.
pub fn install_for_cell() -> Result<(), SandboxError> {
    use libc::*;
    // Memory that would not be counted, things that would outlive a run, calls whose arguments a
    // filter cannot see, and parts of the kernel that no solution needs. Callers have fallbacks
    // for calls that seem not to exist.
    #[rustfmt::skip]
    let absent = always(&[
        SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_memfd_create, SYS_memfd_secret,
        SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
        SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
        SYS_add_key, SYS_request_key, SYS_keyctl, SYS_inotify_add_watch, SYS_fanotify_init,
        SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog, SYS_open_by_handle_at,
        SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_pidfd_getfd,
        SYS_migrate_pages, SYS_move_pages, SYS_sync, SYS_syncfs,
    ]);
    // A lower priority would let a program pass for one that the machine starves.
    #[rustfmt::skip]
    let mut forbidden: Vec<_> = always(&[
        SYS_socket, SYS_connect, SYS_bind, SYS_unshare, SYS_setns,
        SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr, SYS_ioprio_set,
    ]).collect();
    forbidden.extend(NEW_NAMESPACES.map(|flag| (SYS_clone, vec![masked(0, flag, flag)])));
    // A datagram socket can send to any address without connecting.
    forbidden
        .extend([SOCK_DGRAM, SOCK_RAW].map(|kind| (SYS_socketpair, vec![masked(1, 0xf, kind)])));
    forbidden.push((SYS_socketpair, vec![(0, SeccompCmpOp::Ne, AF_UNIX)]));
    forbidden.push((SYS_prlimit64, vec![(0, SeccompCmpOp::Ne, 0)]));

    let mut absent = Filter::new(absent, ENOSYS)?;
    absent.refuse_x32();
    [absent, Filter::new(forbidden, EPERM)?]
        .iter_mut()
        .try_for_each(Filter::install)
        .during("install a seccomp filter")
}

/// What Landlock does not guard, and a root of the cell's own would. Each program installs these
/// itself, since the helper needs some of the calls.
pub fn for_fallback(
    has_truncate: bool,
    has_signal_scope: bool,
) -> Result<Vec<Filter>, SandboxError> {
    use libc::*;
    // Linkers and build tools make these calls on their own files and would stop at an error, so
    // the calls succeed and do nothing. Keeping the process group lets one signal end the run.
    #[rustfmt::skip]
    let ignored = always(&[
        SYS_setpgid, SYS_setsid, SYS_fchmod, SYS_fchmodat, SYS_FCHMODAT2, SYS_fchown, SYS_fchownat,
        SYS_utimensat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_SETXATTRAT, SYS_removexattr,
        SYS_lremovexattr, SYS_fremovexattr, SYS_REMOVEXATTRAT, SYS_FILE_SETATTR,
    ]);
    #[cfg(target_arch = "x86_64")]
    let ignored = ignored.chain(always(&[
        SYS_chmod,
        SYS_chown,
        SYS_lchown,
        SYS_utime,
        SYS_utimes,
        SYS_futimesat,
    ]));
    let ignored =
        ignored.chain([(SYS_ioctl, vec![(1, SeccompCmpOp::Eq, FS_IOC_SETFLAGS as c_int)])]);

    // The files in a folder that its owner cannot list would not be counted as memory.
    let readable = S_IRUSR as c_int;
    let ignored = ignored.chain([(SYS_umask, vec![masked(0, readable, readable)])]);
    let mut forbidden = vec![(SYS_mkdirat, vec![masked(2, readable, 0)])];
    #[cfg(target_arch = "x86_64")]
    forbidden.push((SYS_mkdir, vec![masked(1, readable, 0)]));
    forbidden.push((SYS_sched_setaffinity, vec![(0, SeccompCmpOp::Ne, 0)]));
    if !has_truncate {
        let without_writing = |flags| {
            [O_RDONLY, O_ACCMODE]
                .map(|mode| vec![masked(flags, O_ACCMODE | O_TRUNC, mode | O_TRUNC)])
        };
        forbidden.push((SYS_truncate, Vec::new()));
        forbidden.extend(without_writing(2).map(|tests| (SYS_openat, tests)));
        #[cfg(target_arch = "x86_64")]
        forbidden.extend(without_writing(1).map(|tests| (SYS_open, tests)));
    }
    if !has_signal_scope {
        let other = || (0, SeccompCmpOp::Ne, OWN_PID as c_int);
        forbidden.push((SYS_kill, vec![other(), (0, SeccompCmpOp::Ne, 0)]));
        forbidden.extend(
            [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]
                .map(|call| (call, vec![other()])),
        );
        forbidden.push((SYS_pidfd_send_signal, Vec::new()));
        let owners = [
            (SYS_fcntl, F_SETOWN),
            (SYS_fcntl, F_SETOWN_EX),
            (SYS_ioctl, FIOSETOWN),
            (SYS_ioctl, SIOCSPGRP),
        ];
        forbidden
            .extend(owners.map(|(call, command)| (call, vec![(1, SeccompCmpOp::Eq, command)])));
    }
    Ok(vec![Filter::new(ignored, 0)?, Filter::new(forbidden, EPERM)?])
}

impl Filter {
    /// Answers matching calls with `errno`, which may be zero, instead of making them.
    fn new(rules: impl IntoIterator<Item = Rule>, errno: c_int) -> Result<Self, SandboxError> {
        let compile = || {
            let mut calls: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (call, tests) in rules {
                let test = |(argument, op, value): (u8, _, c_int)| {
                    SeccompCondition::new(
                        argument,
                        SeccompCmpArgLen::Dword,
                        op,
                        value as u32 as u64,
                    )
                };
                let tests = tests.into_iter().map(test).collect::<Result<Vec<_>, _>>()?;
                calls
                    .entry(call)
                    .or_default()
                    .extend((!tests.is_empty()).then(|| SeccompRule::new(tests)).transpose()?);
            }
            let answer = SeccompAction::Errno(errno as u32);
            SeccompFilter::new(
                calls,
                SeccompAction::Allow,
                answer,
                std::env::consts::ARCH.try_into()?,
            )?
            .try_into()
        };
        compile()
            .map(Self)
            .map_err(io::Error::other::<seccompiler::BackendError>)
            .during("compile a seccomp filter")
    }

    /// On x86-64 every call has a second number, with bit 30 set, that passes for the same
    /// architecture and would slip past a deny-list.
    fn refuse_x32(&mut self) {
        let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
        let guard = [
            step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
            step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 1 << 30),
            step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        ];
        self.0.splice(..0, guard);
    }

    /// Confines the calling thread. It allocates nothing, so a program can do it before `exec`.
    pub fn install(&mut self) -> Result<(), Errno> {
        let own_pid = rustix::process::getpid().as_raw_pid() as u32;
        self.0.iter_mut().filter(|step| step.k == OWN_PID).for_each(|step| step.k = own_pid);
        seccompiler::apply_filter(&self.0).map_err(|_| super::last_errno())
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use rustix::fs::{Mode, OFlags};
    use rustix::process::{Pid, getpid, test_kill_process};

    use super::*;

    /// The integration tests meet only this kernel's Landlock, so the filters that stand in for
    /// older ones are tried here, on a thread of their own.
    #[test]
    fn older_kernels_still_guard_signals_and_truncation() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut other = Command::new("sleep").arg("30").spawn().unwrap();
        let attempt = || {
            std::fs::write(&file, "kept").unwrap();
            let opened =
                rustix::fs::open(file.path(), OFlags::RDONLY | OFlags::TRUNC, Mode::empty());
            (
                test_kill_process(getpid()),
                test_kill_process(Pid::from_child(&other)),
                opened.map(drop),
            )
        };
        let free = attempt();
        let confine =
            || for_fallback(false, false).unwrap().iter_mut().try_for_each(Filter::install);
        let confined = std::thread::scope(|scope| {
            scope.spawn(|| confine().map(|()| attempt())).join().unwrap()
        });
        other.kill().and_then(|()| other.wait()).unwrap();

        assert_eq!(free, (Ok(()), Ok(()), Ok(())));
        assert_eq!(confined, Ok((Ok(()), Err(Errno::PERM), Err(Errno::PERM))));
        assert_eq!(std::fs::read(&file).unwrap(), b"kept");
    }
}
