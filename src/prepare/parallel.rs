//! A parallel map for the steps that make cases, whose error does not depend on the scheduling.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::error::PrepareError;

/// Applies `make` to all items in parallel. If any fails, this returns the error of the first such
/// item in the list, and starts no more work on later ones.
pub fn try_map<T: Sync, U: Send + Sync>(
    items: &[T],
    make: impl Fn(&T) -> Result<U, PrepareError> + Sync,
) -> Result<Vec<U>, PrepareError> {
    let slots: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let first_error =
        items.par_iter().zip(&slots).find_map_first(|(item, slot)| match make(item) {
            Ok(made) => {
                slot.get_or_init(|| made);
                None
            }
            Err(error) => Some(error),
        });
    match first_error {
        Some(error) => Err(error),
        None => Ok(slots.into_iter().filter_map(OnceLock::into_inner).collect()),
    }
}
