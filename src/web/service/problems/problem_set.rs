//! [`ProblemSet`] is everything that the server offers at one moment.
//!
//! It also holds the problems of contests that have not begun. `service/access.rs` decides what
//! each user may see.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::served::ServedProblem;
use crate::model::{Disclosure, ProblemError};
use crate::web::service::Contest;

#[derive(Default)]
pub struct ProblemSet {
    pub problems: Vec<Arc<ServedProblem>>,
    pub broken: Vec<ProblemError>,
    pub warnings: Vec<String>,
    pub settings: Settings,
    /// The reason why `tribunal.toml` cannot be used now. `settings` are then the last good ones.
    pub settings_error: Option<String>,
    /// Whether some problem counts as broken only because its solutions have yet to be timed.
    pub(super) awaits_timing: bool,
}

/// What the server takes from `tribunal.toml`.
#[derive(Clone, Default)]
pub struct Settings {
    pub title: Option<String>,
    /// The most that students see of the hidden cases of any problem.
    pub disclosure: Option<Disclosure>,
    pub contests: Vec<Contest>,
    /// Whether these settings came from a file that was not empty.
    pub(super) is_from_file: bool,
}

impl ProblemSet {
    pub fn find(&self, id: &str) -> Option<&Arc<ServedProblem>> {
        self.problems.iter().find(|problem| problem.info.id == id)
    }

    /// Returns the reason why a problem is broken, if it is.
    pub fn error_of(&self, id: &str) -> Option<&ProblemError> {
        self.broken.iter().find(|error| error.problem == id)
    }

    /// Returns the ids of all problems, including the broken ones.
    pub fn all_ids(&self) -> BTreeSet<&str> {
        let served = self.problems.iter().map(|problem| problem.info.id.as_str());
        served.chain(self.broken.iter().map(|error| error.problem.as_str())).collect()
    }

    /// Returns the errors and warnings that the teacher should see, the gravest first.
    pub fn messages(&self) -> impl Iterator<Item = &String> {
        let errors = self.broken.iter().map(|error| &error.message);
        self.settings_error.iter().chain(errors).chain(&self.warnings)
    }
}
