//! Makes the inputs and answers that a problem describes but does not ship.
//!
//! [`make_cases`] makes them into the cache: first the inputs that a package's generators give
//! (`generated`), then those of the cases that problem.toml declares (`declared`), and then the
//! `answers`. It never writes to the problem's own folder. `drafts` are answers that
//! `tribunal generate` saves there. A bank's problem gets all its cases from its `recipe` instead.

mod answers;
mod cases;
mod chooser;
mod declared;
mod drafts;
mod error;
mod generated;
mod generator;
mod parallel;
mod pins;
mod recipe;
mod suite;

pub use answers::CLOCK_TICK;
pub use cases::{check_answers_steady, make_cases, make_cases_announced, make_cases_ignoring_pins};
pub use chooser::{Chooser, Style};
pub use drafts::{Draft, DraftKind, copy_whole, draft_answer};
pub use generator::{generator_error_output, run_generator};
pub use pins::{describe_drift, pin_of};
