//! Writes the JSON report of results, and the JSON of `list`.
//!
//! Their shapes are a contract with users' scripts, so they have types of their own, and the model
//! stays free to change. Fields are written in the order in which they are declared. Names are
//! exact, so that scripts can match them, while messages and excerpts have their control characters
//! escaped, by `escape_line` and `escape_block`.

use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

use super::class_json::class_fields;
use super::json_text::{JsonError, SCHEMA, json_document, json_errors, json_number, json_warnings};
use super::verification::verification_fields;
use super::wording::{escape_block, escape_line, status_name};
use crate::model::{
    Advice, AdviceKind, CaseNotice, CaseResult, Evidence, GroupResult, Problem, ProblemError,
    Report, Rerun, Row, Verdict,
};
use crate::sandbox::Isolation;

#[derive(Serialize)]
struct JsonReport<'a> {
    schema: u32,
    errors: Vec<JsonError<'a>>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    generated: Vec<JsonCaseNotice<'a>>,
    results: Vec<JsonRow<'a>>,
    #[serde(flatten)]
    class: Option<Value>,
    #[serde(flatten)]
    verification: Option<Value>,
}

#[derive(Serialize)]
struct JsonCaseNotice<'a> {
    problem: &'a str,
    reaches_bound: bool,
    text: String,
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
    sandbox: Isolation,
    verdict: Option<Verdict>,
    score: Option<Number>,
    max_score: Option<Number>,
    label: Option<&'a str>,
    as_expected: Option<bool>,
    message: String,
    advice: Vec<JsonAdvice>,
    compiler_warnings: String,
    time_limit_ms: Option<Number>,
    memory_limit_kib: u64,
    groups: Vec<JsonGroup<'a>>,
    #[serde(serialize_with = "write_cases")]
    cases: &'a [CaseResult],
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<JsonCase<'a>>,
}

#[derive(Serialize)]
struct JsonAdvice {
    kind: AdviceKind,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(Serialize)]
struct JsonGroup<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Option<Number>,
    max_score: Option<Number>,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
}

#[derive(Serialize)]
struct JsonCase<'a> {
    name: &'a str,
    group: &'a str,
    verdict: Verdict,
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
    evidence: Option<JsonEvidence>,
}

#[derive(Serialize)]
struct JsonEvidence {
    input: String,
    answer: String,
    output: String,
    diff: String,
    stderr: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    transcript: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    details: String,
}

#[derive(Serialize)]
struct JsonProblemList<'a> {
    schema: u32,
    errors: Vec<JsonError<'a>>,
    problems: Vec<JsonProblem<'a>>,
}

#[derive(Serialize)]
struct JsonProblem<'a> {
    id: &'a str,
    title: &'a str,
    path: String,
    format: &'static str,
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difficulty: Option<&'a str>,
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

pub fn render(report: &Report) -> String {
    json_document(&JsonReport {
        schema: SCHEMA,
        errors: json_errors(&report.errors),
        warnings: json_warnings(&report.warnings),
        generated: report.case_notices.iter().map(json_case_notice).collect(),
        results: report.rows.iter().map(json_row).collect(),
        class: report.class.as_ref().map(class_fields),
        verification: verification_fields(report),
    })
}

/// Returns one element of the report's `results`.
pub fn row_json(row: &Row) -> impl Serialize {
    json_row(row)
}

/// Returns the document of `list --format json`, ending in a line feed.
pub fn problems_json(problems: &[Problem], errors: &[ProblemError]) -> String {
    json_document(&JsonProblemList {
        schema: SCHEMA,
        errors: json_errors(errors),
        problems: problems.iter().map(json_problem).collect(),
    })
}

fn json_case_notice(CaseNotice { problem, origin }: &CaseNotice) -> JsonCaseNotice<'_> {
    JsonCaseNotice { problem, reaches_bound: origin.reaches_bound(), text: origin.to_string() }
}

