//! Starts a program without copying the helper's address space, as `vfork` does.
//!
//! The child shares the helper's memory until it calls `execve`, and the helper is suspended
//! meanwhile. So the child must not allocate, take a lock or panic. It only makes system calls on a
//! [`ChildPlan`] that was prepared beforehand, and reports a failure by writing to that plan.

use std::convert::Infallible;
use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int, c_void};
use std::os::unix::prelude::{FromRawFd, OsStrExt, OwnedFd};
use std::path::Path;
use std::time::Instant;
use std::{io, ptr};

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::build_mount::BUILD_MOUNT_POINT;
use super::fallback::Restrictions;
use super::inherited_state::StackLimit;
use super::peak_rss::PeakRss;
use super::stack_watch::{self, StackWatch};
use super::users::USER_NAME;
use crate::sandbox::executable::has_sanitizer;
use crate::sandbox::{During, Launch, Result, last_errno};

const CHILD_STACK_SIZE: usize = 128 << 10;

/// The first process of a run that has been started.
pub struct Program {
    pub pid: Pid,
    /// This becomes readable once all the threads of the process have ended.
    pub pidfd: OwnedFd,
    pub started_at: Instant,
    /// This is `None` if the program has all the stack that it should have.
    pub stack_watch: Option<StackWatch>,
}

/// Starts the programs of one cell.
pub struct Spawner {
    peak_rss: PeakRss,
    stack_limit: StackLimit,
    /// The last build that was run, and whether it has a sanitizer.
    last_build: Option<(OsString, bool)>,
    /// The spare capacity is the child's stack. `u128` gives it the alignment that a stack needs.
    stack: Vec<u128>,
}

/// All that the child needs between `clone` and `execve`.
struct ChildPlan<'a> {
    argv: &'a [*const c_char],
    envp: &'a [*const c_char],
    working_folder: &'a CStr,
    stdio: &'a [OwnedFd; 3],
    diverts_stdout: bool,
    restrictions: Option<Restrictions<'a>>,
    has_sanitizer: bool,
    /// Whether the helper is to trace the program. The child clears this if it cannot be traced.
    is_traced: bool,
    /// The child names each step here before it takes it, worded to precede the program's name.
    step: &'static str,
    /// The child sets this if that step fails.
    error: Option<Errno>,
}

impl Spawner {
    pub fn new(peak_rss: PeakRss, stack_limit: StackLimit) -> Self {
        peak_rss.reset();
        let stack = Vec::with_capacity(CHILD_STACK_SIZE / size_of::<u128>());
        Self { peak_rss, stack_limit, last_build: None, stack }
    }

    /// Whether the build that is to be run has a sanitizer. The executable need not be the first
    /// word of the command, since another program may start it.
    fn has_sanitizer(&mut self, launch: &Launch) -> bool {
        let Some(build) = &launch.build else { return false };
        if let Some((last_build, has_one)) = &self.last_build
            && last_build == build
        {
            return *has_one;
        }
        let mut paths = launch.command.iter().map(Path::new);
        let has_one = paths.any(|path| {
            (path.starts_with(build) || path.starts_with(BUILD_MOUNT_POINT)) && has_sanitizer(path)
        });
        self.last_build = Some((build.clone(), has_one));
        has_one
    }

