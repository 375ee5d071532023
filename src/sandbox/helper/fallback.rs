//! Isolation by Landlock and seccomp, where user namespaces are refused.
//!
//! The helper stays outside the walls, and each program raises them just before `exec`. So no
//! program shares a Landlock domain with the helper or with another run.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::io::Errno;
use rustix::process::{self, Resource, Rlimit};
use rustix::thread::CapabilitySet;

use super::filters::{self, Filter};
use super::root::DEVICES;
use super::{identity, last_errno};
use crate::sandbox::layout::Layout;
use crate::sandbox::{During, SandboxError};

/// The newest version whose rights have been considered here. Older kernels enforce what they know.
const NEWEST: ABI = ABI::V6;
const TRUNCATE_SINCE: u32 = 3;
pub const SIGNAL_SCOPE_SINCE: u32 = 6;

/// What all runs of a cell have in common.
pub struct Fallback {
    readable: Vec<PathBuf>,
    filters: Vec<Filter>,
    processes: u32,
}

/// The walls for one run, ready to be raised without allocating.
pub struct Walls {
    ruleset: OwnedFd,
    filters: Vec<Filter>,
    processes: Rlimit,
}

/// The version of Landlock that the kernel offers.
pub fn landlock_version() -> io::Result<u32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no attributes and only returns a number.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    u32::try_from(version).map_err(|_| io::Error::last_os_error())
}

impl Fallback {
    pub fn new() -> Result<Self, SandboxError> {
        let version = landlock_version().during("use Landlock")?;
        // Toolchains and the cache may lie in root's home, which another user cannot enter.
        // Landlock still decides what is opened.
        let passed_on = if identity::can_become_nobody() {
            identity::become_nobody()?;
            CapabilitySet::DAC_OVERRIDE
        } else {
            CapabilitySet::empty()
        };
        identity::limit_privileges(CapabilitySet::empty(), passed_on)?;
        let filters =
            filters::for_fallback(version >= TRUNCATE_SINCE, version >= SIGNAL_SCOPE_SINCE)?;
        Ok(Self { readable: Vec::new(), filters, processes: 0 })
    }

    pub fn furnish(&mut self, layout: &Layout, processes: u32) {
        self.readable = layout.readable_trees();
        // Runtimes read their own entry. Landlock keeps the private parts of all others closed.
        self.readable.push("/proc".into());
        self.processes = processes;
    }

    pub fn walls(&self, scratch: &Path, build: Option<&Path>) -> Result<Walls, SandboxError> {
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
        let ruleset = || {
            (Ruleset::default()
                .handle_access(AccessFs::from_all(NEWEST))?
                .scope(Scope::from_all(NEWEST))?)
            .create()?
            .add_rules(path_beneath_rules(&self.readable, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(build, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
            .add_rules(path_beneath_rules([scratch], AccessFs::from_all(NEWEST) & !devices))
        };
        let ruleset = ruleset().map_err(io::Error::other).and_then(|created| {
            Option::<OwnedFd>::from(created).ok_or_else(|| io::ErrorKind::Unsupported.into())
        });
        // The kernel counts all of a user's threads, here too, so this is only a backstop behind
        // the helper's own count. The machine's total stands in for the user's.
        let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let existing = load.split(['/', ' ']).nth(4).and_then(|total| total.parse::<u64>().ok());
        let hard = process::getrlimit(Resource::Nproc).maximum;
        let wanted = existing.map(|existing| existing + 2 * u64::from(self.processes));
        let limit = wanted.into_iter().chain(hard).min();
        Ok(Walls {
            ruleset: ruleset.during("use Landlock")?,
            filters: self.filters.clone(),
            processes: Rlimit { current: limit, maximum: limit },
        })
    }
}

impl Walls {
    pub fn raise(&mut self) -> Result<(), Errno> {
        process::setrlimit(Resource::Nproc, self.processes)?;
        // SAFETY: the call takes a descriptor and flags, and touches no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) }
            != 0
        {
            return Err(last_errno());
        }
        self.filters.iter_mut().try_for_each(Filter::install)
    }
}
