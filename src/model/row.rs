//! A [`Row`] is one line of a report: a job's result, with the student or the label that it belongs
//! to.

use std::ops::Deref;

use super::{CaseResult, JobResult, Label, Verdict};

/// A job's result, with the facts that the workflow adds to it. It dereferences to the result.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub result: JobResult,
    pub workflow: Workflow,
    /// A generated input on which the program fails, found by `--stress`. It has no part in the
    /// verdict or the score.
    pub counterexample: Option<Box<CaseResult>>,
}

/// The workflow that asked for a job, with the facts that only that workflow has.
#[derive(Clone, Debug, PartialEq)]
pub enum Workflow {
    /// `judge`, or a server without accounts.
    Judge,
    /// `verify`, with the result that the solution's author expects.
    Verify(Box<Label>),
    /// `grade`, or a server with accounts, with the student whose work it is.
    Grade { student: String },
}

impl Row {
    pub fn new(result: JobResult, workflow: Workflow) -> Self {
        Self { result, workflow, counterexample: None }
    }

    pub fn student(&self) -> Option<&str> {
        match &self.workflow {
            Workflow::Grade { student } => Some(student),
            _ => None,
        }
    }

    pub fn label(&self) -> Option<&Label> {
        match &self.workflow {
            Workflow::Verify(label) => Some(label),
            _ => None,
        }
    }

    /// Says how the row departs from its label, if it has a label and does.
    pub fn label_mismatch(&self) -> Option<String> {
        self.label()?.mismatch(&self.result, self.counterexample.as_deref())
    }

    /// Whether a solution got what its label expects. It is `None` if the row has no label, or if
    /// the solution was skipped.
    pub fn as_expected(&self) -> Option<bool> {
        if self.label().is_none() || self.verdict() == Some(Verdict::Skipped) {
            return None;
        }
        Some(self.verdict().is_some() && self.label_mismatch().is_none())
    }
}

impl Deref for Row {
    type Target = JobResult;

    fn deref(&self) -> &JobResult {
        &self.result
    }
}