    /// Starts a program, and returns once it has been executed.
    pub fn spawn(
        &mut self,
        launch: &Launch,
        stdio: &[OwnedFd; 3],
        scratch: &Path,
        restrictions: Option<Restrictions<'_>>,
    ) -> Result<Program> {
        let name = launch.command.first().map_or(OsStr::new(""), OsString::as_os_str).display();
        let start_step = format_args!("start {name}");
        let arguments = c_strings(&launch.command).during(start_step)?;
        let variables = c_strings(&environment(launch, scratch)).during(start_step)?;
        let working_folder = launch.working_folder.as_deref().unwrap_or(scratch.as_os_str());
        let has_sanitizer = self.has_sanitizer(launch);
        let mut plan = ChildPlan {
            argv: &null_terminated(&arguments),
            envp: &null_terminated(&variables),
            working_folder: &CString::new(working_folder.as_bytes()).during(start_step)?,
            stdio,
            diverts_stdout: launch.diverts_stdout,
            restrictions,
            has_sanitizer,
            is_traced: self.stack_limit.cap.is_some() && !has_sanitizer,
            step: "",
            error: None,
        };

        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let stack_top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let mut pidfd: c_int = -1;
        // Unoptimised code is so spread out that each run maps many megabytes of it again.
        if cfg!(debug_assertions) {
            self.peak_rss.reset();
        }
        let started_at = Instant::now();
        // SAFETY: the stack and the plan outlive the child's use of them, since CLONE_VFORK holds
        // this thread until the child has executed or exited. The only signal handler sets a flag.
        let pid = unsafe {
            libc::clone(child_main, stack_top.cast(), flags, (&raw mut plan).cast(), &raw mut pidfd)
        };
        let Some(pid) = Pid::from_raw(pid.max(0)) else {
            return Err(last_errno()).during(start_step);
        };
        // SAFETY: the kernel has just opened this descriptor, and nothing else owns it.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };

        if let Some(error) = plan.error {
            let _ = process::waitpid(Some(pid), WaitOptions::empty());
            return Err(error).during(format_args!("{} {name}", plan.step));
        }
        if plan.is_traced {
            stack_watch::wait_for_first_stop(pid);
        }
        let StackLimit { size, cap } = self.stack_limit;
        let stack_watch = cap.map(|cap| StackWatch::new(cap.0, size.0, has_sanitizer));
        Ok(Program { pid, pidfd, started_at, stack_watch })
    }
}

/// The child's entry point. It returns, with the child's exit code, only after a failure.
extern "C" fn child_main(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `ChildPlan`, and does not run while the child does.
    let plan: &mut ChildPlan<'_> = unsafe { &mut *plan.cast() };
    let Err(error) = execute(plan);
    plan.error = Some(error);
    127
}

fn execute(plan: &mut ChildPlan<'_>) -> Result<Infallible, Errno> {
    plan.step = "make a process group for";
    process::setpgid(None, None)?;

    plan.step = "connect the streams of";
    let [stdin, stdout, stderr] = plan.stdio;
    dup2_stdin(stdin)?;
    dup2_stdout(stdout)?;
    dup2_stderr(stderr)?;

    plan.step = "enter the working folder of";
    process::chdir(plan.working_folder)?;

    // The program is killed if the helper dies.
    plan.step = "tether";
    process::set_parent_process_death_signal(Some(Signal::KILL))?;

    plan.step = "confine";
    if let Some(restrictions) = &mut plan.restrictions {
        restrictions.apply()?;
    }

    // This comes last because it overwrites descriptor 3, which may be one of the helper's.
    plan.step = "connect the streams of";
    // SAFETY: this process has its own table of descriptors, and needs none of the helper's now.
    if plan.diverts_stdout && unsafe { libc::dup2(1, 3) < 0 || libc::dup2(2, 1) < 0 } {
        return Err(last_errno());
    }

    // Older sanitizers crash at random where `vm.mmap_rnd_bits` is above 28.
    // A host that refuses this call still runs them most of the time.
    if plan.has_sanitizer {
        // SAFETY: the call only sets a flag of this process.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
    }
    plan.is_traced = plan.is_traced && stack_watch::trace_me();

    plan.step = "execute";
    // SAFETY: both arrays end in a null pointer, and their strings outlive the call.
    unsafe { libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.envp.as_ptr()) };
    Err(last_errno())
}

/// Returns the program's variables as `NAME=value`. `TMPDIR` always names the scratch folder. `HOME`
/// and the user's name are added unless the launch sets them.
fn environment(launch: &Launch, scratch: &Path) -> Vec<OsString> {
    let mut variables = launch.env.clone();
    variables.retain(|(name, _)| name != "TMPDIR");
    variables.push(("TMPDIR".into(), scratch.into()));
    let user = OsStr::new(USER_NAME);
    for (name, value) in [("HOME", scratch.as_os_str()), ("USER", user), ("LOGNAME", user)] {
        if !variables.iter().any(|(existing, _)| existing == name) {
            variables.push((name.into(), value.into()));
        }
    }
    variables.into_iter().map(|(name, value)| [name, value].join(OsStr::new("="))).collect()
}

fn c_strings(strings: &[OsString]) -> io::Result<Vec<CString>> {
    strings.iter().map(|string| Ok(CString::new(string.as_bytes())?)).collect()
}

/// Returns the array of pointers that `execve` takes.
fn null_terminated(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
