//! The choice that `--update` and `--yes` make, for answer files and for pins (see `pins`) alike.

use crate::cli::console;

/// When to replace an answer or a pin that exists, but differs from what would be made now.
#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    Never,
    Ask,
    Always,
}

impl Update {
    /// Decides whether to make `count` replacements. It asks `question` if that is up to the user.
    pub fn agrees_to(self, count: usize, question: &str) -> bool {
        self == Self::Always || (count > 0 && console::confirm(question))
    }
}
