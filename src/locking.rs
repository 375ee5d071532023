//! Takes a lock whether or not a thread has panicked while holding it.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// For data that is whole between statements, where one panic need not stop other threads.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
