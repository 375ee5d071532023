//! An assignment's rules, from `[assignments.NAME]` in tribunal.toml: what each problem weighs,
//! which attempt counts, and what is added to a total or taken from it.
//!
//! `choice` picks the assignment and `settings` reads it into a `Policy`. `checks` compares the
//! policy with a download, and `total` applies it to a student, with `lateness` for the penalty.
//!
//! A total is unknown if any score or the late penalty is, and is never below zero.

mod checks;
mod choice;
mod error;
mod lateness;
pub mod rubric;
mod settings;
#[cfg(test)]
mod tests;
mod total;

pub use choice::{assignment_named_like, choose_assignment};
pub use error::PolicyError;
pub use lateness::{LateRules, Lateness};
pub use settings::Policy;
pub use total::count_total;
