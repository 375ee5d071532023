//! Estimates the disk space that files take, for the cache's size cap, and detects a full disk.

use std::path::Path;

use crate::sandbox::host;

/// The block size of common file systems, which is also the least that a file or folder takes.
pub const BLOCK_BYTES: u64 = 4096;
/// A disk with fewer free bytes than this counts as full.
const MIN_FREE_BYTES: u64 = 16 << 20;

/// Returns the bytes that a file of this length takes, in whole blocks.
pub fn size_on_disk(length: u64) -> u64 {
    length.max(1).next_multiple_of(BLOCK_BYTES)
}

/// Returns whether the disk that holds `path` is full. A disk that reports no size never is.
pub fn is_disk_full(path: &Path) -> bool {
    host::free_space(path).is_some_and(|bytes| bytes < MIN_FREE_BYTES)
}
