//! What the assignments mean for one student: their own deadline, and whether a submission is late.

use std::collections::BTreeSet;

use super::{Account, ServiceResult, SubmissionRecord, Viewer};
use crate::class::sheets::refers_to;
use crate::model::Student;

impl Account {
    /// Returns the student as `tribunal.toml` and a roster may refer to them.
    pub fn as_student(&self) -> Student {
        let ids = Vec::from_iter((!self.number.is_empty()).then(|| self.number.clone()));
        Student { key: self.name.clone(), name: self.name.clone(), ids, on_roster: None }
    }
}

/// Returns words such as "2 days late: 20% off", unless the submission is on time.
pub fn lateness(viewer: &Viewer, submission: &SubmissionRecord) -> ServiceResult<Option<String>> {
    // A problem that is set again counts for its latest assignment.
    let assignment = viewer.problem_set.assignments_with(&submission.problem).last();
    let Some(rules) = assignment.and_then(|it| it.late_rules.as_ref()) else { return Ok(None) };
    let Some(author) = viewer.service.store.account(submission.account)? else { return Ok(None) };
    let penalty = rules.penalty_at(&author.as_student(), submission.submitted_at);
    Ok(penalty.map(|penalty| format!("{}, if this one counts", penalty.reason)))
}

/// Returns the names in the assignments' `extensions` that fit none of these accounts.
pub fn unmatched_extensions<'a>(viewer: &'a Viewer, accounts: &[Account]) -> BTreeSet<&'a str> {
    let students = Vec::from_iter(accounts.iter().map(Account::as_student));
    let rules = viewer.problem_set.settings.assignments.iter().flat_map(|it| &it.late_rules);
    let names = rules.flat_map(|rules| &rules.extensions).map(|(name, _)| name.get_ref().as_str());
    names.filter(|name| !students.iter().any(|student| refers_to(name, student))).collect()
}
