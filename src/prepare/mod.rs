//! Completes a problem by running things.

mod answers;
mod cases;

pub use answers::{Draft, DraftKind, draft_answer};
pub use cases::make_cases;
