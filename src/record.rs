//! The form in which a job's result leaves the process: into the server's database, into the result
//! cache, and from a worker to its coordinator.
//!
//! The model's own result types cannot be serialized, so changing them changes no stored or sent
//! data. These types change only on purpose:
//!
//! - The database holds them as JSON for good. So no field is renamed, and a new one has a default.
//! - The cluster sends them without field names. So any change needs a new protocol version.
//!
//! The fixtures from release 0.1.0 test the first rule, and `cluster::protocol` tests the second.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{
    Advice, AdviceKind, CaseResult, Evidence, Explanation, GroupResult, JobResult, Judgement,
    Limits, Outcome, Rerun, SourceLine, Verdict,
};
use crate::sandbox::Isolation;
use crate::units::ByteSize;

/// A [`JobResult`] that can be serialized.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultRecord {
    problem: String,
    submission: String,
    max_score: f64,
    limits: Limits,
    sandbox: Isolation,
    language: Option<String>,
    toolchain: Option<String>,
    entry: Option<String>,
    worker: Option<String>,
    status: Status,
    /// This is set if the status is `Judged`.
    verdict: Option<Verdict>,
    score: Option<f64>,
    message: String,
    groups: Vec<GroupRecord>,
    cases: Vec<CaseRecord>,
    #[serde(default)]
    warnings: String,
    #[serde(default)]
    advice: Vec<AdviceRecord>,
}

/// Names a variant of [`Outcome`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Judged,
    Missing,
    Unreadable,
    Ambiguous,
}

/// Declares a record whose fields have the same names as those of a type in the model, and the
/// conversions between the two. The compiler then reports a field that only one of them has. Where
/// a field itself holds a record, `as` names the function that converts that field.
macro_rules! record {
    ($record:ident of $model:ident { $($(#[$option:meta])? $field:ident: $kind:ty $(as $convert:ident)?,)* }) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        struct $record { $($(#[$option])? $field: $kind,)* }

        impl From<$model> for $record {
            fn from(source: $model) -> Self {
                Self { $($field: $($convert)?(source.$field),)* }
            }
        }

        impl From<$record> for $model {
            fn from(source: $record) -> Self {
                Self { $($field: $($convert)?(source.$field),)* }
            }
        }
    };
}

record!(GroupRecord of GroupResult {
    name: String,
    verdict: Verdict,
    score: f64,
    max_score: f64,
    #[serde(default)]
    note: String,
});

record!(CaseRecord of CaseResult {
    name: String,
    group: String,
    sample: bool,
    verdict: Verdict,
    score: f64,
    cpu: Duration,
    wall: Duration,
    memory: ByteSize,
    message: String,
    student_message: Option<String>,
    fraction: f64,
    points: Option<f64>,
    rerun: Option<Rerun>,
    reused: bool,
    evidence: Option<Box<EvidenceRecord>> as convert_boxed,
    #[serde(default = "no_explanation")]
    explanation: ExplanationRecord as convert,
});

record!(ExplanationRecord of Explanation {
    advice: Vec<AdviceRecord> as convert_all,
    near_misses: Vec<AdviceKind>,
    is_complete: bool,
});

record!(AdviceRecord of Advice {
    kind: AdviceKind,
    line: Option<LineRecord> as convert_option,
    detail: String,
});

record!(LineRecord of SourceLine {
    file: String,
    number: u32,
});

record!(EvidenceRecord of Evidence {
    input: String,
    answer: String,
    output: String,
    diff: String,
    stderr: String,
    transcript: String,
    #[serde(default)]
    details: String,
});

fn no_explanation() -> ExplanationRecord {
    Explanation::default().into()
}

fn convert<T, U: From<T>>(value: T) -> U {
    U::from(value)
}

fn convert_option<T, U: From<T>>(value: Option<T>) -> Option<U> {
    value.map(U::from)
}

fn convert_boxed<T, U: From<T>>(value: Option<Box<T>>) -> Option<Box<U>> {
    Some(Box::new(U::from(*value?)))
}

fn convert_all<T, U: From<T>>(values: Vec<T>) -> Vec<U> {
    values.into_iter().map(U::from).collect()
}

impl From<&JobResult> for ResultRecord {
    fn from(result: &JobResult) -> Self {
        Self {
            problem: result.problem.clone(),
            submission: result.submission.clone(),
            max_score: result.max_score,
            limits: result.limits,
            sandbox: result.sandbox,
            language: result.language.clone(),
            toolchain: result.toolchain.clone(),
            entry: result.entry.clone(),
            worker: result.worker.clone(),
            status: match result.outcome {
                Outcome::Judged(_) => Status::Judged,
                Outcome::Missing(_) => Status::Missing,
                Outcome::Unreadable(_) => Status::Unreadable,
                Outcome::Ambiguous(_) => Status::Ambiguous,
            },
            verdict: result.verdict(),
            score: result.score(),
            message: result.message().to_owned(),
            groups: convert_all(result.groups().to_vec()),
            cases: convert_all(result.cases().to_vec()),
            warnings: result.warnings().to_owned(),
            advice: convert_all(
                result.judgement().map_or(Vec::new(), |judged| judged.advice.clone()),
            ),
        }
    }
}

impl From<ResultRecord> for JobResult {
    fn from(record: ResultRecord) -> Self {
        let outcome = match record.status {
            Status::Judged => Outcome::Judged(Judgement {
                verdict: record.verdict.unwrap_or(Verdict::JudgeError),
                earned: record.score.unwrap_or_default(),
                message: record.message,
                warnings: record.warnings,
                advice: convert_all(record.advice),
                groups: convert_all(record.groups),
                cases: convert_all(record.cases),
            }),
            Status::Missing => Outcome::Missing(record.message),
            Status::Unreadable => Outcome::Unreadable(record.message),
            Status::Ambiguous => Outcome::Ambiguous(record.message),
        };
        Self {
            is_partial: false,
            problem: record.problem,
            submission: record.submission,
            max_score: record.max_score,
            limits: record.limits,
            sandbox: record.sandbox,
            language: record.language,
            toolchain: record.toolchain,
            entry: record.entry,
            worker: record.worker,
            outcome,
        }
    }
}
