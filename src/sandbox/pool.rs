//! The pool of cells.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use rustix::process::{Resource, getrlimit};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu};

use super::cell::BareCell;
use super::probe;
use super::{Cell, CellSetup, Isolation, Mount, NoIsolation, SandboxError};
use crate::locking::lock;
use crate::units::ByteSize;

/// Lends cells, and keeps those that come back for later runs with the same setup.
#[derive(Debug)]
pub struct Sandbox {
    isolation: Isolation,
    /// Why namespaces are not used, where the fallback is.
    refusal: Option<SandboxError>,
    capacity: usize,
    store: Option<PathBuf>,
    pool: Mutex<Pool>,
    /// Paths that stay out of sight even where they lie in a folder that is shown.
    hidden: RwLock<BTreeSet<PathBuf>>,
    /// Shared by all runs, and held alone by one that must have the machine to itself.
    turn: RwLock<()>,
}

#[derive(Debug, Default)]
struct Pool {
    /// The least recently used comes first.
    idle: VecDeque<Cell>,
    /// The cell that proved the isolation, until it is needed.
    spare: Option<BareCell>,
    /// Helpers that have been dismissed and not yet reaped.
    leaving: Vec<Child>,
    /// The cores that pairs of programs are held to.
    claimed: BTreeSet<usize>,
    /// Counts changes to what is hidden. A cell from before one is not kept.
    generation: u64,
}

impl Sandbox {
    /// A sandbox for `jobs` concurrent users, with the strongest isolation that the host allows.
    pub fn confined(jobs: usize) -> Result<Self, NoIsolation> {
        let (isolation, spare, refusal) = probe::choose()?;
        let mut sandbox = Self::unconfined(jobs);
        (sandbox.isolation, sandbox.refusal) = (isolation, refusal);
        sandbox.pool().spare = Some(spare);
        sandbox.hide(std::env::home_dir().into_iter().chain([std::env::temp_dir()]));
        Ok(sandbox)
    }

    /// Limits and measurements, but no walls.
    pub fn unconfined(jobs: usize) -> Self {
        Self {
            isolation: Isolation::None,
            refusal: None,
            store: None,
            capacity: 4 * jobs + 4,
            pool: Mutex::default(),
            hidden: RwLock::default(),
            turn: RwLock::default(),
        }
    }

    /// In what ways this sandbox is weaker than the best, and how to get that.
    pub fn caveats(&self) -> Vec<String> {
        match (&self.refusal, self.isolation) {
            (Some(refusal), _) => probe::fallback_caveats(refusal),
            (None, Isolation::None) => vec!["programs can do whatever you can".to_owned()],
            (None, _) => Vec::new(),
        }
    }

