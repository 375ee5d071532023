//! What a student may see of a result. Every result that reaches a student passes through here.
//!
//! Each struct below is built field by field, never with `..`. So a new field of a result does not
//! compile until somebody has decided whether students may see it.

use std::ops::Deref;
use std::time::Duration;

use super::{
    Advice, CaseResult, Disclosure, Evidence, Explanation, GroupResult, JobResult, Judgement,
    Outcome, Row, Verdict, Workflow,
};
use crate::units::ByteSize;

/// The words in a case's message that an exit code follows.
const EXIT_CODE: &str = "exit code ";
/// Replaces the message of a judge error, which may quote a checker or name the teacher's files.
const NOT_YOUR_FAULT: &str =
    "Judging failed for a reason that is not yours. Your teacher has the details.";

/// A row without what its student may not see. Code that writes to students takes this type.
#[derive(Clone, Debug)]
pub struct StudentView(Row);

impl StudentView {
    /// `hidden` says how much of the hidden cases to show. Samples are always shown in full.
    pub fn new(row: &Row, hidden: Disclosure) -> Self {
        let outcome = match &row.outcome {
            Outcome::Judged(judgement) => Outcome::Judged(judgement_view(judgement, hidden)),
            Outcome::Missing(_) | Outcome::Unreadable(_) | Outcome::Ambiguous(_) => {
                row.outcome.clone()
            }
        };
        let result = JobResult {
            problem: row.problem.clone(),
            submission: row.submission.clone(),
            max_score: row.max_score,
            limits: row.limits,
            sandbox: row.sandbox,
            language: row.language.clone(),
            toolchain: row.toolchain.clone(),
            entry: row.entry.clone(),
            worker: None,
            outcome,
            is_partial: row.is_partial,
        };
        let workflow = match &row.workflow {
            Workflow::Grade { student } => Workflow::Grade { student: student.clone() },
            Workflow::Judge | Workflow::Verify(_) => Workflow::Judge,
        };
        // A student is not shown a failing input for an accepted program. The teacher decides
        // whether to mention it.
        let counterexample = match &row.counterexample {
            Some(case) if row.verdict() != Some(Verdict::Accepted) => {
                Some(Box::new(case_view(case, Disclosure::Full)))
            }
            _ => None,
        };
        Self(Row { result, workflow, counterexample })
    }

    pub fn into_row(self) -> Row {
        self.0
    }
}

impl Deref for StudentView {
    type Target = Row;

    fn deref(&self) -> &Row {
        &self.0
    }
}

fn judgement_view(judgement: &Judgement, hidden: Disclosure) -> Judgement {
    let mut cases = Vec::new();
    for case in &judgement.cases {
        let level = if case.sample { Disclosure::Full } else { hidden };
        if level > Disclosure::None {
            cases.push(case_view(case, level));
        }
    }
    let message = match judgement.verdict {
        Verdict::JudgeError => NOT_YOUR_FAULT,
        _ => &judgement.message,
    };
    Judgement {
        verdict: judgement.verdict,
        earned: judgement.earned,
        message: message.to_owned(),
        warnings: judgement.warnings.clone(),
        advice: judgement.advice.clone(),
        groups: judgement.groups.iter().map(group_view).collect(),
        cases,
    }
}

fn group_view(group: &GroupResult) -> GroupResult {
    GroupResult {
        name: group.name.clone(),
        verdict: group.verdict,
        score: group.score,
        max_score: group.max_score,
        note: group.note.clone(),
    }
}

fn case_view(case: &CaseResult, level: Disclosure) -> CaseResult {
    // A program could leak a hidden input through its time, its memory or the way that it fails.
    let shows_run = level >= Disclosure::Message;
    let message = match (&case.student_message, case.verdict) {
        _ if !shows_run => "",
        (_, Verdict::JudgeError) => NOT_YOUR_FAULT,
        (Some(from_checker), Verdict::Accepted | Verdict::WrongAnswer) => from_checker,
        (Some(harmless), Verdict::RuntimeError)
            if level < Disclosure::Full && !harmless.is_empty() =>
        {
            harmless
        }
        // The built-in comparison quotes the answer.
        (None, Verdict::WrongAnswer) if level < Disclosure::Full => "",
        // An exit code would pass on a whole byte of the input.
        (_, Verdict::RuntimeError)
            if level < Disclosure::Input && case.message.contains(EXIT_CODE) =>
        {
            "it ended with an error"
        }
        _ => &case.message,
    };
    let evidence = case.evidence.as_deref().and_then(|evidence| evidence_view(evidence, level));
    CaseResult {
        name: case.name.clone(),
        group: case.group.clone(),
        sample: case.sample,
        verdict: case.verdict,
        // A program can choose its partial credit from its input. Reports write NaN as null.
        score: if shows_run { case.score } else { f64::NAN },
        cpu: if shows_run { case.cpu } else { Duration::ZERO },
        wall: if shows_run { case.wall } else { Duration::ZERO },
        memory: if shows_run { case.memory } else { ByteSize(0) },
        message: message.to_owned(),
        student_message: None,
        fraction: if shows_run {
            case.fraction
        } else {
            f64::from(case.verdict == Verdict::Accepted)
        },
        points: if shows_run { case.points } else { None },
        rerun: None,
        reused: false,
        evidence: evidence.map(Box::new),
        explanation: explanation_view(&case.explanation, level),
    }
}

fn explanation_view(explanation: &Explanation, level: Disclosure) -> Explanation {
    let advice = match level {
        Disclosure::None | Disclosure::Verdict => Vec::new(),
        Disclosure::Message | Disclosure::Input => {
            explanation.advice.iter().map(Advice::brief).collect()
        }
        Disclosure::Full => explanation.advice.clone(),
    };
    Explanation { advice, near_misses: Vec::new(), is_complete: false }
}

fn evidence_view(evidence: &Evidence, level: Disclosure) -> Option<Evidence> {
    if level < Disclosure::Input {
        return None;
    }
    let if_full = |text: &str| if level == Disclosure::Full { text } else { "" }.to_owned();
    Some(Evidence {
        input: evidence.input.clone(),
        answer: if_full(&evidence.answer),
        output: if_full(&evidence.output),
        diff: if_full(&evidence.diff),
        stderr: if_full(&evidence.stderr),
        transcript: if_full(&evidence.transcript),
        details: if_full(&evidence.details),
    })
}
