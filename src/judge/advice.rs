//! Finds out why a submission failed, by running one failed case again with one thing changed.
//!
//! `runner::explanation` has already found what the failed run itself shows. The experiments here are
//! made only if that does not settle the cause. No result of theirs reaches a verdict or a score.

use std::time::Duration;

use crate::language::{BuildRequest, Builder};
use crate::model::{Advice, AdviceKind, Case, CaseResult, Verdict, case_to_explain};
use crate::runner::{CaseRunner, CheckedRun, SmallCase};
use crate::units::ByteSize;

/// A longer input is not one that anybody would type.
const MAX_TYPED_LINES: usize = 200;
/// Sanitizers need several times the program's own memory and time, and some of both to start.
const SANITIZER_COST: u32 = 3;
const SANITIZER_MEMORY: ByteSize = ByteSize::mib(256);
const SANITIZER_TIME: Duration = Duration::from_secs(1);

/// Makes experiments with one built submission.
pub struct Adviser<'a> {
    pub runner: &'a CaseRunner<'a>,
    pub builder: &'a Builder,
    /// The request that built the submission.
    pub request: BuildRequest<'a>,
}

impl Adviser<'_> {
    /// Completes the explanation of the case that the advice is to come from. Returns the advice that
    /// comes from the sources, and from no run.
    pub fn advise(&self, results: &mut [CaseResult]) -> Vec<Advice> {
        let Some(index) = case_to_explain(results) else { return Vec::new() };
        // The result cache has the explanation of a case that it supplied.
        if !results[index].reused {
            self.experiment(&self.runner.tools.spec.cases[index], &mut results[index]);
        }

        let program = &self.runner.program;
        let mut advice: Vec<_> = program.source_hints().into_iter().map(Advice::hint).collect();
        let failed = results.iter().filter(|case| case.verdict.is_failure()).count();
        let passed = results.iter().filter(|case| case.verdict == Verdict::Accepted).count();
        if failed > passed {
            advice.extend(self.about_input_file());
        }
        if passed == 0 {
            advice.extend(self.about_missing_function());
        }
        advice
    }

    fn experiment(&self, case: &Case, result: &mut CaseResult) {
        result.explanation.is_complete = true;
        let explanation = &result.explanation;
        let leaves_cause_open = |advice: &Advice| {
            matches!(
                advice.kind,
                AdviceKind::Crash | AdviceKind::LateFailure | AdviceKind::OtherPrompts
            )
        };
        if !explanation.advice.iter().all(leaves_cause_open) {
            return;
        }

        let files = SmallCase::read(self.runner.tools.spec, case);
        let typed = files.as_ref().and_then(|files| self.try_typing(case, files, result.verdict));
        let newline = files.and_then(|files| self.try_final_newline(case, files));
        let has_line = explanation.advice.iter().any(|advice| advice.line.is_some());
        let is_echo = typed.as_ref().is_some_and(|advice| advice.kind == AdviceKind::EchoedInput);
        let about_code = if has_line || is_echo { None } else { self.try_sanitizers(case, result) };

        // A program with undefined behaviour may pass with typed input by mere chance.
        let found = Vec::from_iter(newline.into_iter().chain(about_code.or(typed)));
        if !found.is_empty() {
            // A crash keeps its line, even if a change of input avoids it.
            result.explanation.advice.retain(|advice| advice.line.is_some());
            result.explanation.advice.splice(..0, found);
        }
    }

    fn try_typing(&self, case: &Case, files: &SmallCase, verdict: Verdict) -> Option<Advice> {
        let spec = self.runner.tools.spec;
        let lines = files.input.split_inclusive(|&byte| byte == b'\n').count();
        let could_matter = matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && (1..=MAX_TYPED_LINES).contains(&lines)
            && !spec.run.typed
            && !spec.is_interactive()
            && spec.build.function.is_none();
        if !could_matter {
            return None;
        }
        let typing = CaseRunner { is_typed: true, ..self.runner.clone() };
        if typing.run_and_check(case).ok().filter(has_passed)?.needed_echo {
            return Some(Advice::new(AdviceKind::EchoedInput));
        }
        (lines > 1).then(|| Advice::new(AdviceKind::TypedInput))
    }

    fn try_final_newline(&self, case: &Case, mut files: SmallCase) -> Option<Advice> {
        if *files.input.last()? == b'\n' || self.runner.tools.spec.is_interactive() {
            return None;
        }
        files.input.push(b'\n');
        let (changed, _folder) = files.in_place_of(case).ok()?;
        self.runner.run_and_check(&changed).ok().filter(has_passed)?;
        Some(Advice::new(AdviceKind::FinalNewline))
    }

    /// Runs the case without optimisation and with sanitizers. If that shows nothing, a warning from
    /// the ordinary build may.
    fn try_sanitizers(&self, case: &Case, result: &CaseResult) -> Option<Advice> {
        let verdict = result.verdict;
        let program = &self.runner.program;
        let warning = program.serious_warning().map(|warning| Advice {
            kind: AdviceKind::Warning,
            line: warning.line,
            detail: warning.message,
        });
        // A problem's own build command takes no flags.
        if !program.can_be_diagnosed() || !self.request.spec.command.is_empty() {
            return warning;
        }
        let build = self.builder.build(BuildRequest { is_diagnostic: true, ..self.request });
        let Ok(diagnostic) = build.program else { return warning };
        let mut runner = CaseRunner { program: diagnostic, headroom: 1.0, ..self.runner.clone() };
        runner.limits.memory = ByteSize(runner.limits.memory.0 + SANITIZER_MEMORY.0);
        if verdict != Verdict::TimeLimit {
            runner.limits.time = runner.limits.time * SANITIZER_COST + SANITIZER_TIME;
        }
        let Ok(checked) = runner.run_and_check(case) else { return warning };

        let stderr = runner.program.readable_stderr(&checked.run.stderr);
        match runner.program.sanitizer_report(&stderr) {
            Some(report) if report.line.is_some() || warning.is_none() => {
                let is_endless = matches!(verdict, Verdict::TimeLimit | Verdict::OutputLimit)
                    && report.message.contains("integer overflow");
                let kind = if is_endless { AdviceKind::EndlessLoop } else { AdviceKind::Sanitizer };
                Some(Advice { kind, line: report.line, detail: report.message })
            }
            // With more memory, a program that only lacked memory passes too.
            None if warning.is_none()
                && has_passed(&checked)
                && verdict != Verdict::MemoryLimit =>
            {
                Some(Advice::new(AdviceKind::Optimisation))
            }
            // A variable that only may be unset is no likely cause of what both builds print alike.
            None if verdict == Verdict::WrongAnswer
                && checked.check.difference.message == result.message =>
            {
                warning.filter(|warning| !warning.detail.contains("may be used uninit"))
            }
            _ => warning,
        }
    }

    /// Advises a program whose source names an input file that the problem does not give it.
    fn about_input_file(&self) -> Option<Advice> {
        let staging = &self.runner.tools.spec.run.staging;
        let given_names =
            || staging.input_names.iter().chain(staging.files.iter().map(|file| &file.name));
        let is_given =
            |name: &str| given_names().any(|given| given.as_os_str().eq_ignore_ascii_case(name));
        let name = self.runner.program.mentioned_input_names().find(|name| !is_given(name))?;
        Some(Advice::hint(match staging.input_names.first() {
            Some(given) => format!(
                "The source names the file {name}, but this problem's input is in {}.",
                given.display()
            ),
            None => format!(
                "The source names the file {name}, which this problem does not provide. Read standard \
                 input instead, or add `input = \"{name}\"` under [run] in problem.toml."
            ),
        }))
    }

    /// Advises a source that was meant to define the problem's function, but ran as a whole program.
    fn about_missing_function(&self) -> Option<Advice> {
        let signature = self.runner.tools.spec.build.function.as_ref()?;
        self.runner.program.is_built_without_driver().then(|| {
            Advice::hint(format!(
                "No function `{signature}` was found, and the source reads standard input, so it was \
                 run as a whole program."
            ))
        })
    }
}

fn has_passed(checked: &CheckedRun) -> bool {
    checked.run.failure.is_none()
}
