//! Keeps a fault that lasts, or that hits every job, from filling the log with one warning.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::locking::lock;

const MAX_WARNINGS: usize = 100;

static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Logs a warning, unless this process has logged the same one, or [`MAX_WARNINGS`] others, through
/// this function.
pub fn warn_once(warning: &str) {
    let mut logged = lock(&LOGGED);
    if logged.len() < MAX_WARNINGS && logged.insert(warning.to_owned()) {
        tracing::warn!("{warning}");
    }
}
