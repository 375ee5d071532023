//! A [`Job`] is the request to judge one submission on one problem.

use serde::{Deserialize, Serialize};

use crate::language::{BuildError, BuildRequest};
use crate::model::{CaseOutcome, JobResult, Outcome, Solution, SourceRoles, Submission, Verdict};
use crate::runner::{EvidenceMode, PreparedProblem};
use crate::sandbox::Isolation;

/// One submission on one problem.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub problem: &'a PreparedProblem,
    pub submission: Submission,
    /// What reports call the submission.
    pub name: String,
    pub options: JobOptions,
    /// Whether to take results from the result cache, and to keep new ones there.
    pub reuses_results: bool,
    /// Outcomes of cases that need not be run, because the caller already has their results. A
    /// worker gets these from its coordinator's result cache.
    pub known_cases: Vec<Option<CaseOutcome>>,
}

/// How a job departs from judging a whole submission in the usual way. These options travel to
/// workers as they are, and all of them are part of the result cache's key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JobOptions {
    /// A language's id, which overrides what the file's extension says.
    pub language: Option<String>,
    /// The file or class where the program starts, which overrides the problem's setting.
    pub entry: Option<String>,
    pub roles: SourceRoles,
    /// Whether to look for the cause of a failure (see `advice`).
    pub gives_advice: bool,
    /// For each case, whether to run it. The other cases are skipped.
    pub selection: Option<Vec<bool>>,
    /// Whether to skip the cases after the first failure.
    pub fail_fast: bool,
    pub evidence: EvidenceMode,
    /// A run may go on to this many times the time limit, to show by how much it exceeds it.
    pub headroom: Option<f64>,
    pub author: Author,
    /// If this is set, the job is not run, and is skipped for this reason.
    pub skip: Option<String>,
}

/// Who wrote a program. The author decides the verdict of a program that cannot be run here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Author {
    /// A student or another user. A missing toolchain is a judge error.
    #[default]
    User,
    /// The problem's setter. A missing toolchain gets the solution skipped.
    Setter,
    /// The setter of a package. An unknown language or Python 2 also gets the solution skipped.
    PackageSetter,
}

impl<'a> Job<'a> {
    /// Makes a job that runs every case.
    pub fn new(problem: &'a PreparedProblem, submission: Submission) -> Self {
        Self {
            problem,
            name: submission.to_string(),
            submission,
            options: JobOptions { gives_advice: true, ..JobOptions::default() },
            reuses_results: false,
            known_cases: Vec::new(),
        }
    }

    /// Makes a job that runs one of the problem's own solutions on every case.
    pub fn of_solution(problem: &'a PreparedProblem, solution: &Solution) -> Self {
        let mut job = Self::new(problem, solution.submission.clone());
        job.name = solution.display_name();
        job.options.gives_advice = false;
        job.options.language = solution.language.clone();
        job.options.entry = solution.entry.clone();
        job.options.skip = solution.skip.clone();
        job.options.author = if solution.is_skipped_if_unsupported() {
            Author::PackageSetter
        } else {
            Author::Setter
        };
        if solution.must_exceed_time {
            job.options.headroom = Some(problem.authoring.time_margin());
        }
        job
    }

    /// Returns a number that identifies this job's problem within a batch. The id would not do,
    /// since two problems may have the same id.
    pub fn problem_address(&self) -> usize {
        std::ptr::from_ref(self.problem).addr()
    }

    /// Returns the request to build the submission. A job that is to be skipped fails as if it had
    /// no toolchain.
    pub fn build_request(&self) -> Result<BuildRequest<'_>, BuildError> {
        if let Some(reason) = &self.options.skip {
            return Err(BuildError::NoToolchain(reason.clone()));
        }
        Ok(BuildRequest {
            language: self.options.language.as_deref(),
            entry: self.options.entry.as_deref(),
            roles: &self.options.roles,
            ..BuildRequest::for_problem(&self.submission, self.problem)
        })
    }

    /// Makes this job's result for a submission that never became a program.
    pub fn unbuilt(&self, error: &BuildError, isolation: Isolation) -> JobResult {
        let mut message = error.to_string();
        // The path may be that of a copy in the cache, which means nothing to a reader.
        if let Submission::Path(path) = &self.submission {
            message = message.replace(&path.display().to_string(), &self.name);
        }
        let outcome = match error {
            BuildError::Unreadable(_) => Outcome::Unreadable(message),
            BuildError::Ambiguous(_) => Outcome::Ambiguous(message),
            BuildError::Rejected(_) => Outcome::without_cases(Verdict::CompileError, message),
            BuildError::TooLarge(_) => Outcome::without_cases(Verdict::MemoryLimit, message),
            BuildError::NoToolchain(_) if self.options.author != Author::User => {
                Outcome::without_cases(Verdict::Skipped, message)
            }
            BuildError::NoToolchain(_) | BuildError::Internal(_) => {
                Outcome::without_cases(Verdict::JudgeError, message)
            }
        };
        JobResult::new(self.problem, self.name.clone(), isolation, outcome)
    }
}
