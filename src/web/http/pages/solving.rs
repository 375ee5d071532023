//! Handles what the editor sends: submissions, runs, searches for a failing input, and files to
//! open. A *run* tries a program without submitting it.

use axum::body::Bytes;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

use crate::language::SourceFile;
use crate::text::decode;
use crate::web::http::response::{json, redirect};
use crate::web::http::{Form, HttpResult, Path, RequestContext, Upload};
use crate::web::links;
use crate::web::service::upload::program_of;
use crate::web::service::{Code, RunInput, SubmissionRecord, SubmittedCode, intake};

/// The editor's form. Browsers end each line of these texts with CRLF, whatever the user typed.
#[derive(Deserialize)]
pub struct EditorForm {
    language: String,
    source: String,
    /// The user's own input for a run. If it is blank, the run uses the samples.
    #[serde(default)]
    input: String,
}

impl EditorForm {
    fn into_program(self, problem: String) -> SubmittedCode {
        let code = Code::Source(self.source.replace("\r\n", "\n"));
        SubmittedCode { problem, language: self.language, code }
    }
}

pub async fn submit(
    context: RequestContext,
    Path(problem): Path<String>,
    Form(form): Form<EditorForm>,
) -> HttpResult {
    let id = intake::submit(&context, form.into_program(problem))?;
    Ok(point_to(&context, links::submission(id)))
}

pub async fn run(
    context: RequestContext,
    Path(problem): Path<String>,
    Form(form): Form<EditorForm>,
) -> HttpResult {
    let input = run_input(&form.input);
    let id = intake::start_run(&context, form.into_program(problem), input)?;
    Ok(point_to(&context, links::run(id)))
}

fn run_input(typed: &str) -> RunInput {
    if typed.trim().is_empty() {
        RunInput::Samples
    } else {
        RunInput::Own(typed.replace("\r\n", "\n"))
    }
}

/// Submits several files or an archive, or runs them if the field `run` is there.
pub async fn upload(
    context: RequestContext,
    Path(problem): Path<String>,
    form: Upload,
) -> HttpResult {
    let files = form.files.into_iter().map(|(name, bytes)| SourceFile::new(name, bytes));
    let program = program_of(&context, problem, files.collect())?;
    let path = if form.fields.contains_key("run") {
        let input = run_input(form.fields.get("input").map_or("", String::as_str));
        links::run(intake::start_run(&context, program, input)?)
    } else {
        links::submission(intake::submit(&context, program)?)
    };
    Ok(point_to(&context, path))
}

/// Starts a run that searches for an input on which a submission fails.
pub async fn search(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    let SubmissionRecord { problem, language, .. } = context.submission(id)?;
    let program = SubmittedCode { problem, language, code: context.service.store.code(id)? };
    let run_id = intake::start_run(&context, program, RunInput::Search(id))?;
    Ok(point_to(&context, links::run(run_id)))
}

/// Returns the text of a file that the user opens in the editor. The browser sends the file here,
/// so that its encoding is guessed in the same way as everywhere else in Tribunal. Nothing is
/// stored.
pub async fn decode_file(bytes: Bytes) -> String {
    decode(&bytes).into_owned()
}

/// Redirects a browser to `path`. The editor's script stays on its page, and is told the path.
fn point_to(context: &RequestContext, path: String) -> Response {
    if context.wants_json { json(json!({ "location": path })) } else { redirect(&path) }
}
