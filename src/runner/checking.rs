//! Runs a program on a case and has its output checked, in as many passes as the checker asks for.
//!
//! Most problems have one pass. In a multi-pass problem the checker writes the input of the next
//! pass into its feedback folder, and the program is then run again on that input.

use std::path::Path;

use super::interaction::interact;
use super::transcript_answer::after_typed_input;
use super::{CaseInput, CaseRunner, CheckResult, RunError, RunOutput, SmallCase};
use crate::check::protocol::{FeedbackFiles, NEXT_PASS_FILE};
use crate::model::{Case, Failure, Verdict};
use crate::text::legacy_encoding;

/// A run whose output has been checked. A rejected output shows as the run's `failure`.
#[derive(Debug)]
pub struct CheckedRun {
    /// After several passes, this has the last pass's streams and the largest measurements.
    pub run: RunOutput,
    pub check: CheckResult,
    /// Whether the output was accepted only with the typed input in it.
    pub needed_echo: bool,
}

impl CaseRunner<'_> {
    /// Runs and checks a case. A case that is not UTF-8 has a second chance as UTF-8, to which the
    /// program's sources have been converted.
    pub fn run_and_check(&self, case: &Case) -> Result<CheckedRun, RunError> {
        let checked = self.run_passes(case)?;
        let verdict = checked.run.failure.as_ref().map(|failure| failure.verdict);
        if matches!(verdict, Some(Verdict::WrongAnswer | Verdict::RuntimeError))
            && let Some(files) = self.case_in_utf8(case)
        {
            let (converted, _folder) = files.in_place_of(case)?;
            let second = self.run_passes(&converted)?;
            if second.run.failure.is_none() {
                return Ok(second);
            }
        }
        Ok(checked)
    }

    /// Converts a case whose text is in a legacy encoding. If the program's source was in one too,
    /// that is taken to be the case's. Otherwise only an answer that is compared as text is converted.
    fn case_in_utf8(&self, case: &Case) -> Option<SmallCase> {
        let spec = self.tools.spec;
        let source_encoding = self.program.legacy_encoding();
        let compares_text = spec.check.checker.is_none() && !spec.check.comparison.reads_raw();
        if source_encoding.is_none() && !compares_text {
            return None;
        }
        let mut files = SmallCase::read(spec, case)?;
        let mut is_converted = false;
        let mut convert = |bytes: &mut Vec<u8>| {
            let Some(guessed) = legacy_encoding(bytes) else { return };
            let (text, _) = source_encoding.unwrap_or(guessed).decode_without_bom_handling(bytes);
            *bytes = text.into_owned().into();
            is_converted = true;
        };
        convert(&mut files.answer);
        if source_encoding.is_some() {
            convert(&mut files.input);
        }
        is_converted.then_some(files)
    }

    /// Runs and checks all passes of a case.
    fn run_passes(&self, case: &Case) -> Result<CheckedRun, RunError> {
        let mut feedback = FeedbackFiles::new();
        let input = CaseInput::of(self.tools.spec, case)?.given_to(&self.program);
        let mut checked = self.run_pass(&input, &mut feedback)?;
        let Some(checker) = &self.tools.spec.check.checker else { return Ok(checked) };

        let mut pass = 1;
        while checked.run.failure.is_none()
            && let Some(next_input) = feedback.remove(Path::new(NEXT_PASS_FILE))
        {
            pass += 1;
            if pass > checker.passes {
                let allowed = checker.passes;
                let key = match checker.package_rules {
                    Some(_) => "`limits.validation_passes` in problem.yaml",
                    None => "`passes` under [checker]",
                };
                let cause = format!("asked for pass {pass}, but {key} allows {allowed}");
                return Err(RunError::Checker(checker.program.path.clone(), cause));
            }
            let earlier = checked.run;
            let input = CaseInput::new(case, next_input.as_slice())?.given_to(&self.program);
            checked = self.run_pass(&input, &mut feedback)?;
            add_earlier_passes(&mut checked.run, earlier, pass);
        }
        Ok(checked)
    }

    /// Runs a model solution on a case, to get its output as an answer. If an interactor rejects
    /// the solution, that is the run's failure.
    pub fn solve(&self, case: &Case, feedback: &mut FeedbackFiles) -> Result<RunOutput, RunError> {
        let input = CaseInput::of(self.tools.spec, case)?.given_to(&self.program);
        let (mut run, interactor_result) = self.run_unchecked(&input, feedback)?;
        if let Some(CheckResult { accepted: false, difference, .. }) = interactor_result {
            run.failure.get_or_insert(Failure::new(Verdict::WrongAnswer, difference.message));
        }
        Ok(run)
    }

    /// Runs one pass without checking the output. In an interactive problem, the interactor's
    /// result is returned too.
    pub(super) fn run_unchecked(
        &self,
        input: &CaseInput<'_>,
        feedback: &mut FeedbackFiles,
    ) -> Result<(RunOutput, Option<CheckResult>), RunError> {
        let Some(interactor) = &self.tools.interactor else {
            return self.with_fair_timing(|sharing| Ok((self.run_plain(input, sharing)?, None)));
        };
        let (run, decision) =
            self.with_fair_timing(|sharing| interact(self, interactor, input, feedback, sharing))?;
        *feedback = decision.feedback;
        Ok((run, Some(decision.check)))
    }

    fn run_pass(
        &self,
        input: &CaseInput<'_>,
        feedback: &mut FeedbackFiles,
    ) -> Result<CheckedRun, RunError> {
        let (mut run, interactor_result) = self.run_unchecked(input, feedback)?;
        if let Some(failure) = run.failure.take() {
            run.failure = Some(failure.or_judge_error(&run.facts));
            let check = interactor_result.unwrap_or_default();
            return Ok(CheckedRun { run, check, needed_echo: false });
        }
        let mut check = match interactor_result {
            None => self.tools.check(input, &run.output, feedback)?,
            Some(first) if first.accepted && self.has_result_to_check(input.case, &run) => {
                let second = self.tools.check(input, &run.output, feedback)?;
                CheckResult { fraction: first.fraction * second.fraction, ..second }
            }
            Some(first) => first,
        };
        let mut needed_echo = false;
        // Where the answer equals the input, the echo alone would pass.
        if !check.accepted
            && !run.output.is_blank()
            && let Some(with_echo) = &run.output_with_echo
        {
            let second = self.tools.check(input, with_echo, feedback)?;
            needed_echo = second.accepted;
            if second.accepted || self.has_transcript_answer(input.case) {
                check = second;
            }
        }
        if !check.accepted {
            let wrong = Failure::new(Verdict::WrongAnswer, &check.difference.message);
            run.failure = Some(self.program.recognise_memory_failure(
                wrong.or_judge_error(&run.facts),
                &run.facts,
                &self.limits,
                &run.stderr,
            ));
        }
        Ok(CheckedRun { run, check, needed_echo })
    }

    /// Whether a case's answer holds its typed input, so that a difference is best shown with the
    /// input in the output too.
    fn has_transcript_answer(&self, case: &Case) -> bool {
        let files = SmallCase::read(self.tools.spec, case);
        files.is_some_and(|files| after_typed_input(&files.answer, &files.input).is_some())
    }

    /// Whether the interactor's result file must be checked too. A testlib interactor may write
    /// such a file, and leave the verdict to a second checker or to the comparison with the answer.
    fn has_result_to_check(&self, case: &Case, run: &RunOutput) -> bool {
        self.tools.checker.is_some() || (!run.output.is_blank() && case.answer.exists())
    }
}

/// Makes `run`, which is pass number `pass`, the record of all passes so far.
fn add_earlier_passes(run: &mut RunOutput, earlier: RunOutput, pass: u32) {
    run.facts.cpu = run.facts.cpu.max(earlier.facts.cpu);
    run.facts.wall = run.facts.wall.max(earlier.facts.wall);
    run.facts.memory = run.facts.memory.max(earlier.facts.memory);
    run.rerun = run.rerun.or(earlier.rerun);
    if !earlier.transcript.is_empty() {
        run.transcript = format!("{}\n(pass {pass})\n{}", earlier.transcript, run.transcript);
    }
    if let Some(failure) = &mut run.failure {
        failure.message = format!("in pass {pass}: {}", failure.message);
    }
}
