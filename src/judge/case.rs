//! Runs a program on one case and checks its output.

use std::io::Read;
use std::time::Duration;

use crate::check::{Comparer, Difference};
use crate::language::{BuildError, Program};
use crate::model::{Case, CaseResult, Evidence, Failure, Problem, Verdict};
use crate::prepare::{Trial, TrialError, open_case_file, run_case};
use crate::text::clip;
use crate::units::ByteSize;

const INPUT_LINES: usize = 12;
const INPUT_WIDTH: usize = 100;
/// The part of an input that is read to make its excerpt.
const INPUT_START: u64 = 64 << 10;

/// A program and the problem that it is judged on.
pub struct Examiner<'a> {
    problem: &'a Problem,
    program: Program<'a>,
    comparer: Comparer,
}

pub fn skipped(case: &Case) -> CaseResult {
    CaseResult {
        name: case.name.clone(),
        group: case.group.clone(),
        sample: case.sample,
        verdict: Verdict::Skipped,
        score: 0.0,
        cpu: Duration::ZERO,
        wall: Duration::ZERO,
        memory: ByteSize(0),
        message: String::new(),
        rerun: None,
        evidence: None,
    }
}

impl<'a> Examiner<'a> {
    pub fn new(problem: &'a Problem, program: Program<'a>) -> Result<Self, BuildError> {
        let comparer = Comparer::new(&problem.comparison)
            .map_err(|error| BuildError::Internal(error.to_string()))?;
        Ok(Self { problem, program, comparer })
    }

    /// The case's result. Its score is left to the group's rule.
    pub fn examine(&self, case: &Case) -> CaseResult {
        self.try_examine(case).unwrap_or_else(|error| CaseResult {
            verdict: Verdict::JudgeError,
            message: error.to_string(),
            ..skipped(case)
        })
    }

    fn try_examine(&self, case: &Case) -> Result<CaseResult, TrialError> {
        let Trial { facts, mut failure, output, stderr, rerun } =
            run_case(&self.program, self.problem, case)?;
        let mut difference = Difference::default();
        if failure.is_none() {
            let answer = open_case_file(self.problem, &case.answer)?;
            let compared = self.comparer.compare(answer, output.reader());
            if let Some(found) =
                compared.map_err(|error| TrialError::File(case.answer.clone(), error))?
            {
                let wrong = Failure::new(Verdict::WrongAnswer, &found.message);
                failure = Some(self.program.diagnose(wrong, &facts, &self.problem.limits, &stderr));
                difference = found;
            }
        }

        let mut result = CaseResult {
            verdict: Verdict::Accepted,
            cpu: facts.cpu,
            wall: facts.wall,
            memory: facts.memory,
            rerun,
            ..skipped(case)
        };
        if let Some(Failure { verdict, message }) = failure {
            let mut input = Vec::new();
            let read = open_case_file(self.problem, &case.input)?
                .take(INPUT_START)
                .read_to_end(&mut input);
            read.map_err(|error| TrialError::File(case.input.clone(), error))?;
            (result.verdict, result.message) = (verdict, message);
            if std::str::from_utf8(&input).is_err_and(|error| error.error_len().is_some()) {
                result.message += " (the input is not UTF-8, which programs are told to expect)";
            }
            result.evidence = Some(Box::new(Evidence {
                input: clip(&input, INPUT_LINES, INPUT_WIDTH),
                answer: difference.answer,
                output: difference.output,
                diff: difference.diff,
                stderr: self.program.excerpt(&stderr),
            }));
        }
        Ok(result)
    }
}
