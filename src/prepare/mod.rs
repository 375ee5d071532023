//! Completes a problem by running things.

mod answers;
mod trial;

pub use answers::{Draft, DraftKind, draft_answer};
pub use trial::{Trial, TrialError, conceal, open_case_file, run_case};
