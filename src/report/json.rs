//! The JSON documents. Their shape is a contract, so they have types of their own and the model
//! stays free to change. Names are exact, for matching; messages and excerpts are visible text.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Map, Number, Value};

use super::class_json;
use super::json_text::{SCHEMA, document, number};
use super::wording::{block, line, status_name};
use crate::model::{
    CaseResult, Evidence, GroupResult, Problem, ProblemError, Report, Rerun, Row, Verdict,
};
use crate::sandbox::Isolation;

#[derive(Serialize)]
struct Results<'a> {
    schema: u32,
    errors: Vec<Error<'a>>,
    warnings: Vec<String>,
    results: Vec<JsonRow<'a>>,
    #[serde(flatten)]
    class: Map<String, Value>,
}

#[derive(Serialize)]
struct Error<'a> {
    problem: &'a str,
    path: Cow<'a, str>,
    message: String,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    problem: &'a str,
    submission: &'a str,
    student: Option<&'a str>,
    language: Option<&'a str>,
    toolchain: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<&'a str>,
    status: &'static str,
    sandbox: &'static str,
    verdict: Option<&'static str>,
    score: Option<Number>,
    max_score: Option<Number>,
    label: Option<&'a str>,
    as_expected: Option<bool>,
    message: String,
    time_limit_ms: Option<Number>,
    memory_limit_kib: u64,
    groups: Vec<Group<'a>>,
    cases: Vec<Case<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Case<'a>>,
}

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    verdict: &'static str,
    score: Option<Number>,
    max_score: Option<Number>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    group: &'a str,
    verdict: &'static str,
    score: Option<Number>,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    student_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<Rerun>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Excerpts>,
}

#[derive(Serialize)]
struct Excerpts {
    input: String,
    answer: String,
    output: String,
    diff: String,
    stderr: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    transcript: String,
}

#[derive(Serialize)]
struct Listing<'a> {
    schema: u32,
    errors: Vec<Error<'a>>,
    problems: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    title: &'a str,
    path: Cow<'a, str>,
    format: &'static str,
    source: Option<&'a str>,
    tags: &'a [String],
    time_limit_ms: Option<Number>,
    memory_limit_kib: u64,
    max_score: Option<Number>,
    cases: usize,
    samples: usize,
    reference: Option<String>,
    solutions: usize,
    warnings: Vec<String>,
}

pub(super) fn render(report: &Report) -> String {
    document(&Results {
        schema: SCHEMA,
        errors: report.errors.iter().map(error).collect(),
        warnings: report.warnings.iter().map(|warning| block(warning)).collect(),
        results: report.results.iter().map(row).collect(),
        class: report.class.as_ref().map(class_json::fields).unwrap_or_default(),
    })
}

/// One row of the report's `results`.
pub fn row_json(judgement: &Row) -> impl Serialize {
    row(judgement)
}

/// The document of `list --format json`, ending in a line feed.
pub fn problems_json(problems: &[Problem], errors: &[ProblemError]) -> String {
    document(&Listing {
        schema: SCHEMA,
        errors: errors.iter().map(error).collect(),
        problems: problems.iter().map(listed).collect(),
    })
}

fn error(error: &ProblemError) -> Error<'_> {
    let path = error.path.to_string_lossy();
    Error { problem: &error.problem, path, message: block(&error.message) }
}

fn row(row: &Row) -> JsonRow<'_> {
    JsonRow {
        problem: &row.problem,
        submission: &row.submission,
        student: row.student(),
        language: row.language.as_deref(),
        toolchain: row.toolchain.as_deref(),
        worker: row.worker.as_deref(),
        entry: row.entry.as_deref(),
        status: status_name(&row.outcome),
        sandbox: match row.sandbox {
            Isolation::Namespaces => "namespaces",
            Isolation::Landlock => "landlock",
            Isolation::None => "none",
        },
        verdict: row.verdict().map(|verdict| verdict.code()),
        score: row.score().and_then(number),
        max_score: number(row.max_score),
        label: row.label().map(|label| label.name.as_str()),
        as_expected: row.as_expected(),
        message: block(row.message()),
        time_limit_ms: number(millis(row.limits.time)),
        memory_limit_kib: row.limits.memory.as_kib(),
        groups: row.groups().iter().map(group).collect(),
        cases: row.cases().iter().map(case).collect(),
        counterexample: row.counterexample.as_deref().map(case),
    }
}

fn group(group: &GroupResult) -> Group<'_> {
    Group {
        name: &group.name,
        verdict: group.verdict.code(),
        score: known_score(group.verdict, group.score),
        max_score: number(group.max_score),
    }
}

fn case(case: &CaseResult) -> Case<'_> {
    Case {
        name: &case.name,
        group: &case.group,
        verdict: case.verdict.code(),
        score: known_score(case.verdict, case.score),
        cpu_ms: millis(case.cpu),
        wall_ms: millis(case.wall),
        memory_kib: case.memory.as_kib(),
        message: line(&case.message),
        student_message: case.student_message.as_deref().map(block),
        rerun: case.rerun,
        reused: case.reused,
        evidence: case.evidence.as_deref().map(excerpts),
    }
}

fn excerpts(evidence: &Evidence) -> Excerpts {
    Excerpts {
        input: block(&evidence.input),
        answer: block(&evidence.answer),
        output: block(&evidence.output),
        diff: block(&evidence.diff),
        stderr: block(&evidence.stderr),
        transcript: block(&evidence.transcript),
    }
}

fn listed(problem: &Problem) -> Listed<'_> {
    Listed {
        id: &problem.info.id,
        title: &problem.info.title,
        path: problem.info.path.to_string_lossy(),
        format: problem.info.format.id(),
        source: problem.info.source.as_deref(),
        tags: &problem.info.tags,
        time_limit_ms: problem.known_time_limit().map(millis).and_then(number),
        memory_limit_kib: problem.spec.run.limits.memory.as_kib(),
        max_score: number(problem.spec.scoring.root.max_score())
            .filter(|_| !problem.authoring.infers_max_score),
        cases: problem.spec.cases.len(),
        samples: problem.spec.cases.iter().filter(|case| case.sample).count(),
        reference: problem.authoring.reference.as_ref().map(ToString::to_string),
        solutions: problem.authoring.solutions.len(),
        warnings: problem.info.warnings.iter().map(|warning| block(warning)).collect(),
    }
}

fn known_score(verdict: Verdict, score: f64) -> Option<Number> {
    number(score).filter(|_| verdict != Verdict::JudgeError)
}

fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
