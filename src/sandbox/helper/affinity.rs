//! Keeps a short run on the helper's core.
//!
//! Left alone, the scheduler moves a new process to an idle core at `clone` and again at `exec`,
//! and the wake-ups cost a tiny run a fifth of its time. A run that lasts gets all cores back.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The cores that Tribunal may use. Failures are ignored, since only speed depends on them.
pub struct Cores(Option<CpuSet>);

impl Cores {
    pub fn allowed() -> Self {
        Self(sched_getaffinity(None).ok().filter(|cores| cores.count() > 1))
    }

    /// Holds the helper, and so what it starts, to a core, or else to the one that it is on.
    pub fn pin(&self, core: Option<usize>) {
        let core = core.unwrap_or_else(sched_getcpu);
        if self.0.is_some() && core < CpuSet::MAX_CPU {
            let mut only = CpuSet::new();
            only.set(core);
            let _ = sched_setaffinity(None, &only);
        }
    }

    /// Frees a thread, or the helper itself.
    pub fn release(&self, thread: Option<Pid>) {
        if let Some(cores) = &self.0 {
            let _ = sched_setaffinity(thread, cores);
        }
    }
}
