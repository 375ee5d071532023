//! [`ProblemSet`] is everything that the server offers at one moment.
//!
//! It also holds the problems of contests that have not begun. `service/access.rs` decides what
//! each user may see.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::served::ServedProblem;
use crate::model::{Disclosure, ProblemError};
use crate::web::service::assignment::Assignment;
use crate::web::service::{Contest, Phase};

/// Tells the teacher what follows from an error in the settings.
const SETTINGS_ERROR_EFFECT: &str = "Until tribunal.toml is mended, no contest starts, and students \
    see only the problems of running contests.";

#[derive(Default)]
pub struct ProblemSet {
    pub problems: Vec<Arc<ServedProblem>>,
    /// The position in `problems` of each id.
    positions: HashMap<String, usize>,
    pub broken: Vec<ProblemError>,
    /// The problems of banks and repositories that cannot be judged reliably.
    pub not_offered: Vec<ProblemError>,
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
    pub assignments: Vec<Arc<Assignment>>,
    pub(super) file: Option<PathBuf>,
    /// Whether these settings came from a file that was not empty.
    pub(super) is_from_file: bool,
}

impl ProblemSet {
    pub(super) fn add(&mut self, problem: Arc<ServedProblem>) {
        self.positions.insert(problem.info.id.clone(), self.problems.len());
        self.problems.push(problem);
    }

    /// Returns a problem, in its prepared form if it has one by now.
    pub fn find(&self, id: &str) -> Option<&Arc<ServedProblem>> {
        let problem = &self.problems[*self.positions.get(id)?];
        Some(problem.successor.get().unwrap_or(problem))
    }

    /// Returns the reason why a problem is broken or not offered, if it is.
    pub fn error_of(&self, id: &str) -> Option<&ProblemError> {
        self.broken.iter().chain(&self.not_offered).find(|error| error.problem == id)
    }

    /// Returns the ids of all problems, including the broken ones.
    pub fn all_ids(&self) -> BTreeSet<&str> {
        let served = self.problems.iter().map(|problem| problem.info.id.as_str());
        served.chain(self.broken.iter().map(|error| error.problem.as_str())).collect()
    }

    pub fn contests_with(&self, problem: &str) -> impl Iterator<Item = &Contest> {
        self.settings.contests.iter().filter(move |contest| contest.has_problem(problem))
    }

    pub fn assignments_with(&self, problem: &str) -> impl Iterator<Item = &Assignment> {
        let all = self.settings.assignments.iter().map(Arc::as_ref);
        all.filter(move |assignment| assignment.problems.iter().any(|id| id == problem))
    }

    /// Whether the settings leave it unclear which problems belong to a contest that is not over.
    pub fn are_contests_unclear(&self, now: Timestamp) -> bool {
        let is_unclear =
            |contest: &Contest| contest.has_unknown_problem && contest.phase(now) != Phase::Over;
        self.settings_error.is_some() || self.settings.contests.iter().any(is_unclear)
    }

    /// Returns how much of a problem's hidden cases students see at `now`. That is the strictest of
    /// the levels set by the problem, by the server, and by the problem's assignments and its contests
    /// that are not over.
    pub fn student_disclosure(&self, id: &str, now: Timestamp) -> Disclosure {
        let Some(problem) = self.find(id) else { return Disclosure::None };
        let mut level = Disclosure::stricter(problem.info.disclosure, self.settings.disclosure)
            .unwrap_or_default();
        for limit in self.assignments_with(id).filter_map(|assignment| assignment.disclosure) {
            level = level.min(limit);
        }
        for contest in self.contests_with(id) {
            if contest.phase(now) != Phase::Over {
                level = level.min(contest.disclosure);
            }
        }
        // The problem may belong to a contest that cannot be read.
        if self.are_contests_unclear(now) {
            level = level.min(Disclosure::default());
        }
        level
    }

    /// Returns the errors and warnings that the teacher should see, the gravest first.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        let about_settings =
            self.settings_error.iter().flat_map(|error| [error.as_str(), SETTINGS_ERROR_EFFECT]);
        let errors = self.broken.iter().map(|error| error.message.as_str());
        about_settings.chain(errors).chain(self.warnings.iter().map(String::as_str))
    }
}
