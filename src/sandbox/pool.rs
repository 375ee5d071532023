//! The pool of cells.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Resource, getrlimit};

use super::request::Greeting;
use super::{Cell, Isolation, Mount, SandboxError, Setup};
use crate::units::ByteSize;

/// Lends cells, and keeps those that come back for later runs with the same setup.
#[derive(Debug)]
pub struct Sandbox {
    isolation: Isolation,
    capacity: usize,
    pool: Mutex<Pool>,
}

#[derive(Debug, Default)]
struct Pool {
    /// The least recently used comes first.
    idle: VecDeque<Cell>,
    /// Helpers that have been dismissed and not yet reaped.
    leaving: Vec<Child>,
}

impl Sandbox {
    /// A sandbox for `jobs` concurrent users.
    pub fn new(jobs: usize) -> Self {
        Self { isolation: Isolation::None, capacity: 4 * jobs + 4, pool: Mutex::default() }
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

    pub fn lease(&self, setup: &Setup) -> Result<Lease<'_>, SandboxError> {
        let reused = {
            let mut pool = self.pool();
            let position = pool.idle.iter().rposition(|cell| cell.setup() == setup);
            position.and_then(|position| pool.idle.remove(position))
        };
        let cell = match reused {
            Some(cell) => cell,
            None => Cell::spawn(Greeting { isolation: self.isolation, setup: setup.clone() })?,
        };
        Ok(Lease { sandbox: self, cell: Some(cell) })
    }

    fn take_back(&self, cell: Cell) {
        let mut pool = self.pool();
        let surplus = if cell.is_reusable() {
            pool.idle.push_back(cell);
            if pool.idle.len() > self.capacity { pool.idle.pop_front() } else { None }
        } else {
            Some(cell)
        };
        if let Some(cell) = surplus {
            pool.leaving.retain_mut(|helper| matches!(helper.try_wait(), Ok(None)));
            pool.leaving.push(cell.dismiss());
        }
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let Pool { idle, mut leaving } = std::mem::take(&mut *self.pool());
        leaving.extend(idle.into_iter().map(Cell::dismiss));
        for mut helper in leaving {
            let _ = helper.wait();
        }
    }
}

/// A cell on loan. Dropping it in mid-run ends the run.
#[derive(Debug)]
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    cell: Option<Cell>,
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
            self.sandbox.take_back(cell);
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
