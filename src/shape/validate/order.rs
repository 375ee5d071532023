//! The validator's check of `distinct` and `sorted`, for a list's elements or a repeat's lines.

use std::collections::HashSet;

use super::error::{ReadResult, mismatch};
use crate::shape::model::{Key, Order};

/// What the check remembers of the earlier items of one sequence.
#[derive(Default)]
pub struct OrderCheck {
    /// The previous key of a sorted sequence, in which a repeat can only follow its equal.
    previous: Option<Key>,
    /// All the keys of an unsorted sequence.
    seen: HashSet<Key>,
}

impl OrderCheck {
    /// Checks the next item, which starts at `offset`. `what` names the items in a message.
    pub fn check(&mut self, order: Order, key: Key, offset: usize, what: &str) -> ReadResult {
        let is_repeat;
        if order.sorted {
            if self.previous.as_ref().is_some_and(|previous| *previous > key) {
                let message =
                    format!("{what} must be sorted, but this is less than the one before");
                return mismatch(offset, message);
            }
            is_repeat = self.previous.as_ref() == Some(&key);
            self.previous = Some(key);
        } else {
            is_repeat = !self.seen.insert(key);
        }

        if is_repeat && order.distinct {
            return mismatch(offset, format!("{what} must be distinct, but this came before"));
        }
        Ok(())
    }
}
