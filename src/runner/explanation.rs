//! Finds what a failed run shows about its own cause, without running anything: a looser comparison
//! that would accept its output, or the line at which it crashed.
//!
//! This is done for every failed case, so that the teacher can be told exactly which scores a setting
//! would move. `judge::advice` goes on from here with experiments.

use regex::bytes::regex;

use super::transcript_answer::after_typed_input;
use super::{CaseRunner, RunOutput, SmallCase};
use crate::check::Comparer;
use crate::model::{Advice, AdviceKind, Case, Comparison, ComparisonMode, Explanation, Verdict};
use crate::sandbox::Ending;

/// A change that makes a comparison accept more.
type Loosen = fn(&mut Comparison);

/// The looser comparisons, from the most telling to the least. Each does what
/// [`AdviceKind::setting`] says.
const LOOSER_COMPARISONS: [(AdviceKind, Loosen); 8] = [
    (AdviceKind::Whitespace, |settings| settings.mode = ComparisonMode::Tokens),
    (AdviceKind::LetterCase, |settings| settings.ignore_case = true),
    (AdviceKind::LeadingZeros, |settings| settings.mode = ComparisonMode::Numbers),
    (AdviceKind::NumberFormat, |settings| {
        settings.mode = ComparisonMode::Tokens;
        settings.abs_tolerance.get_or_insert(0.0);
    }),
    (AdviceKind::DecimalComma, |settings| settings.decimal_comma = true),
    (AdviceKind::LineOrder, |settings| settings.any_order = true),
    (AdviceKind::Prompts, |settings| settings.mode = ComparisonMode::Contains),
    (AdviceKind::Wording, |settings| settings.mode = ComparisonMode::Numbers),
];

/// A failed run's output, beside its case's files and the comparison that applies to them.
struct Texts<'a> {
    case: SmallCase,
    output: Vec<u8>,
    comparison: &'a Comparison,
}

impl CaseRunner<'_> {
    /// Explains a run that failed with `verdict`.
    pub(super) fn explain(&self, case: &Case, run: &RunOutput, verdict: Verdict) -> Explanation {
        match verdict {
            Verdict::WrongAnswer => {
                self.texts(case, run).map(|texts| texts.explain_difference()).unwrap_or_default()
            }
            Verdict::RuntimeError => self.explain_crash(case, run),
            Verdict::MemoryLimit if self.is_over_only_with_output_file(run) => Explanation {
                advice: vec![Advice::new(AdviceKind::OutputFile)],
                ..Default::default()
            },
            _ => Explanation::default(),
        }
    }

    /// Reads the texts, if they are small and the built-in comparison of texts checks them.
    fn texts<'s>(&'s self, case: &'s Case, run: &RunOutput) -> Option<Texts<'s>> {
        let spec = self.tools.spec;
        if spec.check.checker.is_some() || spec.build.function.is_some() {
            return None;
        }
        let files = SmallCase::read(spec, case)?;
        let output = match &run.output_with_echo {
            Some(with_echo) if after_typed_input(&files.answer, &files.input).is_some() => {
                with_echo
            }
            _ => &run.output,
        };
        Some(Texts {
            output: SmallCase::read_small(output.reader())?,
            case: files,
            comparison: case.comparison.as_ref().unwrap_or(&spec.check.comparison),
        })
    }

    fn explain_crash(&self, case: &Case, run: &RunOutput) -> Explanation {
        let stderr = self.program.readable_stderr(&run.stderr);
        let line = self.program.own_line_in(&stderr);
        let texts = self.texts(case, run).filter(|texts| !texts.output.trim_ascii().is_empty());
        let is_right_with = |loosen| texts.as_ref().is_some_and(|texts| texts.passes(loosen));
        let has_exited = run.facts.stop.is_none() && matches!(run.facts.ending, Ending::Exit(_));

        let mut explanation = Explanation::default();
        if has_exited && is_right_with(|_| {}) {
            explanation.near_misses.push(AdviceKind::ExitCode);
        }
        let advice = if let Some(report) = self.program.sanitizer_report(&stderr) {
            Advice { kind: AdviceKind::Sanitizer, line: report.line, detail: report.message }
        } else if let Some(hint) = self.program.error_output_hint(&stderr) {
            Advice { line, ..Advice::hint(hint) }
        } else if !explanation.near_misses.is_empty() {
            Advice { line, ..Advice::new(AdviceKind::ExitCode) }
        } else if is_right_with(|settings| settings.mode = ComparisonMode::Contains) {
            Advice { line, ..Advice::new(AdviceKind::LateFailure) }
        } else if line.is_some() {
            Advice { line, ..Advice::new(AdviceKind::Crash) }
        } else {
            return explanation;
        };
        explanation.advice.push(advice);
        explanation
    }

    fn is_over_only_with_output_file(&self, run: &RunOutput) -> bool {
        let file_size = std::io::copy(&mut run.output.reader(), &mut std::io::sink()).unwrap_or(0);
        self.tools.spec.run.staging.output_name.is_some()
            && run.facts.memory > self.limits.memory
            // The file grows between two samples of memory, so it must also be a large part.
            && file_size > self.limits.memory.0 / 4
            && run.facts.memory.0.saturating_sub(file_size) <= self.limits.memory.0
    }
}

