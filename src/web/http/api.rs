//! The JSON API under `/api/v1`. Its fields are a contract, which `openapi.json` describes.

use std::time::Duration;

use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::response::{json, with_type};
use super::{HttpResult, Json, Path, Query, RequestContext};
use crate::model::Problem;
use crate::report::{json_number, row_json};
use crate::web::links;
use crate::web::service::accounts::{log_in, new_credential};
use crate::web::service::problems::starter_code;
use crate::web::service::scores::{own_cells, own_practice_cells};
use crate::web::service::{
    Code, Credential, Filter, ScoreCell, Scoreboard, Stage, SubmissionRecord, SubmittedCode,
    Viewer, intake,
};

const SUBMISSIONS_PER_PAGE: u32 = 100;
const MAX_WAIT_SECONDS: f64 = 30.0;

pub async fn description() -> Response {
    with_type("application/json", include_str!("openapi.json"))
}

#[derive(Deserialize)]
pub struct Login {
    name: String,
    password: String,
    #[serde(default)]
    label: String,
}

pub async fn make_token(context: RequestContext, Json(login): Json<Login>) -> HttpResult {
    let account = log_in(&context, &login.name, &login.password)?;
    let token = new_credential(&context.service.store, Credential::Token, &account, &login.label)?;
    Ok((StatusCode::CREATED, json(json!({ "token": token }))).into_response())
}

pub async fn languages(context: RequestContext) -> Response {
    let toolchains = context.service.workers().toolchains;
    let languages = context.service.languages().map(|language| {
        json!({
            "id": language.id,
            "name": language.name,
            "extensions": language.extensions(),
            "toolchain": toolchains.get(&language.id),
        })
    });
    json(Value::from_iter(languages))
}

pub async fn problems(context: RequestContext) -> HttpResult {
    let cells = own_practice_cells(&context)?;
    let summaries = context.problems().map(|problem| {
        summarise(&context, problem, cells.get(&problem.info.id).copied().unwrap_or_default())
    });
    Ok(json(Value::from_iter(summaries)))
}

pub async fn problem(context: RequestContext, Path(id): Path<String>) -> HttpResult {
    context.service.library.note_use(&id);
    let problem = context.problem(&id)?;
    let info = &problem.info;
    let cells = own_cells(&context, Scoreboard::for_practice(&[id]))?;

    let statements =
        info.statements.iter().zip(problem.statements()).filter_map(|(file, rendered)| {
            let rendered = rendered.as_ref().ok()?;
            let title = rendered.title.as_ref().unwrap_or(&info.title);
            Some(json!({ "language": file.language, "title": title, "html": rendered.html }))
        });
    let handouts = info.handouts.iter().map(|file| {
        let name = file.name.to_string_lossy();
        json!({ "name": name, "url": links::handout(&info.id, &name) })
    });
    let languages = context.service.languages_for(problem).into_iter();
    let starters = languages.map(|language| (&language.id, starter_code(problem, language)));

    let mut details = summarise(&context, problem, cells[0]);
    details["link"] = json!(info.link);
    details["cases_note"] = json!(info.case_origin.as_ref().map(ToString::to_string));
    details["statements"] = statements.collect();
    details["samples"] = json!(problem.samples());
    details["handouts"] = handouts.collect();
    details["starters"] = starters.collect();
    Ok(json(details))
}

/// Returns the fields that a problem has in the list. `own` sums up the viewer's submissions to the
/// problem.
fn summarise(viewer: &Viewer, problem: &Problem, own: ScoreCell) -> Value {
    let Problem { info, spec, .. } = problem;
    json!({
        "id": info.id,
        "title": info.title,
        "source": info.source,
        "tags": info.tags,
        "difficulty": info.difficulty,
        "time_limit_ms": json_number(spec.run.limits.time.as_micros() as f64 / 1e3),
        "memory_limit_kib": spec.run.limits.memory.as_kib(),
        "max_score": json_number(spec.max_score()),
        "interactive": spec.is_interactive(),
        "languages": viewer.service.language_ids_for(problem),
        "solved": own.is_solved(),
        "score": own.best_score.and_then(json_number),
    })
}

#[derive(Deserialize)]
pub struct ProgramJson {
    problem: String,
    language: String,
    source: String,
}

pub async fn submit(context: RequestContext, Json(sent): Json<ProgramJson>) -> HttpResult {
    let ProgramJson { problem, language, source } = sent;
    let program = SubmittedCode { problem, language, code: Code::Source(source) };
    let id = intake::submit(&context, program)?;
    let location = [(LOCATION, format!("/api/v1/submissions/{id}"))];
    Ok((StatusCode::CREATED, location, json(json!({ "id": id }))).into_response())
}

/// The fields that every submission has, followed by those of `rest`.
#[derive(Serialize)]
struct SubmissionJson<Rest> {
    id: i64,
    status: Stage,
    problem: String,
    language: String,
    student: Option<String>,
    submitted_at: String,
    #[serde(flatten)]
    rest: Rest,
}

impl<Rest> SubmissionJson<Rest> {
    fn new(viewer: &Viewer, submission: SubmissionRecord, status: Stage, rest: Rest) -> Self {
        let SubmissionRecord { id, problem, language, author, submitted_at, .. } = submission;
        let student = viewer.service.has_accounts().then_some(author);
        Self {
            id,
            status,
            problem,
            language,
            student,
            submitted_at: submitted_at.to_string(),
            rest,
        }
    }
}

#[derive(Deserialize)]
pub struct ListQuery {
    problem: Option<String>,
    before: Option<i64>,
}

pub async fn submissions(context: RequestContext, Query(query): Query<ListQuery>) -> HttpResult {
    let filter =
        Filter { problem: query.problem.as_deref(), before: query.before, ..Filter::default() };
    let mut list = Vec::new();
    for submission in context.submissions(filter, SUBMISSIONS_PER_PAGE)? {
        let status = context.service.stage_of(&submission);
        let score = submission.score.and_then(json_number);
        let summary = json!({ "verdict": submission.verdict, "score": score });
        list.push(SubmissionJson::new(&context, submission, status, summary));
    }
    Ok(json(list))
}

#[derive(Deserialize)]
pub struct WaitQuery {
    /// The seconds for which the request may be held back until the result is there.
    wait: Option<f64>,
}

/// This is a struct, and not a `Value`, so that the result's fields keep their order.
#[derive(Serialize)]
struct ResultField<Row> {
    result: Option<Row>,
}

pub async fn submission(
    mut context: RequestContext,
    Path(id): Path<i64>,
    Query(query): Query<WaitQuery>,
) -> HttpResult {
    if let Some(seconds) = query.wait
        && let (_, visible) = context.watch_submission(id)?
        && let Some(mut changes) = visible.changes
    {
        // `min` also turns NaN into a number, which `clamp` would not.
        let seconds = seconds.min(MAX_WAIT_SECONDS);
        let wait = Duration::from_secs_f64(seconds.max(0.0));
        let end = async { while changes.next().await {} };
        let _ = tokio::time::timeout(wait, end).await;
        context.viewer.refresh();
    }

    let (submission, visible) = context.watch_submission(id)?;
    let result = visible.progress.result().map(row_json);
    Ok(json(SubmissionJson::new(
        &context,
        submission,
        visible.progress.stage,
        ResultField { result },
    )))
}
