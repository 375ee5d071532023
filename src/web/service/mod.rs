//! Everything that the judge does, apart from speaking HTTP.
//!
//! `state` defines the one `Service` that all threads share, and the other modules are functions
//! over it. A submission takes this path:
//!
//! ```text
//! intake ─► store ─► queue ─► submissions ─► judging ─► Engine
//!                                 │             └─► progress ─┐
//!                                 └─► store ──────────────────┴─► access ─► the viewer
//! ```
//!
//! A *run* tries a program on the samples, on the user's own input or on generated inputs. It goes
//! through `runs` in place of `submissions`, and is never stored.
//!
//! - The database is the only lasting record. A submission is stored before it is acknowledged,
//!   and the queue is rebuilt from the database at each start.
//! - Results leave this module only through `access`, which removes what the viewer may not see.
//! - Any function here may block on the database or on files.

pub mod access;
pub mod accounts;
pub mod assignment;
mod background;
mod code;
pub mod companion;
pub mod contest;
pub mod duplicates;
mod error;
pub mod failing_input;
pub mod gradebook;
mod health;
pub mod homework;
pub mod intake;
mod judging;
pub mod limits;
mod metrics;
pub mod monitoring;
mod own_input;
mod preparer;
mod preparing;
pub mod problems;
mod progress;
mod queue;
mod rate_limiter;
mod runs;
pub mod scores;
pub(super) mod secrets;
pub mod standings;
mod startup;
mod state;
pub mod store;
pub mod submissions;
mod task;
pub mod upload;

pub use access::Viewer;
pub use background::{refresh_problems, start_threads};
pub use code::Code;
pub use contest::{Contest, Phase};
pub use error::{ServiceError, ServiceResult};
pub use problems::{RefreshMode, ServedProblem};
pub use progress::{Progress, ProgressKey, ProgressRemark, Stage};
pub use standings::{ScoreCell, Scoreboard};
pub use startup::open_service;
pub use state::Service;
pub use store::{
    Account, Credential, Filter, Invitation, Role, Store, StoreError, StoreResult, SubmissionRecord,
};
pub use task::{RunInput, RunRequest, SubmittedCode, Task};