    /// Keeps files and folders from all programs started after this, wherever they lie.
    pub fn hide(&self, paths: impl IntoIterator<Item: AsRef<Path>>) {
        let mut hidden = self.hidden.write().unwrap_or_else(PoisonError::into_inner);
        let known = hidden.len();
        hidden.extend(paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()));
        if hidden.len() > known {
            let Pool { idle, leaving, generation, .. } = &mut *self.pool();
            reap(leaving);
            leaving.extend(idle.drain(..).map(Cell::dismiss));
            *generation += 1;
        }
    }

    /// Calls `work`, which runs programs. If it `is_exclusive`, this waits for all other programs
    /// to end, and lets none start meanwhile. Calls must not be nested.
    pub fn in_turn<T>(&self, is_exclusive: bool, work: impl FnOnce() -> T) -> T {
        if is_exclusive {
            let _turn = self.turn.write();
            work()
        } else {
            let _turn = self.turn.read();
            work()
        }
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Shows `host` to programs: as `/name` where they have a root of their own, else in place.
    pub fn mount(&self, host: &Path, name: &str) -> Mount {
        match self.isolation {
            Isolation::Namespaces => {
                Mount { host: host.to_owned(), inside: Path::new("/").join(name) }
            }
            Isolation::Landlock | Isolation::None => Mount::in_place(host.to_owned()),
        }
    }

    /// Names the folder that holds every build. It is hidden, but for one build at a time.
    pub fn set_builds_folder(&mut self, store: &Path) {
        self.hide([store]);
        self.store = Some(store.to_owned());
    }

    /// Where programs find a folder of the store that is their [`Launch::build`](super::Launch).
    pub fn mount_build(&self, folder: &Path) -> Mount {
        self.mount(folder, super::helper::PROGRAM)
    }

    pub(super) fn lease(&self, setup: &CellSetup) -> Result<Lease<'_>, SandboxError> {
        let (reused, generation) = {
            let mut pool = self.pool();
            let position = pool.idle.iter().rposition(|cell| cell.setup() == setup);
            (position.and_then(|position| pool.idle.remove(position)), pool.generation)
        };
        let cell = match reused {
            Some(cell) if cell.is_spoilt() => {
                self.pool().leaving.push(cell.dismiss());
                return self.lease(setup);
            }
            Some(cell) => cell,
            // The spare may have died, and a helper that is just starting dies of any signal.
            None => self.new_cell(setup).or_else(|_| self.new_cell(setup))?,
        };
        Ok(Lease { sandbox: self, cell: Some(cell), generation })
    }

    fn new_cell(&self, setup: &CellSetup) -> Result<Cell, SandboxError> {
        let spare = self.pool().spare.take();
        let bare = spare.map_or_else(|| BareCell::spawn(self.isolation), Ok)?;
        let hidden = self.hidden.read().unwrap_or_else(PoisonError::into_inner);
        bare.furnish(setup, &hidden, self.store.as_ref())
    }

    /// The calling thread's core if no other claim is on it, else any free one.
    pub fn claim_core(&self) -> CoreClaim<'_> {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        let mut pool = self.pool();
        let mut cores = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU);
        let core = cores.find(|&core| {
            core < CpuSet::MAX_CPU && allowed.is_set(core) && pool.claimed.insert(core)
        });
        CoreClaim { sandbox: self, core }
    }

    fn take_back(&self, cell: Cell, generation: u64) {
        let mut pool = self.pool();
        let surplus = if cell.is_reusable() && generation == pool.generation {
            pool.idle.push_back(cell);
            if pool.idle.len() > self.capacity { pool.idle.pop_front() } else { None }
        } else {
            Some(cell)
        };
        if let Some(cell) = surplus {
            reap(&mut pool.leaving);
            pool.leaving.push(cell.dismiss());
        }
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        lock(&self.pool)
    }
}

fn reap(leaving: &mut Vec<Child>) {
    leaving.retain_mut(|helper| matches!(helper.try_wait(), Ok(None)));
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let Pool { idle, spare, mut leaving, .. } = std::mem::take(&mut *self.pool());
        leaving.extend(idle.into_iter().map(Cell::dismiss).chain(spare.map(BareCell::dismiss)));
        // With namespaces, only the kernel has anything left to clean up, and that takes a while.
        if self.isolation != Isolation::Namespaces {
            leaving.iter_mut().for_each(|helper| drop(helper.wait()));
        }
    }
}

/// A core that is reserved until this is dropped.
#[derive(Debug)]
pub struct CoreClaim<'a> {
    sandbox: &'a Sandbox,
    core: Option<usize>,
}

impl CoreClaim<'_> {
    pub fn number(&self) -> Option<usize> {
        self.core
    }
}

impl Drop for CoreClaim<'_> {
    fn drop(&mut self) {
        self.sandbox.pool().claimed.retain(|&core| Some(core) != self.core);
    }
}

/// A cell on loan. Dropping it in mid-run ends the run.
#[derive(Debug)]
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    cell: Option<Cell>,
    generation: u64,
}

impl Deref for Lease<'_> {
    type Target = Cell;

    fn deref(&self) -> &Cell {
        self.cell.as_ref().expect("a lease holds its cell until it is dropped")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Cell {
        self.cell.as_mut().expect("a lease holds its cell until it is dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(cell) = self.cell.take() {
            self.sandbox.take_back(cell, self.generation);
        }
    }
}

/// The stack that programs get under a memory limit, and whether the user's hard limit cut it.
pub fn stack_limit(memory: ByteSize) -> (ByteSize, bool) {
    // Without a bound the kernel lays out the address space differently, and glibc gives threads
    // small stacks.
    let wanted = memory.clamp(ByteSize::mib(1), ByteSize::mib(1024));
    let hard = ByteSize(getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX));
    (wanted.min(hard), hard < wanted)
}

/// Whether the user has a hard limit on CPU time or address space, which programs would inherit.
pub fn has_inherited_limits() -> bool {
    super::helper::UNWANTED_LIMITS.into_iter().any(|resource| getrlimit(resource).maximum.is_some())
}
