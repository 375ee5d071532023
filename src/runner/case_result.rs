//! Turns a checked run into the [`CaseResult`] that reports show, with evidence for a failure.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    CaseInput, CaseRunner, CheckResult, CheckedRun, RunError, RunOutput, file_error, open_case_file,
};
use crate::check::protocol::FeedbackFiles;
use crate::check::values::format_call;
use crate::model::{Case, CaseResult, Evidence, Failure, Verdict};
use crate::sandbox::host;
use crate::text::clip;

/// How many bytes of a stream are read to make its excerpt.
const EXCERPT_BYTES: u64 = 64 << 10;
/// The size of the excerpt of a failed case's input.
const EXCERPT_LINES: usize = 12;
const EXCERPT_WIDTH: usize = 100;
/// The most characters of each argument where a message names a function call.
const ARGUMENT_WIDTH: usize = 20;
/// The size of the excerpt of each stream, for someone who tries a program out.
const STREAM_LINES: usize = 200;
const STREAM_WIDTH: usize = 2000;

/// Which evidence a case's result carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum EvidenceMode {
    /// A case that fails has short excerpts around the first difference.
    #[default]
    OnFailure,
    /// Every case has the start of its input, its answer and the program's output.
    Streams,
    /// This is like `Streams`, for an input that has no answer. The output is not checked, so a run
    /// that ends well counts as accepted.
    StreamsUnchecked,
}

impl CaseRunner<'_> {
    /// Judges one case. The result has no score yet, since that depends on the case's group.
    pub fn judge_case(&self, case: &Case, mode: EvidenceMode) -> CaseResult {
        self.try_judge_case(case, mode).unwrap_or_else(|error| CaseResult {
            verdict: Verdict::JudgeError,
            message: error.to_string(),
            ..CaseResult::skipped(case)
        })
    }

    fn try_judge_case(&self, case: &Case, mode: EvidenceMode) -> Result<CaseResult, RunError> {
        let checked = if mode == EvidenceMode::StreamsUnchecked {
            let input = CaseInput::of(self.tools.spec, case)?.given_to(&self.program);
            let (run, _) = self.run_unchecked(&input, &mut FeedbackFiles::new())?;
            CheckedRun { run, check: CheckResult::default(), needed_echo: false }
        } else {
            self.run_and_check(case)?
        };
        if mode == EvidenceMode::OnFailure {
            return self.case_result(case, checked);
        }
        let mut streams = self.streams(case, &checked.run)?;
        let mut result = self.case_result(case, checked)?;
        if let Some(evidence) = result.evidence {
            streams.diff = evidence.diff;
        }
        result.evidence = Some(Box::new(streams));
        Ok(result)
    }

    /// Makes the result of a case that has been run and checked.
    pub fn case_result(&self, case: &Case, checked: CheckedRun) -> Result<CaseResult, RunError> {
        let CheckedRun { mut run, mut check, .. } = checked;
        let mut result = CaseResult {
            verdict: Verdict::Accepted,
            cpu: run.facts.cpu,
            wall: run.facts.wall,
            memory: run.facts.memory,
            message: check.difference.message,
            student_message: check.student_message,
            fraction: check.fraction,
            points: check.points,
            rerun: run.rerun,
            ..CaseResult::skipped(case)
        };
        let Some(failure) = run.failure.take() else { return Ok(result) };
        let failure = self.missing_locale(&failure).unwrap_or(failure);
        result.verdict = failure.verdict;
        result.message = failure.message;
        if self.explains {
            result.explanation = self.explain(case, &run, result.verdict);
        }
        if result.verdict == Verdict::WrongAnswer && self.shows_start_of_output(case) {
            let output = start_of(run.output.reader(), &case.input)?;
            let answer = self.start_of_file(&case.answer).unwrap_or_default();
            check.difference.output = clip(&output, EXCERPT_LINES, EXCERPT_WIDTH);
            check.difference.answer = clip(&answer, EXCERPT_LINES, EXCERPT_WIDTH);
        }

        let input = self.start_of_file(&case.input)?;
        // A UTF-8 error without a length only means that the excerpt ends inside a character.
        if std::str::from_utf8(&input).is_err_and(|error| error.error_len().is_some()) {
            result.message += " (the input is not UTF-8, which programs are told to expect)";
        }
        let function = self.tools.spec.build.function.as_ref();
        if let Some(function) = function
            && result.verdict == Verdict::WrongAnswer
        {
            let separator = if result.message.is_empty() { "" } else { ": " };
            result.message =
                format_call(function, &input, ARGUMENT_WIDTH) + separator + &result.message;
        }
        result.evidence = Some(Box::new(Evidence {
            input: match function {
                Some(function) => format_call(function, &input, EXCERPT_WIDTH),
                None => clip(&input, EXCERPT_LINES, EXCERPT_WIDTH),
            },
            answer: check.difference.answer,
            output: check.difference.output,
            diff: check.difference.diff,
            stderr: self.program.stderr_excerpt(&run.stderr),
            transcript: run.transcript,
            details: String::new(),
        }));
        Ok(result)
    }

    /// Blames the host for a failure of a program that asks for a locale which is not installed.
    fn missing_locale(&self, failure: &Failure) -> Option<Failure> {
        if !matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            return None;
        }
        let name = self.program.locales().into_iter().find(|name| !host::has_locale(name))?;
        let message = format!(
            "the program asks for the locale {name}, which this machine lacks; install it, as with \
             `apt install locales-all`, and judge again"
        );
        Some(Failure::new(Verdict::JudgeError, message))
    }

    /// Returns the start of each of a run's streams.
    fn streams(&self, case: &Case, run: &RunOutput) -> Result<Evidence, RunError> {
        let output = run.output_with_echo.as_ref().unwrap_or(&run.output);
        let mut evidence = Evidence {
            input: stream_excerpt(&self.start_of_file(&case.input)?),
            output: stream_excerpt(&start_of(output.reader(), &case.input)?),
            stderr: self.program.stderr_excerpt(&run.stderr),
            transcript: run.transcript.clone(),
            ..Evidence::default()
        };
        if case.answer.exists() {
            evidence.answer = stream_excerpt(&self.start_of_file(&case.answer)?);
        }
        Ok(evidence)
    }

    /// Whether a wrong output is shown from its start. A checker program gives no excerpts, and a
    /// comparison that picks or reorders lines gives some that mislead on their own.
    fn shows_start_of_output(&self, case: &Case) -> bool {
        let spec = self.tools.spec;
        let comparison = case.comparison.as_ref().unwrap_or(&spec.check.comparison);
        let rearranges = comparison.extract.is_some() || comparison.any_order;
        self.tools.interactor.is_none()
            && (self.tools.checker.is_some() || (rearranges && spec.build.function.is_none()))
    }

    fn start_of_file(&self, path: &Path) -> Result<Vec<u8>, RunError> {
        start_of(open_case_file(self.tools.spec, path)?, path)
    }
}

/// Reads as much of a stream as an excerpt needs. An error names `path`.
fn start_of(stream: impl Read, path: &Path) -> Result<Vec<u8>, RunError> {
    let mut bytes = Vec::new();
    stream.take(EXCERPT_BYTES).read_to_end(&mut bytes).map_err(file_error(path))?;
    Ok(bytes)
}

fn stream_excerpt(start: &[u8]) -> String {
    let mut text = clip(start, STREAM_LINES, STREAM_WIDTH);
    if start.len() as u64 == EXCERPT_BYTES && !text.ends_with('…') {
        text.push('…');
    }
    text
}
