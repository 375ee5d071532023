//! The JSON API under `/api/v1`. `openapi.json` describes it, and its fields are a contract.

use std::time::Duration;

use axum::http::{StatusCode, header};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::handing_in::Program;
use super::progress::Stage;
use super::reply::{Outcome, Reply};
use super::samples::starter_code;
use super::standings::{Cell, Tally};
use super::store::{Credential, Filter, Submitted};
use super::visit::Visit;
use super::{limits, links};
use crate::language::Language;
use crate::model::Problem;
use crate::report::{json_number, row_json};

const PAGE: u32 = 100;

pub fn description(_: &Visit) -> Outcome {
    Ok(Reply::of("application/json", include_str!("openapi.json")))
}

#[derive(Deserialize)]
struct Login {
    name: String,
    password: String,
    #[serde(default)]
    label: String,
}

pub fn make_token(visit: &Visit) -> Outcome {
    let Login { name, password, label } = visit.json()?;
    let token = visit.grant(Credential::Token, &visit.log_in(&name, &password)?, &label)?;
    Ok(Reply::json(&json!({ "token": token })).status(StatusCode::CREATED))
}

pub fn languages(visit: &Visit) -> Outcome {
    let toolchains = visit.app.crew().toolchains;
    let describe = |language: &Language| {
        json!({
            "id": language.id,
            "name": language.name,
            "extensions": language.extensions(),
            "toolchain": toolchains.get(&language.id),
        })
    };
    Ok(Reply::json(&visit.app.offered_languages().map(describe).collect::<Vec<_>>()))
}

fn summary(visit: &Visit, problem: &Problem, own: Option<&Cell>) -> Value {
    json!({
        "id": problem.info.id,
        "title": problem.info.title,
        "source": problem.info.source,
        "tags": problem.info.tags,
        "time_limit_ms": json_number(problem.spec.run.limits.time.as_micros() as f64 / 1e3),
        "memory_limit_kib": problem.spec.run.limits.memory.as_kib(),
        "max_score": json_number(problem.spec.scoring.root.max_score()),
        "interactive": problem.spec.is_interactive(),
        "languages": visit.app.languages_for(problem).iter().map(|language| &language.id).collect::<Vec<_>>(),
        "solved": own.is_some_and(|cell| cell.solved_minute.is_some()),
        "score": own.and_then(|cell| json_number(cell.score?)),
    })
}

pub fn problems(visit: &Visit) -> Outcome {
    let ids: Vec<_> = visit.problems().map(|offered| offered.problem.info.id.clone()).collect();
    let cells = visit.own_cells(Tally::practice(&ids))?;
    let all = visit
        .problems()
        .enumerate()
        .map(|(place, offered)| summary(visit, &offered.problem, cells.get(place)));
    Ok(Reply::json(&all.collect::<Vec<_>>()))
}

pub fn problem(visit: &Visit) -> Outcome {
    let offered = visit.problem(visit.part(0))?;
    let problem = &offered.problem;
    let cells = visit.own_cells(Tally::practice(std::slice::from_ref(&problem.info.id)))?;
    let statements = problem.info.statements.iter().enumerate().filter_map(|(place, statement)| {
        let rendered = offered.statement(place)?.as_ref().ok()?;
        Some(json!({ "language": statement.language, "title": rendered.title.as_ref().unwrap_or(&problem.info.title), "html": rendered.html }))
    });
    let languages = visit.app.languages_for(problem).into_iter();
    let mut whole = summary(visit, problem, cells.first());
    whole["statements"] = statements.collect();
    whole["samples"] = json!(offered.samples());
    let handouts = problem.info.handouts.iter().map(|file| file.name.to_string_lossy());
    whole["handouts"] = handouts
        .map(|name| json!({ "name": name, "url": links::handout(&problem.info.id, &name) }))
        .collect();
    whole["starters"] =
        languages.map(|language| (language.id.clone(), starter_code(problem, language))).collect();
    Ok(Reply::json(&whole))
}

#[derive(Deserialize)]
struct NewSubmission {
    problem: String,
    language: String,
    source: String,
}

pub fn submit(visit: &Visit) -> Outcome {
    let NewSubmission { problem, language, source } = &visit.json()?;
    let id = visit.submit(Program { problem, language, source })?;
    let reply = Reply::json(&json!({ "id": id })).status(StatusCode::CREATED);
    Ok(reply.with(header::LOCATION, &format!("/api/v1/submissions/{id}")))
}

#[derive(Serialize)]
struct Described<'a, Rest> {
    id: i64,
    status: Stage,
    problem: &'a str,
    language: &'a str,
    student: Option<&'a str>,
    submitted_at: String,
    #[serde(flatten)]
    rest: Rest,
}

fn described<'a, Rest>(
    visit: &Visit,
    submitted: &'a Submitted,
    status: Stage,
    rest: Rest,
) -> Described<'a, Rest> {
    let Submitted { id, problem, language, author, at, .. } = submitted;
    let student = visit.app.has_accounts().then_some(author.as_str());
    Described { id: *id, status, problem, language, student, submitted_at: at.to_string(), rest }
}

#[derive(Deserialize)]
struct Listing {
    problem: Option<String>,
    before: Option<i64>,
}

pub fn submissions(visit: &Visit) -> Outcome {
    let Listing { problem, before } = visit.query()?;
    let found = visit
        .submissions(Filter { problem: problem.as_deref(), before, ..Filter::default() }, PAGE)?;
    let list = found.iter().map(|submitted| {
        let (status, done) = match submitted.is_pending {
            true => (visit.app.board.stage(submitted.id), None),
            false => (Stage::Done, Some(submitted)),
        };
        let gist = json!({
            "verdict": done.and_then(|done| done.verdict),
            "score": done.and_then(|done| json_number(done.score?)),
        });
        described(visit, submitted, status, gist)
    });
    Ok(Reply::json(&list.collect::<Vec<_>>()))
}

#[derive(Deserialize)]
struct Patience {
    /// Seconds.
    wait: Option<f64>,
}

#[derive(Serialize)]
struct WithResult<Row> {
    result: Option<Row>,
}

pub fn submission(visit: &Visit) -> Outcome {
    let wait = visit.query::<Patience>()?.wait.filter(|_| !visit.has_waited);
    let (submitted, sighting) = visit.sight_submission(visit.id("submission")?)?;
    if let (Some(seconds), Some(mut changes)) = (wait, sighting.changes) {
        let end = async move { while changes.changed().await.is_ok() {} };
        return Ok(Reply::after(
            Duration::from_secs_f64(seconds.min(limits::LONGEST_WAIT.as_secs_f64()).max(0.0)),
            end,
        ));
    }
    let (status, row) = (sighting.progress.stage, sighting.progress.row);
    let result = row.as_ref().filter(|_| status == Stage::Done).map(row_json);
    Ok(Reply::json(&described(visit, &submitted, status, WithResult { result })))
}
