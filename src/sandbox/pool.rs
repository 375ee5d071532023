//! [`Sandbox`] chooses the isolation, keeps the list of hidden paths, and lends out cells.
//! A cell is an isolated process that starts programs (see `cell.rs`). A cell that comes back is
//! kept for a later run with the same setup. No program that starts after [`Sandbox::hide`] runs in
//! a cell that was configured before it.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Mutex, PoisonError, RwLock};
use std::{env, iter, mem};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu};

use super::cell::{Cell, missing_mount};
use super::isolation::fallback_caveats;
use super::protocol::CellConfig;
use super::{CellSetup, Isolation, Mount, NoIsolation, Result, SandboxError, helper, layout};
use crate::locking::lock;

/// A pool of cells that all have the same kind of isolation.
#[derive(Debug)]
pub struct Sandbox {
    isolation: Isolation,
    /// Why namespaces were refused, if Landlock is used in their place.
    namespace_error: Option<SandboxError>,
    max_idle_cells: usize,
    builds_folder: Option<OsString>,
    pool: Mutex<Pool>,
    /// Paths that programs cannot read, even where they lie in a folder that is shown.
    hidden: RwLock<BTreeSet<PathBuf>>,
    /// Every run holds this lock for reading, except that an exclusive run holds it for writing.
    exclusivity: RwLock<()>,
}

#[derive(Debug, Default)]
struct Pool {
    /// The cells that are not on loan. The least recently used comes first.
    idle: VecDeque<Cell>,
    /// The cell that proved that the isolation works. It is not configured until a run needs it.
    spare: Option<Cell>,
    /// The helpers of closed cells, which have not been reaped yet.
    exiting: Vec<Child>,
    /// The cores that interactive runs are pinned to.
    claimed_cores: BTreeSet<usize>,
    /// How often the hidden paths have changed. A cell that was lent before a change is not kept.
    hidden_version: u64,
}

impl Pool {
    fn reap_exited_helpers(&mut self) {
        self.exiting.retain_mut(|helper| matches!(helper.try_wait(), Ok(None)));
    }

    fn close_idle_cells(&mut self) {
        self.exiting.extend(self.idle.drain(..).map(Cell::close));
    }
}

impl Sandbox {
    /// Makes a sandbox for `jobs` runs at a time, with the strongest isolation that the host allows.
    ///
    /// Each kind is tried on a real cell. Asking for a user namespace alone would prove nothing:
    /// Ubuntu 24.04 grants one and then refuses every mount in it.
    pub fn isolated(jobs: usize) -> Result<Self, NoIsolation> {
        Self::with_first_cell(jobs, Cell::spawn(Isolation::Namespaces))
    }

    /// Works like [`Self::isolated`], and does `other_work` in the milliseconds that a cell takes to
    /// start.
    pub fn isolated_while<T>(
        jobs: usize,
        other_work: impl FnOnce() -> T,
    ) -> (Result<Self, NoIsolation>, T) {
        let first_cell = Cell::spawn(Isolation::Namespaces);
        let output = other_work();
        (Self::with_first_cell(jobs, first_cell), output)
    }

    /// Uses namespaces if `first_cell` gets them, and otherwise tries Landlock.
    fn with_first_cell(jobs: usize, first_cell: Result<Cell>) -> Result<Self, NoIsolation> {
        let mut sandbox = Self::without_isolation(jobs);
        if let Err(namespaces) = sandbox.try_isolation(Isolation::Namespaces, first_cell) {
            let second_cell = Cell::spawn(Isolation::Landlock);
            if let Err(landlock) = sandbox.try_isolation(Isolation::Landlock, second_cell) {
                let refused = NoIsolation::Refused { namespaces, landlock };
                return Err(missing_mount().map_or(refused, NoIsolation::MissingMount));
            }
            sandbox.namespace_error = Some(namespaces);
        }
        sandbox.hide(env::home_dir().into_iter().chain([env::temp_dir()]));
        Ok(sandbox)
    }

    /// Switches to `isolation` if `cell` starts with it, and keeps that cell as the spare.
    fn try_isolation(&mut self, isolation: Isolation, cell: Result<Cell>) -> Result<()> {
        let cell = cell?.wait_until_isolated()?;
        lock(&self.pool).spare = Some(cell);
        self.isolation = isolation;
        Ok(())
    }

