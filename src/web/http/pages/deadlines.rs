//! Shows a student an assignment's deadline, and what being late costs.

use askama::Template;
use jiff::Timestamp;

use super::elements::{Link, Time};
use crate::config::AttemptRule;
use crate::web::http::HttpResult;
use crate::web::joiners::visible_name;
use crate::web::service::Viewer;
use crate::web::service::assignment::Assignment;

#[derive(Template)]
#[template(path = "deadline.html")]
pub struct Deadline {
    title: String,
    /// The viewer's own deadline, with any extension.
    due: Timestamp,
    /// The time after which the viewer's work earns nothing.
    cutoff: Option<Timestamp>,
    is_extended: bool,
    pub is_past: bool,
    penalty: Option<String>,
    attempt_rule: AttemptRule,
    pub problems: Vec<Link>,
}

/// Returns the deadline of each assignment that has one, and a problem that the viewer may know of.
pub fn deadlines<'a>(
    viewer: &Viewer,
    assignments: impl Iterator<Item = &'a Assignment>,
) -> HttpResult<Vec<Deadline>> {
    let student = viewer.account()?.as_student();
    let deadline_of = |assignment: &Assignment| {
        let rules = assignment.late_rules.as_ref()?;
        let due = rules.deadline_of(&student)?;
        let known = assignment.problems.iter().filter(|id| viewer.may_know_of(id));
        let problems = Vec::from_iter(known.map(|id| Link::to_problem(viewer, id)));
        (!problems.is_empty()).then(|| Deadline {
            title: visible_name(&assignment.title),
            due,
            cutoff: rules.cutoff_after(due),
            is_extended: rules.deadline != Some(due),
            is_past: viewer.now > due,
            penalty: rules.describe_penalty(),
            attempt_rule: assignment.attempt_rule,
            problems,
        })
    };
    Ok(assignments.filter_map(deadline_of).collect())
}
