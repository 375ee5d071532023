//! The secret by which the cell's seccomp filters tell the helper's calls from a program's.
//!
//! Those filters bind the helper too. The few calls that only the helper may make carry the key in
//! two arguments that the kernel ignores. No program can read the filters or the helper's memory.

use std::ffi::c_int;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// Returns the values that the helper passes as the fifth and sixth argument of a call.
pub fn helper_key() -> [c_int; 2] {
    static KEY: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
    // The lowest bit keeps a value from being taken for the filters' placeholder, which is even.
    [*KEY, *KEY >> 32].map(|bits| bits as c_int | 1)
}
