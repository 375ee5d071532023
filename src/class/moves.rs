//! Whose score moved since the last time, and why.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Class, GradeChange, GradedStudent, TotalChange, Verdict, Work};
use crate::units::show_score;

const MOST_CASES: usize = 4;

/// What is remembered of a graded class. Users keep this in their output folders, so fields may
/// be added but never changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    weights: BTreeMap<String, f64>,
    students: BTreeMap<String, StudentStanding>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StudentStanding {
    total: Option<f64>,
    changes: Vec<TotalChange>,
    work: BTreeMap<String, WorkStanding>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct WorkStanding {
    score: Option<f64>,
    /// A hash of the sources, or nothing if there were none.
    sources: String,
    toolchain: Option<String>,
    /// In milliseconds and KiB.
    limits: (u64, u64),
    cases: BTreeMap<String, Verdict>,
}

impl Standing {
    pub fn of(class: &Class) -> Self {
        let student = |graded: &GradedStudent| StudentStanding {
            total: graded.total,
            changes: graded.changes.clone(),
            work: graded
                .work
                .iter()
                .map(|work| (work.row.problem.clone(), WorkStanding::of(work)))
                .collect(),
        };
        Self {
            weights: class.problems.iter().map(|task| (task.id.clone(), task.weight)).collect(),
            students: class
                .students
                .iter()
                .map(|graded| (graded.student.key.clone(), student(graded)))
                .collect(),
        }
    }

    /// The students whose total or any score differs from `earlier`, by key.
    pub fn moves_since(&self, earlier: &Self) -> Vec<GradeChange> {
        let mut moves = Vec::new();
        for (key, now) in &self.students {
            let before = earlier.students.get(key);
            let reasons = before.map_or_else(
                || vec!["not graded before".to_owned()],
                |before| self.reasons(earlier, before, now),
            );
            if !reasons.is_empty() {
                moves.push(GradeChange {
                    student: key.clone(),
                    before: before.and_then(|b| b.total),
                    after: now.total,
                    reasons,
                });
            }
        }
        for (key, before) in
            earlier.students.iter().filter(|(key, _)| !self.students.contains_key(*key))
        {
            let reasons = vec!["no longer in the download or the roster".to_owned()];
            moves.push(GradeChange {
                student: key.clone(),
                before: before.total,
                after: None,
                reasons,
            });
        }
        moves
    }

    fn reasons(
        &self,
        earlier: &Self,
        before: &StudentStanding,
        now: &StudentStanding,
    ) -> Vec<String> {
        let mut reasons = Vec::new();
        for (id, work) in &now.work {
            if let Some(old) = before.work.get(id).filter(|old| differ(old.score, work.score)) {
                reasons.push(format!(
                    "{id} went from {} to {}: {}",
                    shown(old.score),
                    shown(work.score),
                    work.cause(old)
                ));
            }
        }
        if !differ(before.total, now.total) {
            return reasons;
        }
        for (id, &weight) in &self.weights {
            match earlier.weights.get(id) {
                None => reasons.push(format!("{id} is a new problem")),
                Some(&old) if old != weight => reasons.push(format!(
                    "{id} weighs {} instead of {}",
                    show_score(weight),
                    show_score(old)
                )),
                Some(_) => {}
            }
        }
        let dropped = earlier.weights.keys().filter(|id| !self.weights.contains_key(*id));
        reasons.extend(dropped.map(|id| format!("{id} is no longer graded")));
        let made = now.changes.iter().filter(|change| !before.changes.contains(change));
        reasons.extend(made.map(|change| {
            format!(
                "{}{} points: {}",
                if change.points > 0.0 { "+" } else { "" },
                show_score(change.points),
                change.reason
            )
        }));
        let lifted = before
            .changes
            .iter()
            .filter(|old| now.changes.iter().all(|change| change.reason != old.reason));
        reasons.extend(lifted.map(|change| format!("no longer applies: {}", change.reason)));
        if reasons.is_empty() {
            reasons.push("what the problems are worth has changed".to_owned());
        }
        reasons
    }
}

impl WorkStanding {
    fn of(work: &Work) -> Self {
        let (row, mut hash) = (&work.row, blake3::Hasher::new());
        for source in &work.sources {
            hash.update(&(source.text.len() as u64).to_le_bytes()).update(source.text.as_bytes());
        }
        Self {
            score: row.score(),
            sources: if work.sources.is_empty() {
                String::new()
            } else {
                hash.finalize().to_hex()[..16].to_owned()
            },
            toolchain: row.toolchain.clone(),
            limits: (row.limits.time.as_millis() as u64, row.limits.memory.as_kib()),
            cases: row.cases().iter().map(|case| (case.name.clone(), case.verdict)).collect(),
        }
    }

    fn cause(&self, old: &Self) -> String {
        match (old.sources.as_str(), self.sources.as_str()) {
            ("", "") => return "what was handed in has changed".to_owned(),
            ("", _) => return "there is now a submission".to_owned(),
            (_, "") => return "there is no submission to judge any more".to_owned(),
            (before, now) if before != now => return "the submission changed".to_owned(),
            _ => {}
        }
        let mut causes = Vec::new();
        causes.extend((old.limits != self.limits).then(|| "the limits changed".to_owned()));
        causes
            .extend((old.toolchain != self.toolchain).then(|| "the toolchain changed".to_owned()));
        if old.cases.is_empty() != self.cases.is_empty() {
            causes.push(
                if self.cases.is_empty() { "it can no longer be run" } else { "it can now be run" }
                    .to_owned(),
            );
            return causes.join(", ");
        }
        let changed = self.cases.iter().filter_map(|(name, verdict)| match old.cases.get(name) {
            None => Some(format!("new case {name} is {verdict}")),
            Some(before) => {
                (before != verdict).then(|| format!("{name} is {verdict} instead of {before}"))
            }
        });
        let removed = old.cases.keys().filter(|name| !self.cases.contains_key(*name));
        let cases: Vec<_> =
            changed.chain(removed.map(|name| format!("case {name} is gone"))).collect();
        causes.extend(cases.iter().take(MOST_CASES).cloned());
        causes.extend(
            (cases.len() > MOST_CASES)
                .then(|| format!("and {} more cases", cases.len() - MOST_CASES)),
        );
        if causes.is_empty() {
            "the points or the checker's scores changed".to_owned()
        } else {
            causes.join(", ")
        }
    }
}

fn differ(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a != b, |(a, b)| (a - b).abs() > 1e-9)
}

fn shown(score: Option<f64>) -> String {
    score.map_or_else(|| "no score".to_owned(), show_score)
}
