//! [`BuildRequest`] names a submission to build, and the settings to build it with.

use crate::cache::Key;
use crate::model::{BuildSpec, Case, Problem, SourceRoles, Submission};
use crate::sandbox::Mount;

static NO_ROLES: SourceRoles = SourceRoles { start: None, for_other_problems: Vec::new() };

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
    pub roles: &'a SourceRoles,
    pub spec: &'a BuildSpec,
    /// The cases that the program will run on. Their encoding decides that of its strings.
    pub cases: &'a [Case],
    /// Whether to build with the language's `diagnostic` settings, in order to explain a failure.
    pub is_diagnostic: bool,
    /// Whether to build with only the public ones of the problem's unit tests.
    pub is_public_only: bool,
    /// Whether sources in a legacy encoding reach the compiler as they are. The builder sets this.
    pub keeps_legacy_bytes: bool,
    /// A folder that takes the place of the language's support folder. The builder sets this too.
    pub precompiled: Option<&'a Precompiled>,
}

/// A library that has been built ahead of the programs that use it.
#[derive(Debug)]
pub struct Precompiled {
    /// The hash of what it was built from.
    pub key: Key,
    pub folder: Mount,
}

impl<'a> BuildRequest<'a> {
    /// Makes a request that leaves the language and the entry point to be found.
    pub fn new(submission: &'a Submission, problem_id: &'a str, spec: &'a BuildSpec) -> Self {
        Self {
            submission,
            problem_id,
            language: None,
            entry: None,
            roles: &NO_ROLES,
            spec,
            cases: &[],
            is_diagnostic: false,
            is_public_only: false,
            keeps_legacy_bytes: false,
            precompiled: None,
        }
    }

    /// Does what [`Self::new`] does, with a problem's id, build settings and cases.
    pub fn for_problem(submission: &'a Submission, problem: &'a Problem) -> Self {
        Self {
            cases: &problem.spec.cases,
            ..Self::new(submission, &problem.info.id, &problem.spec.build)
        }
    }
}
