//! Compares a class's grades with those of the last run, and explains each grade that has moved. A
//! move is a difference between two runs, while a student's `changes` are the penalties and
//! adjustments within one run.
//!
//! Both runs are compared in their stored form, which `stored` defines.

use super::stored::{StoredChange, StoredClass, StoredStudent, StoredWork};
use crate::model::GradeChange;
use crate::units::show_score;

/// The most cases that are named as the cause of one changed score.
const MAX_NAMED_CASES: usize = 4;

impl StoredClass {
    /// Returns the students whose total or any score differs from `earlier`, in the order of their
    /// keys. Those who have left the class come last.
    pub fn moves_since(&self, earlier: &Self) -> Vec<GradeChange> {
        let mut moves = Vec::new();
        for (key, new) in &self.students {
            let old = earlier.students.get(key);
            let reasons = match old {
                Some(old) => self.explain_student(earlier, old, new),
                None => vec!["not graded before".to_owned()],
            };
            if !reasons.is_empty() {
                let before = old.and_then(|old| old.total);
                moves.push(GradeChange { student: key.clone(), before, after: new.total, reasons });
            }
        }

        for (key, old) in &earlier.students {
            if !self.students.contains_key(key) {
                moves.push(GradeChange {
                    student: key.clone(),
                    before: old.total,
                    after: None,
                    reasons: vec!["no longer in the download or the roster".to_owned()],
                });
            }
        }
        moves
    }

    /// Returns the reasons why a student's grade moved. There are none if it did not move.
    fn explain_student(
        &self,
        earlier: &Self,
        old: &StoredStudent,
        new: &StoredStudent,
    ) -> Vec<String> {
        let mut reasons = Vec::new();
        for (id, new_work) in &new.work {
            if let Some(old_work) = old.work.get(id)
                && scores_differ(old_work.score, new_work.score)
            {
                reasons.push(format!(
                    "{id} went from {} to {}: {}",
                    describe_score(old_work.score),
                    describe_score(new_work.score),
                    explain_score(old_work, new_work)
                ));
            }
        }
        if !scores_differ(old.total, new.total) {
            return reasons;
        }

        for (id, &weight) in &self.weights {
            match earlier.weights.get(id) {
                None => reasons.push(format!("{id} is a new problem")),
                Some(&old_weight) if old_weight != weight => reasons.push(format!(
                    "{id} weighs {} instead of {}",
                    show_score(weight),
                    show_score(old_weight)
                )),
                _ => {}
            }
        }
        for id in earlier.weights.keys() {
            if !self.weights.contains_key(id) {
                reasons.push(format!("{id} is no longer graded"));
            }
        }

        for (id, &points) in &new.rubric {
            match old.rubric.get(id) {
                None => reasons.push(format!("{id} is a new criterion")),
                Some(&before) if scores_differ(before, points) => reasons.push(format!(
                    "{id} went from {} to {}",
                    describe_score(before),
                    describe_score(points)
                )),
                _ => {}
            }
        }
        let gone = old.rubric.keys().filter(|&id| !new.rubric.contains_key(id));
        reasons.extend(gone.map(|id| format!("{id} is no longer a criterion")));

        if old.no_total != new.no_total {
            reasons.extend(old.no_total.as_ref().map(|reason| format!("settled: {reason}")));
            reasons.extend(new.no_total.clone());
        }
        if old.extension != new.extension {
            reasons.push(match &new.extension {
                Some(deadline) => format!("has an extension until {deadline}"),
                None => "no longer has an extension".to_owned(),
            });
        }
        // Without a total no penalty is computed, which does not mean that none applies.
        if new.total.is_some() {
            reasons.extend(explain_changes(&old.changes, &new.changes));
        }
        if reasons.is_empty() {
            reasons.push(
                match (old.total, new.total) {
                    (None, _) => "what was in doubt is settled",
                    (_, None) => "something is in doubt",
                    _ => "what the problems are worth has changed",
                }
                .to_owned(),
            );
        }
        reasons
    }
}

/// Describes the penalties and adjustments that are new, are gone, or have other points.
fn explain_changes(old: &[StoredChange], new: &[StoredChange]) -> Vec<String> {
    // A student has at most one late penalty, and an adjustment is known by its reason.
    let is_same = |a: &StoredChange, b: &StoredChange| {
        a.kind == b.kind && (a.kind == "late" || a.reason == b.reason)
    };
    let signed =
        |points: f64| format!("{}{}", if points > 0.0 { "+" } else { "" }, show_score(points));
    let mut reasons = Vec::new();
    for change in new.iter().filter(|change| !old.contains(change)) {
        let points = signed(change.points);
        reasons.push(match old.iter().find(|earlier| is_same(earlier, change)) {
            Some(earlier) => {
                format!("{points} points instead of {}: {}", signed(earlier.points), change.reason)
            }
            None => format!("{points} points: {}", change.reason),
        });
    }
    let gone = old.iter().filter(|earlier| !new.iter().any(|change| is_same(earlier, change)));
    reasons.extend(gone.map(|change| format!("no longer applies: {}", change.reason)));
    reasons
}

/// Returns the likely cause of a changed score on one problem.
fn explain_score(old: &StoredWork, new: &StoredWork) -> String {
    match (&old.overridden, &new.overridden) {
        (_, Some(reason)) => return format!("overridden: {reason}"),
        (Some(_), None) => return "no longer overridden".to_owned(),
        (None, None) => {}
    }
    // `sources` is a hash, which is empty if there was no submission.
    let cause = match (&*old.sources, &*new.sources) {
        ("", "") => "what was handed in has changed",
        ("", _) => "there is now a submission",
        (_, "") => "there is no submission to judge any more",
        _ if old.sources != new.sources => "the submission changed",
        _ => return explain_same_submission(old, new),
    };
    cause.to_owned()
}

fn explain_same_submission(old: &StoredWork, new: &StoredWork) -> String {
    let changed_cases = describe_changed_cases(old, new);
    let mut causes = Vec::new();
    if old.limits != new.limits {
        causes.push("the limits changed");
    }
    if old.toolchain != new.toolchain {
        causes.push("the toolchain changed");
    }
    let was_run = !old.cases.is_empty();
    let is_run = !new.cases.is_empty();
    if was_run == is_run {
        causes.extend(changed_cases.iter().map(String::as_str));
    } else if was_run {
        causes.push("it can no longer be run");
    } else {
        causes.push("it can now be run");
    }
    if causes.is_empty() {
        causes.push("the points or the checker's scores changed");
    }
    causes.join(", ")
}

/// Describes the first few cases that are new, are gone or have another verdict.
fn describe_changed_cases(old: &StoredWork, new: &StoredWork) -> Vec<String> {
    let mut changes = Vec::new();
    for (name, verdict) in &new.cases {
        match old.cases.get(name) {
            None => changes.push(format!("new case {name} is {verdict}")),
            Some(before) if before != verdict => {
                changes.push(format!("{name} is {verdict} instead of {before}"));
            }
            _ => {}
        }
    }
    for name in old.cases.keys() {
        if !new.cases.contains_key(name) {
            changes.push(format!("case {name} is gone"));
        }
    }

    if changes.len() > MAX_NAMED_CASES {
        let omitted = changes.split_off(MAX_NAMED_CASES).len();
        changes.push(format!("and {omitted} more cases"));
    }
    changes
}

/// Returns whether two scores differ by more than a rounding error, or only one is known.
fn scores_differ(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a != b, |(a, b)| (a - b).abs() > 1e-9)
}

fn describe_score(score: Option<f64>) -> String {
    score.map_or("no score".to_owned(), show_score)
}
