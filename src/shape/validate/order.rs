//! The validator's check of `distinct` and `sorted`, for a list's elements or a repeat's lines.

use std::collections::HashSet;

use super::error::{ReadResult, mismatch};
use crate::shape::model::{Key, Order};

/// The keys of the earlier items of one list or repeat, as far as the check needs them.
#[derive(Default)]
pub struct OrderCheck {
    /// The previous key of a sorted sequence, in which duplicates can only be neighbours.
    previous: Option<Key>,
    /// All the keys of an unsorted sequence.
    seen: HashSet<Key>,
}

impl OrderCheck {
    /// Checks the next item, which starts at `offset`. `items` names them all in a message.
    pub fn check(&mut self, order: Order, key: Key, offset: usize, items: &str) -> ReadResult {
        let is_duplicate;
        if order.sorted {
            if self.previous.as_ref().is_some_and(|previous| *previous > key) {
                let message =
                    format!("{items} must be sorted, but this is less than the one before");
                return mismatch(offset, message);
            }
            is_duplicate = self.previous.as_ref() == Some(&key);
            self.previous = Some(key);
        } else {
            is_duplicate = !self.seen.insert(key);
        }

        if is_duplicate && order.distinct {
            return mismatch(offset, format!("{items} must be distinct, but this came before"));
        }
        Ok(())
    }
}
