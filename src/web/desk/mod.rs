//! The teacher's desk behind `tribunal review`, where questions are settled and work is marked.
//!
//! review.toml is the only record. An action counts once its lines are on the disk, and the desk then
//! reads them back like anybody's edit. `state` has the class as it stands and the tasks that are due,
//! `actions` has what the teacher can do, and `http::desk` serves both.

mod actions;
mod error;
mod state;

pub use actions::Action;
pub use error::ActionError;
pub use state::{Desk, GradedClass, Task};
