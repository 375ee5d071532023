//! The helper process of a cell, which isolates itself and then starts and monitors programs.
//!
//! With namespaces, the helper is PID 1 of its own user, mount, PID, network, IPC, UTS and cgroup
//! namespaces, under a read-only root and a seccomp filter. All that is set up once. For each run
//! the helper provides an empty scratch folder, starts the program, samples it every 5 ms, and then
//! kills and reaps whatever is left. `serve.rs` has those steps in order, so start reading there.
//!
//! # Invariants
//!
//! - The helper has one thread and holds almost no memory.
//! - It starts nothing but the current run, so the run's processes are exactly its descendants.
//! - It outlives each run. When Tribunal dies in any way, the closed socket tells the helper to kill
//!   what is left and to clean up.

mod affinity;
mod blocked_call;
mod broker;
mod build_mount;
mod fallback;
mod inherited_state;
mod input_watch;
mod key;
mod monitor;
mod namespaces;
mod notification;
mod peak_rss;
mod peer_watch;
mod privileges;
mod process_tree;
mod redirect;
mod rootfs;
mod scratch;
mod seccomp;
mod serve;
mod signals;
mod sockets;
mod spawn;
mod stack_watch;
mod usage;
mod users;

pub(super) use build_mount::BUILD_MOUNT_POINT;
pub(super) use fallback::lacks_signal_scope;
pub use inherited_state::{has_memory_limit, stack_limit};
pub use serve::{ARGUMENT, main};
