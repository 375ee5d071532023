//! The result of one case, with the evidence for a failure.

use std::io::Read;
use std::time::Duration;

use super::Aim;
use crate::check::protocol::Feedback;
use crate::check::values::call;
use crate::exam::{Exam, ExamError, Finding, Sitting, Trial};
use crate::model::{Case, CaseResult, Evidence, Failure, Verdict};
use crate::text::clip;
use crate::units::ByteSize;

const INPUT_LINES: usize = 12;
const INPUT_WIDTH: usize = 100;
/// The characters of each argument where a message names a call.
const ARGUMENT_WIDTH: usize = 20;
/// The part of an input that is read to make its excerpt.
const INPUT_START: u64 = 64 << 10;
/// How much of each stream is shown to someone who tries a program out.
const STREAM_LINES: usize = 200;
const STREAM_WIDTH: usize = 2000;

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
        student_message: None,
        fraction: 0.0,
        points: None,
        rerun: None,
        reused: false,
        evidence: None,
    }
}

/// The case's result. Its score is left to the group's rule.
pub fn run(exam: &Exam<'_>, case: &Case, aim: Aim) -> CaseResult {
    try_run(exam, case, aim).unwrap_or_else(|error| CaseResult {
        verdict: Verdict::JudgeError,
        message: error.to_string(),
        ..skipped(case)
    })
}

fn try_run(exam: &Exam<'_>, case: &Case, aim: Aim) -> Result<CaseResult, ExamError> {
    let sitting = if aim == Aim::StreamsUnchecked {
        let (trial, _) = exam.attempt(&exam.panel.input(case)?, &mut Feedback::new())?;
        Sitting { trial, finding: Finding::default() }
    } else {
        exam.sit(case)?
    };
    examine(exam, case, sitting, aim)
}

/// The result of a case that has been run.
pub fn examine(
    exam: &Exam<'_>,
    case: &Case,
    sitting: Sitting,
    aim: Aim,
) -> Result<CaseResult, ExamError> {
    let streams = (aim != Aim::Verdict).then(|| streams(exam, case, &sitting.trial)).transpose()?;
    let mut result = result_of(exam, case, sitting)?;
    if let Some(streams) = streams {
        let diff = result.evidence.map(|evidence| evidence.diff).unwrap_or_default();
        result.evidence = Some(Box::new(Evidence { diff, ..streams }));
    }
    Ok(result)
}

fn streams(exam: &Exam<'_>, case: &Case, trial: &Trial) -> Result<Evidence, ExamError> {
    let start = |stream: &mut dyn Read| {
        let mut bytes = Vec::new();
        let read = stream.take(INPUT_START).read_to_end(&mut bytes);
        read.map_err(|error| ExamError::File(case.input.clone(), error))?;
        let mut text = clip(&bytes, STREAM_LINES, STREAM_WIDTH);
        if bytes.len() as u64 == INPUT_START && !text.ends_with('…') {
            text.push('…');
        }
        Ok::<_, ExamError>(text)
    };
    let has_answer = case.answer.exists();
    Ok(Evidence {
        input: start(&mut exam.panel.open(&case.input)?)?,
        answer: if has_answer {
            start(&mut exam.panel.open(&case.answer)?)?
        } else {
            String::new()
        },
        output: start(&mut trial.output.reader())?,
        diff: String::new(),
        stderr: exam.program.excerpt(&trial.stderr),
        transcript: trial.transcript.clone(),
    })
}

fn result_of(exam: &Exam<'_>, case: &Case, sitting: Sitting) -> Result<CaseResult, ExamError> {
    let Sitting { trial, finding } = sitting;
    let mut result = CaseResult {
        verdict: Verdict::Accepted,
        cpu: trial.facts.cpu,
        wall: trial.facts.wall,
        memory: trial.facts.memory,
        student_message: finding.for_student,
        fraction: finding.fraction,
        points: finding.points,
        rerun: trial.rerun,
        ..skipped(case)
    };
    let difference = finding.difference;
    let Some(Failure { verdict, message }) = trial.failure else {
        return Ok(CaseResult { message: difference.message, ..result });
    };

    let mut input = Vec::new();
    let read = exam.panel.open(&case.input)?.take(INPUT_START).read_to_end(&mut input);
    read.map_err(|error| ExamError::File(case.input.clone(), error))?;
    (result.verdict, result.message) = (verdict, message);
    if std::str::from_utf8(&input).is_err_and(|error| error.error_len().is_some()) {
        result.message += " (the input is not UTF-8, which programs are told to expect)";
    }
    let function = exam.panel.problem.recipe.function.as_ref();
    if let Some(function) = function.filter(|_| verdict == Verdict::WrongAnswer) {
        let joint = if result.message.is_empty() { "" } else { ": " };
        result.message = call(function, &input, ARGUMENT_WIDTH) + joint + &result.message;
    }
    result.evidence = Some(Box::new(Evidence {
        input: match function {
            Some(function) => call(function, &input, INPUT_WIDTH),
            None => clip(&input, INPUT_LINES, INPUT_WIDTH),
        },
        answer: difference.answer,
        output: difference.output,
        diff: difference.diff,
        stderr: exam.program.excerpt(&trial.stderr),
        transcript: trial.transcript,
    }));
    Ok(result)
}
