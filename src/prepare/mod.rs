//! Completes a problem by running things.

mod answers;
mod cases;
mod declared;
mod fault;
mod generator;
mod pins;

pub use answers::{Draft, DraftKind, copy_whole, draft_answer};
pub use cases::{make_afresh, make_cases};
pub use generator::run_generator;
pub use pins::{drift, pin_of};
