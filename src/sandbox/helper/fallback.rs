//! Isolation by Landlock and seccomp, for hosts that refuse user namespaces.
//!
//! The helper itself stays outside Landlock. It prepares [`Restrictions`] for each run, and the
//! program applies them to itself just before `exec`. So no program shares a Landlock domain with
//! the helper or with another run.

use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};
use rustix::io::Errno;
use rustix::process::{self, Resource, Rlimit};
use rustix::thread::CapabilitySet;

use super::notification::Listener;
use super::privileges;
use super::rootfs::DEVICES;
use super::seccomp::{FallbackFilters, fallback_filters};
use crate::sandbox::channel::Channel;
use crate::sandbox::layout::{Layer, readable_trees};
use crate::sandbox::{During, Result, last_errno};

/// The newest version of Landlock whose rights have been considered here. An older kernel enforces
/// the rights that it knows.
const NEWEST_ABI: ABI = ABI::V6;
/// The first version of Landlock that controls the truncation of files.
const TRUNCATE_SINCE: u32 = 3;
/// The first version of Landlock that keeps signals inside a domain.
const SIGNAL_SCOPE_SINCE: u32 = 6;
const STEP: &str = "use Landlock";

/// What all runs of a cell with Landlock have in common.
pub struct Fallback {
    pub readable: Vec<PathBuf>,
    filters: FallbackFilters,
    /// Each program sends the listener of its filter from the first of these to the second.
    program_end: Channel,
    helper_end: Channel,
}

/// The restrictions of one run, prepared so that applying them allocates nothing.
pub struct Restrictions<'a> {
    ruleset: OwnedFd,
    filters: FallbackFilters,
    to_helper: &'a mut Channel,
    process_limit: Rlimit,
}

/// Whether the kernel has Landlock, but in a version that cannot confine signals.
pub fn lacks_signal_scope() -> bool {
    landlock_version().is_ok_and(|version| version < SIGNAL_SCOPE_SINCE)
}

fn landlock_version() -> Result<u32, Errno> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no attributes and only returns a number.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    u32::try_from(version).map_err(|_| last_errno())
}

impl Fallback {
    /// Checks that the kernel has Landlock, and drops the helper's privileges.
    pub fn new() -> Result<Self> {
        let version = landlock_version().during(STEP)?;
        let mut for_programs = CapabilitySet::empty();
        if privileges::can_become_nobody() {
            privileges::become_nobody()?;
            // Toolchains and the cache may lie in root's home, which another user cannot enter.
            // Landlock still decides what can be opened.
            for_programs = CapabilitySet::DAC_OVERRIDE;
        }
        let for_helper = CapabilitySet::empty();
        privileges::drop_capabilities(for_helper, for_programs)?;

        let filters = fallback_filters(version >= TRUNCATE_SINCE, version >= SIGNAL_SCOPE_SINCE)?;
        let (helper_end, socket) = Channel::pair().during(STEP)?;
        Ok(Self { readable: Vec::new(), filters, program_end: Channel::new(socket), helper_end })
    }

    /// Lets every run read the files that the layout (see `sandbox/layout.rs`) shows.
    pub fn allow_reading(&mut self, layout: Vec<Layer>) {
        self.readable = readable_trees(layout);
        // Runtimes read /proc/self. Landlock keeps the private parts of other processes' entries
        // closed.
        self.readable.push("/proc".into());
    }

    /// Prepares the restrictions of a run that may also read `build` and write to `scratch`.
    pub fn restrictions(
        &mut self,
        scratch: &Path,
        build: Option<&Path>,
        max_processes: u32,
    ) -> Result<Restrictions<'_>> {
        let ruleset = self.ruleset(scratch, build).map_err(io::Error::other).during(STEP)?;
        Ok(Restrictions {
            ruleset: ruleset.ok_or(io::ErrorKind::Unsupported).during(STEP)?,
            filters: self.filters.clone(),
            to_helper: &mut self.program_end,
            process_limit: process_limit(max_processes),
        })
    }

    /// Returns the listener of the program that has just applied its restrictions, if it has one.
    pub fn take_listener(&mut self) -> Result<Option<Listener>> {
        let (_, mut fds) = self.helper_end.receive::<bool>().during(STEP)?;
        Ok(fds.pop().map(Listener))
    }

    /// Creates the Landlock ruleset of one run. It is `None` if the kernel has no Landlock.
    fn ruleset(
        &self,
        scratch: &Path,
        build: Option<&Path>,
    ) -> Result<Option<OwnedFd>, RulesetError> {
        let all = AccessFs::from_all(NEWEST_ABI);
        let read = AccessFs::from_read(NEWEST_ABI);
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
        let ruleset = Ruleset::default()
            .handle_access(all)?
            .scope(Scope::from_all(NEWEST_ABI))?
            .create()?
            .add_rules(path_beneath_rules(&self.readable, read))?
            .add_rules(path_beneath_rules(build, read))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
            .add_rules(path_beneath_rules([scratch], all & !devices))?;
        Ok(ruleset.into())
    }
}

/// Returns an `RLIMIT_NPROC` that leaves a run room for twice its processes. The kernel counts all
/// the threads of a user against it, so it is only a backstop behind the monitor's own count.
fn process_limit(max_processes: u32) -> Rlimit {
    // The machine's number of threads stands in for the user's. It follows the slash in a line such
    // as `0.20 0.18 0.12 1/80 11206`.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let existing = load.split(['/', ' ']).nth(4).and_then(|total| total.parse::<u64>().ok());
    let wanted = existing.map(|existing| existing + 2 * u64::from(max_processes));

    let hard_limit = process::getrlimit(Resource::Nproc).maximum;
    let limit = wanted.into_iter().chain(hard_limit).min();
    Rlimit { current: limit, maximum: limit }
}

impl Restrictions<'_> {
    /// Restricts the calling process for good. A child calls this before `exec`, so it must neither
    /// allocate nor take a lock.
    pub fn apply(&mut self) -> Result<(), Errno> {
        process::setrlimit(Resource::Nproc, self.process_limit)?;
        let ruleset = self.ruleset.as_raw_fd();
        // SAFETY: the call takes a descriptor and flags, and touches no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) } != 0 {
            return Err(last_errno());
        }
        let sent = match self.filters.holding.install_with_listener() {
            Ok(listener) => self.to_helper.send(&true, &[listener.as_fd()]),
            Err(_) => {
                self.filters.plain.install()?;
                self.to_helper.send(&false, &[])
            }
        };
        sent.map_err(|error| Errno::from_io_error(&error).unwrap_or(Errno::INVAL))
    }
}