    /// Makes a sandbox that limits and measures programs, but does not isolate them.
    pub fn without_isolation(jobs: usize) -> Self {
        Self {
            isolation: Isolation::None,
            namespace_error: None,
            max_idle_cells: 4 * jobs + 4,
            builds_folder: None,
            pool: Mutex::default(),
            hidden: RwLock::default(),
            exclusivity: RwLock::default(),
        }
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Lists for the user in what ways this sandbox is weaker than the best, and how to get the
    /// best.
    pub fn caveats(&self) -> Vec<String> {
        if let Some(error) = &self.namespace_error {
            fallback_caveats(error, helper::lacks_signal_scope())
        } else if self.isolation == Isolation::None {
            vec!["programs can do whatever you can".to_owned()]
        } else {
            Vec::new()
        }
    }

    /// Hides files and folders, wherever they lie, from all programs that start after this call.
    pub fn hide(&self, paths: impl IntoIterator<Item: AsRef<Path>>) {
        let mut hidden = self.hidden.write().unwrap_or_else(PoisonError::into_inner);
        let count_before = hidden.len();
        hidden.extend(paths.into_iter().flat_map(|path| path.as_ref().canonicalize()));
        if hidden.len() > count_before {
            let mut pool = lock(&self.pool);
            pool.reap_exited_helpers();
            pool.close_idle_cells();
            pool.hidden_version += 1;
        }
    }

    /// Calls `work`, which runs programs. If it `is_exclusive`, this waits for all other programs
    /// to end, and lets none start meanwhile. Calls must not be nested.
    pub fn with_exclusivity<T>(&self, is_exclusive: bool, work: impl FnOnce() -> T) -> T {
        if is_exclusive {
            let _guard = self.exclusivity.write();
            work()
        } else {
            let _guard = self.exclusivity.read();
            work()
        }
    }

    /// Returns a mount that shows `host` to programs. It is at `/name` if they have a root folder
    /// of their own, and otherwise at its own path.
    pub fn mount(&self, host: &Path, name: &str) -> Mount {
        let mut mount = Mount::in_place(host.to_owned());
        if self.isolation == Isolation::Namespaces {
            mount.inside = Path::new("/").join(name);
        }
        mount
    }

    /// Names the folder that holds every build. A run sees none of it but its own build.
    pub fn set_builds_folder(&mut self, folder: &Path) {
        self.hide([folder]);
        self.builds_folder = Some(folder.into());
    }

    /// Returns where a program finds `folder` when that is its [`Launch::build`](super::Launch).
    pub fn mount_build(&self, folder: &Path) -> Mount {
        self.mount(folder, helper::BUILD_MOUNT_POINT)
    }

    /// Lends a cell with this setup: the idle one that was used last, or else a new one.
    pub(super) fn lease(&self, setup: &CellSetup) -> Result<Lease<'_>> {
        let mut pool = lock(&self.pool);
        let index = pool.idle.iter().rposition(|cell| cell.setup.as_ref() == Some(setup));
        let idle_cell = index.and_then(|index| pool.idle.remove(index));
        let hidden_version = pool.hidden_version;
        drop(pool);

        let cell = match idle_cell {
            Some(cell) if cell.is_stale() => {
                lock(&self.pool).exiting.push(cell.close());
                return self.lease(setup);
            }
            Some(cell) => cell,
            // This tries twice, since the spare may have died, and a helper that is just starting
            // dies of any signal.
            None => self.new_cell(setup).or_else(|_| self.new_cell(setup))?,
        };
        Ok(Lease { sandbox: self, cell: Some(cell), hidden_version })
    }

    fn new_cell(&self, setup: &CellSetup) -> Result<Cell> {
        let spare = lock(&self.pool).spare.take();
        let cell = match spare {
            Some(cell) => cell,
            None => Cell::spawn(self.isolation)?,
        };
        let hidden = self.hidden.read().unwrap_or_else(PoisonError::into_inner);
        let layout = match self.isolation {
            Isolation::None => Vec::new(),
            _ => layout::for_view(&setup.view, &hidden),
        };
        let builds_folder = self.builds_folder.clone();
        cell.configure(CellConfig { setup: setup.clone(), layout, builds_folder })
    }

    /// Reserves a core that no other claim holds, and prefers the one that the caller is on.
    pub fn claim_core(&self) -> CoreClaim<'_> {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        let mut pool = lock(&self.pool);
        for core in iter::once(sched_getcpu()).chain(0..CpuSet::MAX_CPU) {
            if core < CpuSet::MAX_CPU && allowed.is_set(core) && pool.claimed_cores.insert(core) {
                return CoreClaim { sandbox: self, core: Some(core) };
            }
        }
        CoreClaim { sandbox: self, core: None }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let mut pool = mem::take(&mut *lock(&self.pool));
        pool.close_idle_cells();
        pool.exiting.extend(pool.spare.map(Cell::close));
        // Without namespaces, each helper has scratch folders to delete. With them, only the kernel
        // has anything left to clean up, and that takes too long to wait for.
        if self.isolation != Isolation::Namespaces {
            for mut helper in pool.exiting {
                let _ = helper.wait();
            }
        }
    }
}

/// A core that is reserved until this is dropped.
pub struct CoreClaim<'a> {
    sandbox: &'a Sandbox,
    core: Option<usize>,
}

impl CoreClaim<'_> {
    /// Returns the core's number, or `None` if every core was already claimed.
    pub fn number(&self) -> Option<usize> {
        self.core
    }
}

impl Drop for CoreClaim<'_> {
    fn drop(&mut self) {
        lock(&self.sandbox.pool).claimed_cores.retain(|&core| Some(core) != self.core);
    }
}

/// A cell on loan. Dropping the lease returns the cell, or closes it if a run is still under way.
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    /// This is `None` only while the lease is being dropped.
    cell: Option<Cell>,
    /// The pool's `hidden_version` when the cell was lent.
    hidden_version: u64,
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
        let Some(cell) = self.cell.take() else { return };
        let mut pool = lock(&self.sandbox.pool);
        let surplus = if cell.is_reusable() && self.hidden_version == pool.hidden_version {
            pool.idle.push_back(cell);
            if pool.idle.len() > self.sandbox.max_idle_cells { pool.idle.pop_front() } else { None }
        } else {
            Some(cell)
        };
        if let Some(cell) = surplus {
            pool.reap_exited_helpers();
            pool.exiting.push(cell.close());
        }
    }
}