fn json_row(row: &Row) -> JsonRow<'_> {
    JsonRow {
        problem: &row.problem,
        submission: &row.submission,
        student: row.student(),
        language: row.language.as_deref(),
        toolchain: row.toolchain.as_deref(),
        worker: row.worker.as_deref(),
        entry: row.entry.as_deref(),
        status: status_name(&row.outcome),
        sandbox: row.sandbox,
        verdict: row.verdict(),
        score: row.score().and_then(json_number),
        max_score: json_number(row.max_score),
        label: row.label().map(|label| &*label.name),
        as_expected: row.as_expected(),
        message: escape_block(row.message()),
        advice: row.advice().map(json_advice).collect(),
        compiler_warnings: escape_block(row.warnings()),
        time_limit_ms: json_number(millis(row.limits.time)),
        memory_limit_kib: row.limits.memory.as_kib(),
        groups: row.groups().iter().map(json_group).collect(),
        cases: row.cases(),
        counterexample: row.counterexample.as_deref().map(json_case),
    }
}

fn json_advice(advice: &Advice) -> JsonAdvice {
    JsonAdvice {
        kind: advice.kind,
        text: escape_line(&advice.text()),
        file: advice.line.as_ref().map(|line| line.file.clone()),
        line: advice.line.as_ref().map(|line| line.number),
    }
}

fn json_group(group: &GroupResult) -> JsonGroup<'_> {
    JsonGroup {
        name: &group.name,
        verdict: group.verdict,
        score: known_score(group.verdict, group.score),
        max_score: json_number(group.max_score),
        note: escape_line(&group.note),
    }
}

/// Converts each case only as it is written, since a large class has hundreds of thousands.
fn write_cases<S: Serializer>(cases: &[CaseResult], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(json_case))
}

fn json_case(case: &CaseResult) -> JsonCase<'_> {
    JsonCase {
        name: &case.name,
        group: &case.group,
        verdict: case.verdict,
        score: known_score(case.verdict, case.score),
        cpu_ms: millis(case.cpu),
        wall_ms: millis(case.wall),
        memory_kib: case.memory.as_kib(),
        message: escape_line(&case.message),
        student_message: case.student_message.as_deref().map(escape_block),
        rerun: case.rerun,
        reused: case.reused,
        evidence: case.evidence.as_deref().map(json_evidence),
    }
}

fn json_evidence(evidence: &Evidence) -> JsonEvidence {
    JsonEvidence {
        input: escape_block(&evidence.input),
        answer: escape_block(&evidence.answer),
        output: escape_block(&evidence.output),
        diff: escape_block(&evidence.diff),
        stderr: escape_block(&evidence.stderr),
        transcript: escape_block(&evidence.transcript),
        details: escape_block(&evidence.details),
    }
}

fn json_problem(problem: &Problem) -> JsonProblem<'_> {
    let Problem { info, spec, authoring } = problem;
    JsonProblem {
        id: &info.id,
        title: &info.title,
        path: info.path.display().to_string(),
        format: info.format.id(),
        source: info.source.as_deref(),
        link: info.link.as_deref(),
        difficulty: info.difficulty.as_deref(),
        tags: &info.tags,
        time_limit_ms: problem.known_time_limit().map(millis).and_then(json_number),
        memory_limit_kib: spec.run.limits.memory.as_kib(),
        max_score: problem.known_max_score().and_then(json_number),
        cases: spec.cases.len(),
        samples: spec.samples().count(),
        reference: authoring.reference.as_ref().map(ToString::to_string),
        solutions: authoring.solutions.len(),
        warnings: json_warnings(&info.warnings),
    }
}

/// Returns the score of a case or a group, which is unknown after a judge error.
fn known_score(verdict: Verdict, score: f64) -> Option<Number> {
    if verdict == Verdict::JudgeError { None } else { json_number(score) }
}

fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
