//! Keeps a short run on the helper's core.
//!
//! Left alone, the scheduler moves a new process to an idle core at `clone` and again at `exec`,
//! and the wake-ups cost a tiny run a fifth of its time. A run that lasts until the monitor's first
//! sample gets all cores back. Failures are ignored here, since only speed depends on these calls.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The cores that Tribunal may use. It holds `None` if there is only one, and then does nothing.
pub struct Affinity(Option<CpuSet>);

impl Affinity {
    pub fn current() -> Self {
        Self(sched_getaffinity(None).ok().filter(|cores| cores.count() > 1))
    }

    /// Pins the helper, and so the programs that it starts, to `core`, or else to the core that it
    /// is on.
    pub fn pin(&self, core: Option<usize>) {
        let core = core.unwrap_or_else(sched_getcpu);
        if self.0.is_some() && core < CpuSet::MAX_CPU {
            let mut one_core = CpuSet::new();
            one_core.set(core);
            let _ = sched_setaffinity(None, &one_core);
        }
    }

    /// Gives all cores back to a thread, or to the helper itself if `thread` is `None`.
    pub fn unpin(&self, thread: Option<Pid>) {
        if let Some(cores) = &self.0 {
            let _ = sched_setaffinity(thread, cores);
        }
    }
}
