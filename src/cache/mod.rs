//! The on-disk cache of builds, generated cases, unpacked archives and results.
//!
//! It holds *entries*, which are folders, and *notes*, which are small values. Each is named by a
//! [`Key`], the hash of everything that went into it. Start reading at [`Cache`], in `handle`.
//!
//! Any number of processes share the cache, and any of them may be killed at any moment:
//!
//! - An entry is filled under another name and then renamed, so it is whole or absent.
//! - Once a `Cache` has returned an entry, nobody evicts or clears it until that `Cache` is dropped
//!   or releases it, even if the cache grows past its size cap meanwhile.
//! - Whatever a dead process left behind is removed by a later one.

mod claim;
mod disk_space;
mod entry;
mod eviction;
mod file_lock;
mod handle;
mod key;
mod session;
mod store;
mod temporary;
#[cfg(test)]
mod tests;

pub use disk_space::is_disk_full;
pub use eviction::Cleared;
pub use handle::{Cache, DEFAULT_CAP};
pub use key::{Key, KeyBuilder};
