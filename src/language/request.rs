//! [`BuildRequest`] names a submission to build, and the settings to build it with.

use crate::model::{BuildSpec, Problem, Submission};

/// The input of `Builder::build`.
#[derive(Clone, Copy, Debug)]
pub struct BuildRequest<'a> {
    pub submission: &'a Submission,
    /// The problem's id, or an empty string. A source of that name is a likely entry point.
    pub problem_id: &'a str,
    /// A language's id, name or extension, which overrides what the files' extensions say.
    pub language: Option<&'a str>,
    /// The file or class where the program starts, which overrides `spec.entry`.
    pub entry: Option<&'a str>,
    pub spec: &'a BuildSpec,
}

impl<'a> BuildRequest<'a> {
    /// Makes a request that leaves the language and the entry point to be found.
    pub fn new(submission: &'a Submission, problem_id: &'a str, spec: &'a BuildSpec) -> Self {
        Self { submission, problem_id, language: None, entry: None, spec }
    }

    /// Does what [`Self::new`] does, with a problem's id and build settings.
    pub fn for_problem(submission: &'a Submission, problem: &'a Problem) -> Self {
        Self::new(submission, &problem.info.id, &problem.spec.build)
    }
}