impl Texts<'_> {
    fn passes(&self, loosen: Loosen) -> bool {
        self.passes_against(&self.case.answer, loosen)
    }

    fn passes_against(&self, answer: &[u8], loosen: Loosen) -> bool {
        let mut settings = self.comparison.clone();
        loosen(&mut settings);
        accepts(&settings, answer, &self.output)
    }

    fn explain_difference(&self) -> Explanation {
        let mut near_misses = Vec::new();
        for (kind, loosen) in LOOSER_COMPARISONS {
            if self.passes(loosen) {
                near_misses.push(kind);
            }
        }
        let mut kind = near_misses.iter().copied().find(|&kind| self.is_telling(kind));
        if self.is_right_without_eof() {
            kind = Some(AdviceKind::PrintedEof);
        }
        if kind.is_none()
            && let Some(result) = after_typed_input(&self.case.answer, &self.case.input)
            && !result.trim_ascii().is_empty()
            && self.passes_against(&result, |settings| settings.mode = ComparisonMode::Contains)
        {
            kind = Some(AdviceKind::OtherPrompts);
        }
        Explanation {
            advice: Vec::from_iter(kind.map(Advice::new)),
            near_misses,
            is_complete: false,
        }
    }

    /// Whether the output passes without the bytes that C's `putchar(EOF)` prints.
    fn is_right_without_eof(&self) -> bool {
        let mut output = self.output.clone();
        output.retain(|&byte| byte != 0xFF);
        output.len() < self.output.len() && accepts(self.comparison, &self.case.answer, &output)
    }

    /// Whether passing the comparison of this kind says something. The loosest ones also accept
    /// outputs that are simply wrong.
    fn is_telling(&self, kind: AdviceKind) -> bool {
        let answer = &self.case.answer;
        let letters = |text: &[u8]| {
            text.iter().filter(|&&byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count()
        };
        match kind {
            AdviceKind::Prompts => {
                !answer.trim_ascii().is_empty() && letters(&self.output) > letters(answer)
            }
            AdviceKind::LeadingZeros => {
                let zeros = regex!(r"(?-u)(^|[^0-9.])0+([0-9])");
                let without_zeros = |text| zeros.replace_all(text, b"$1$2");
                accepts(self.comparison, &without_zeros(answer), &without_zeros(&self.output))
            }
            AdviceKind::Wording => answer.iter().any(u8::is_ascii_digit),
            _ => true,
        }
    }
}

fn accepts(settings: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    Comparer::new(settings)
        .is_ok_and(|comparer| matches!(comparer.compare(answer, output), Ok(None)))
}
