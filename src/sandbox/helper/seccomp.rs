//! The seccomp filters, which keep programs from making certain system calls.
//!
//! The filters are deny lists, so calls that are newer than Tribunal are allowed. A denied call
//! returns an error and does not kill the program, so a C library can fall back to an older call.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use rustix::io::Errno;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use super::key::helper_key;
use super::namespaces::NAMESPACE_FLAGS;
use super::notification::Listener;
use super::redirect;
use crate::sandbox::{During, Isolation, Result, last_errno};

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
/// The requests of `ptrace` that anybody may make: `TRACEME`, `CONT`, `GETREGS`, `ATTACH`, `DETACH`
/// and `GETREGSET`. They are enough for a sanitizer's leak check, and change nothing in a tracee.
/// The kernel lets a program trace only the processes of its own run.
const OPEN_PTRACE_REQUESTS: [c_int; 6] = [0, 7, 12, 16, 17, 0x4204];

/// Returns the conditions of which at least one holds for every caller but the helper.
fn lacks_helper_key() -> [SeccompCondition; 2] {
    let [first, second] = helper_key();
    [argument(4, Ne, first), argument(5, Ne, second)]
}

/// Installs the filters that bind the helper and all its programs, under either kind of isolation.
/// With namespaces, it returns the listener that gets their calls of `connect`.
pub fn install_cell_filters(isolation: Isolation) -> Result<Option<Listener>> {
    const STEP: &str = "install a seccomp filter";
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
        SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_pidfd_getfd,
        SYS_migrate_pages, SYS_move_pages, SYS_sync, SYS_syncfs,
    ]);
    for lacks_key in lacks_helper_key() {
        let is_closed = OPEN_PTRACE_REQUESTS.map(|request| argument(0, Ne, request));
        absent.add_if(SYS_ptrace, [&is_closed[..], &[lacks_key]].concat());
    }

    // Scheduling is fixed because a program with a lower priority could pass for one that the
    // machine starves.
    let mut forbidden = DenyList::default();
    #[rustfmt::skip]
    forbidden.add(&[
        SYS_unshare, SYS_setns,
        SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr, SYS_ioprio_set,
    ]);
    for flag in NAMESPACE_FLAGS {
        forbidden.add_if(SYS_clone, [masked(0, flag, flag)]);
    }
    // Only local stream sockets can be made, which reach nothing until they are connected.
    forbidden.add_if(SYS_socket, [argument(0, Ne, AF_UNIX)]);
    for bit in [1, 2, 4, 8] {
        forbidden.add_if(SYS_socket, [masked(1, bit, !SOCK_STREAM & bit)]);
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
    absent.then(&forbidden.compile(EPERM)?).install().during(STEP)?;

    let mut connections = DenyList::default();
    for lacks_key in lacks_helper_key() {
        connections.add_if(SYS_connect, [lacks_key]);
    }
    if isolation == Isolation::Namespaces
        && let Ok(listener) = connections.clone().compile_to_hold()?.install_with_listener()
    {
        return Ok(Some(Listener(listener)));
    }
    connections.compile(EPERM)?.install().during(STEP)?;
    Ok(None)
}

/// The two forms of the filter that a program under Landlock installs.
#[derive(Clone)]
pub struct FallbackFilters {
    /// This one also holds calls for the helper (see `redirect.rs`).
    pub holding: Filter,
    /// This one is for a host that has a listener already, since the kernel allows only one.
    pub plain: Filter,
}

/// Returns the filters for the calls that namespaces would confine and Landlock does not. The
/// arguments describe what the kernel's Landlock can do. Each program installs these filters
/// itself, since the helper needs some of the calls.
pub fn fallback_filters(has_truncate: bool, has_signal_scope: bool) -> Result<FallbackFilters> {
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
    let common = ignored.compile(FAKE_SUCCESS)?.then(&forbidden.compile(EPERM)?);

    let mut held = DenyList::default();
    held.add(redirect::HELD_CALLS);
    #[cfg(target_arch = "x86_64")]
    held.add(redirect::OLDER_HELD_CALLS);
    // A socket with an address could be reached from the host.
    let mut binding = DenyList::default();
    binding.add(&[SYS_bind]);
    Ok(FallbackFilters {
        holding: common.clone().then(&held.compile_to_hold()?),
        plain: common.then(&binding.compile(EPERM)?),
    })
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
#[derive(Clone, Default)]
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
        self.compile_with(SeccompAction::Errno(errno as u32))
    }

    /// Compiles a filter that holds each matching call until a listener answers it.
    fn compile_to_hold(self) -> Result<Filter> {
        // The compiler does not know this action, so another stands in for it.
        let mut filter = self.compile_with(SeccompAction::Trap)?;
        for instruction in &mut filter.0 {
            if returns(instruction, SECCOMP_RET_TRAP) {
                instruction.k = SECCOMP_RET_USER_NOTIF;
            }
        }
        Ok(filter)
    }

    fn compile_with(self, on_match: SeccompAction) -> Result<Filter> {
        std::env::consts::ARCH
            .try_into()
            .and_then(|arch| SeccompFilter::new(self.0, SeccompAction::Allow, on_match, arch))
            .and_then(BpfProgram::try_from)
            .map(Filter)
            .map_err(io::Error::other)
            .during("compile a seccomp filter")
    }
}

fn returns(instruction: &sock_filter, action: u32) -> bool {
    u32::from(instruction.code) == BPF_RET | BPF_K && instruction.k == action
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

    /// Returns a filter that leaves to `next` the calls that this one allows. One filter is much
    /// quicker to install than two.
    fn then(mut self, next: &Self) -> Self {
        for (following, instruction) in self.0.iter_mut().rev().enumerate() {
            if returns(instruction, SECCOMP_RET_ALLOW) {
                instruction.code = (BPF_JMP | BPF_JA) as u16;
                instruction.k = following as u32;
            }
        }
        self.0.extend_from_slice(&next.0);
        self
    }

    /// Binds the calling thread by the filter for good. This allocates nothing, so a child can call
    /// it before `exec`.
    pub fn install(&mut self) -> Result<(), Errno> {
        self.install_with_flags(0).map(drop)
    }

    /// Like [`Self::install`], and returns the descriptor through which held calls arrive.
    pub fn install_with_listener(&mut self) -> Result<OwnedFd, Errno> {
        let listener = self.install_with_flags(SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: with this flag the call has opened a descriptor, which nothing else owns.
        Ok(unsafe { OwnedFd::from_raw_fd(listener) })
    }

    fn install_with_flags(&mut self, flags: c_ulong) -> Result<c_int, Errno> {
        let own_pid = rustix::process::getpid().as_raw_pid() as u32;
        for instruction in &mut self.0 {
            if instruction.k == OWN_PID_PLACEHOLDER as u32 {
                instruction.k = own_pid;
            }
        }
        rustix::thread::set_no_new_privs(true)?;
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr().cast() };
        // SAFETY: the instructions have the kernel's layout, and the call only copies them.
        let result = unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) };
        if result < 0 { Err(last_errno()) } else { Ok(result as c_int) }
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
            fallback_filters(false, false).unwrap().plain.install().unwrap();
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
