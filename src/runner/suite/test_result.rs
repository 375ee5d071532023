//! Turns what became of a unit test into the result of its case.

use super::protocol::{Details, ReportedTest, Status};
use super::run::AdapterRun;
use crate::model::{Case, CaseResult, Evidence, Failure, Rerun, Verdict};
use crate::runner::CaseRunner;
use crate::sandbox::TimeUsed;
use crate::text::clip;
use crate::units::{ByteSize, show_duration, show_score};

const MESSAGE_WIDTH: usize = 200;
const EXCERPT_LINES: usize = 30;
const EXCERPT_WIDTH: usize = 200;
/// The submission can choose the text of its error, and so put a hidden test's data there.
const HIDDEN_ERROR: &str = "it ended with an error";
const NOT_COMPILED: &str = "the test does not compile with this submission";

/// What became of one test.
#[derive(Clone, Debug)]
pub struct TestOutcome {
    pub verdict: Verdict,
    /// The part of the test's points that it earned.
    pub fraction: f64,
    /// Whether its framework passed it. It may still have given itself only a part of its points.
    pub has_passed: bool,
    pub details: Details,
    pub time: TimeUsed,
    pub memory: ByteSize,
    pub rerun: Option<Rerun>,
}

impl TestOutcome {
    pub fn passed() -> Self {
        Self {
            fraction: 1.0,
            has_passed: true,
            ..Self::failed(Failure::new(Verdict::Accepted, ""))
        }
    }

    pub fn failed(Failure { verdict, message }: Failure) -> Self {
        Self {
            verdict,
            fraction: 0.0,
            has_passed: false,
            details: Details { message, ..Details::default() },
            time: TimeUsed::default(),
            memory: ByteSize(0),
            rerun: None,
        }
    }

    /// `error` is what the compiler said about the test.
    pub fn not_compiled(error: &str) -> Self {
        Self::failed(Failure::new(Verdict::CompileError, format!("{NOT_COMPILED}\n{error}")))
    }
}

impl CaseRunner<'_> {
    /// Returns the outcome of a test, or of a file's tests, that a run has reported on.
    pub(super) fn reported_outcome(
        &self,
        test: &ReportedTest,
        status: Status,
        run: &AdapterRun,
    ) -> TestOutcome {
        let time = run.time_of(test);
        let mut details = test.details.clone();
        let mut fraction = f64::from(status == Status::Pass);
        if let (Some(score), Some(points)) = (test.score, test.points)
            && points > 0.0
        {
            fraction = (score / points).clamp(0.0, 1.0);
            if status == Status::Pass && fraction < 1.0 {
                details.message =
                    format!("it earned {} of {}", show_score(score), show_score(points));
            }
        }
        let mut verdict = match status {
            Status::Pass if fraction == 1.0 => Verdict::Accepted,
            Status::Pass | Status::Fail | Status::Skip => Verdict::WrongAnswer,
            Status::Error => Verdict::RuntimeError,
        };
        if status == Status::Skip {
            details.message = "the test was skipped".to_owned();
        }
        if time.cpu > self.limits.time {
            verdict = Verdict::TimeLimit;
            fraction = 0.0;
            let message = format!("used more than {} of CPU time", show_duration(self.limits.time));
            details = Details { message, ..Details::default() };
        }
        let Failure { verdict, message } =
            Failure::new(verdict, &details.message).or_judge_error(&run.facts);
        if verdict == Verdict::JudgeError {
            // A student sees this verdict's texts, and the run may have had hidden tests.
            details = Details::default();
        }
        details.message = message;
        TestOutcome {
            verdict,
            fraction,
            has_passed: status == Status::Pass,
            details,
            time,
            memory: run.facts.memory,
            rerun: None,
        }
    }

    /// Returns the outcome of a test during which, or before which, its run ended.
    pub(super) fn unfinished_outcome(
        &self,
        test: Option<&ReportedTest>,
        run: &AdapterRun,
    ) -> TestOutcome {
        let mut outcome = TestOutcome::failed(self.early_end(run));
        outcome.time = test.map(|test| run.time_of(test)).unwrap_or_default();
        outcome.memory = run.facts.memory;
        if outcome.verdict == Verdict::RuntimeError {
            outcome.details.trace = self.program.stderr_excerpt(&run.stderr);
        }
        outcome
    }

    pub fn test_result(&self, case: &Case, outcome: &TestOutcome) -> CaseResult {
        let mut result = CaseResult {
            verdict: outcome.verdict,
            fraction: outcome.fraction,
            cpu: outcome.time.cpu,
            wall: outcome.time.wall,
            memory: outcome.memory,
            rerun: outcome.rerun,
            ..CaseResult::skipped(case)
        };
        result.explanation.is_complete = true;
        if outcome.verdict == Verdict::Accepted {
            return result;
        }

        let readable = |text: &str| self.program.readable_stderr(text.trim_end().as_bytes());
        let excerpt = |text: &str| clip(text.as_bytes(), EXCERPT_LINES, EXCERPT_WIDTH);
        let Details { message, expected, got, trace, output } = &outcome.details;
        let message = readable(message.trim_start());
        let (summary, rest) = message.split_once('\n').unwrap_or((&message, ""));
        result.message = clip(summary.as_bytes(), 1, MESSAGE_WIDTH);

        let printed = if output.trim().is_empty() {
            String::new()
        } else {
            format!("It printed:\n{}", readable(output))
        };
        let parts = [rest, &readable(trace), &printed].map(|part| excerpt(part.trim_matches('\n')));
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        result.evidence = Some(Box::new(Evidence {
            answer: excerpt(expected.trim_end_matches('\n')),
            output: excerpt(got.trim_end_matches('\n')),
            details: parts.join("\n"),
            ..Evidence::default()
        }));
        if !case.sample && outcome.verdict == Verdict::RuntimeError {
            result.student_message = Some(HIDDEN_ERROR.to_owned());
        }
        result
    }
}
