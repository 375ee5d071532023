//! Completes a problem by running things.

mod answers;

pub use answers::{Draft, DraftKind, draft_answer};
