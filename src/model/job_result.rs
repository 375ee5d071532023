//! The result of a job, which is one submission on one problem.
//!
//! A score is given only where it is true. A failure of Tribunal or of the problem, and work that
//! could not be read or told apart, have no score, so that they never become a zero.

use super::{Advice, CaseResult, GroupResult, Limits, Problem, Verdict, case_to_explain};
use crate::sandbox::Isolation;
use crate::units::ByteSize;

/// What became of one submission on one problem, and the limits and toolchain that it was run with.
#[derive(Clone, Debug, PartialEq)]
pub struct JobResult {
    /// The problem's id.
    pub problem: String,
    /// A path, `builtin:NAME` or a command. It is empty if nothing was handed in.
    pub submission: String,
    pub max_score: f64,
    /// The problem's limits, with the allowance for the submission's language.
    pub limits: Limits,
    pub sandbox: Isolation,
    /// The language's id, such as `python`. Executables and commands have none.
    pub language: Option<String>,
    /// The compiler or interpreter, such as `Python 3.11.2`.
    pub toolchain: Option<String>,
    /// Where the program was found to start, if the submission is a folder.
    pub entry: Option<String>,
    /// The name of the cluster's worker that judged the job.
    pub worker: Option<String>,
    pub outcome: Outcome,
    /// Whether the user had some cases left out, so that the score is not known.
    pub is_partial: bool,
}

/// Whether there was a program to judge. Each variant without a judgement holds the reason.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Judged(Judgement),
    /// Nothing was handed in, which scores zero.
    Missing(String),
    /// Something was handed in, but it holds no source that can be read.
    Unreadable(String),
    /// The files hold several programs, and Tribunal will not guess which one counts.
    Ambiguous(String),
}

/// The verdict on a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The points that the groups earned. Read [`JobResult::score`] for the score, since these
    /// mean nothing under the verdicts JE and SKIP.
    pub earned: f64,
    /// A message about the whole submission, such as a compiler's log. It may have several lines.
    pub message: String,
    /// What the compiler printed about a program that it built.
    pub warnings: String,
    /// The advice that comes from the sources and the build. That from a run is with its case.
    pub advice: Vec<Advice>,
    pub groups: Vec<GroupResult>,
    /// Every case of the problem, with those that were not run as `SKIP`. It is empty if the
    /// program could not be run at all.
    pub cases: Vec<CaseResult>,
}

impl Judgement {
    /// Makes a judgement that has only a verdict so far.
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            earned: 0.0,
            message: String::new(),
            warnings: String::new(),
            advice: Vec::new(),
            groups: Vec::new(),
            cases: Vec::new(),
        }
    }
}

impl Outcome {
    /// Makes the outcome of a program that got its verdict without running on any case.
    pub fn without_cases(verdict: Verdict, message: String) -> Self {
        Self::Judged(Judgement { message, ..Judgement::new(verdict) })
    }
}

impl JobResult {
    /// Makes a result with no language, toolchain, entry or worker set.
    pub fn new(
        problem: &Problem,
        submission: String,
        sandbox: Isolation,
        outcome: Outcome,
    ) -> Self {
        Self {
            problem: problem.info.id.clone(),
            submission,
            max_score: problem.spec.max_score(),
            limits: problem.spec.run.limits,
            sandbox,
            language: None,
            toolchain: None,
            entry: None,
            worker: None,
            outcome,
            is_partial: false,
        }
    }

    pub fn judgement(&self) -> Option<&Judgement> {
        match &self.outcome {
            Outcome::Judged(judgement) => Some(judgement),
            _ => None,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.judgement()?.verdict)
    }

    /// Returns the score, if a true one is known.
    pub fn score(&self) -> Option<f64> {
        match &self.outcome {
            Outcome::Judged(Judgement {
                verdict: Verdict::JudgeError | Verdict::Skipped, ..
            }) => None,
            Outcome::Judged(_) if self.is_partial => None,
            Outcome::Judged(judgement) => Some(judgement.earned),
            Outcome::Missing(_) => Some(0.0),
            Outcome::Unreadable(_) | Outcome::Ambiguous(_) => None,
        }
    }

    /// Returns the judgement's message, or the reason why there is no judgement.
    pub fn message(&self) -> &str {
        match &self.outcome {
            Outcome::Judged(Judgement { message, .. })
            | Outcome::Missing(message)
            | Outcome::Unreadable(message)
            | Outcome::Ambiguous(message) => message,
        }
    }

    pub fn warnings(&self) -> &str {
        self.judgement().map_or("", |judgement| &judgement.warnings)
    }

    /// Yields all advice: first that about the sources, and then that from one failed case.
    pub fn advice(&self) -> impl Iterator<Item = &Advice> {
        let about_sources = self.judgement().map_or(&[][..], |judgement| &judgement.advice);
        let from_case = self.explained_case().map_or(&[][..], |case| &case.explanation.advice);
        about_sources.iter().chain(from_case)
    }

    /// Returns the failed case that advice comes from. A program that is accepted has none.
    pub fn explained_case(&self) -> Option<&CaseResult> {
        self.verdict().filter(|verdict| verdict.is_failure())?;
        Some(&self.cases()[case_to_explain(self.cases())?])
    }

    pub fn groups(&self) -> &[GroupResult] {
        self.judgement().map_or(&[], |judgement| &judgement.groups)
    }

    pub fn cases(&self) -> &[CaseResult] {
        self.judgement().map_or(&[], |judgement| &judgement.cases)
    }

    /// Returns the points that this result adds to a total in which full marks are worth `weight`.
    /// A score that has no bound can exceed full marks, but never adds more than `weight`.
    pub fn points(&self, weight: f64) -> Option<f64> {
        Some(self.weighted(self.score()?, weight))
    }

    /// Does what [`Self::points`] does, for any score on this problem.
    pub fn weighted(&self, score: f64, weight: f64) -> f64 {
        if self.max_score > 0.0 { score.min(self.max_score) * weight / self.max_score } else { 0.0 }
    }

    /// Returns the case that gave the submission its verdict, unless it was accepted.
    pub fn deciding_case(&self) -> Option<&CaseResult> {
        let verdict = self.verdict().filter(|verdict| verdict.is_failure())?;
        self.cases().iter().find(|case| case.verdict == verdict)
    }

    /// Returns the case that took the most CPU time, among those that ran.
    pub fn slowest_case(&self) -> Option<&CaseResult> {
        let ran = self.cases().iter().filter(|case| case.verdict != Verdict::Skipped);
        ran.max_by_key(|case| case.cpu)
    }

    pub fn peak_memory(&self) -> ByteSize {
        self.cases().iter().map(|case| case.memory).max().unwrap_or_default()
    }

    /// Counts the cases that got `verdict`.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases().iter().filter(|case| case.verdict == verdict).count()
    }
}
