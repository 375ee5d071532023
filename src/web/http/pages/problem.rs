//! A problem's page, with its statement and the editor, and the files that the page links to.
//!
//! `solving` handles what the editor sends.

use std::fs;

use askama::Template;
use axum::http::header::CONTENT_SECURITY_POLICY;
use serde::Deserialize;

use super::deadlines::{Deadline, deadlines};
use super::elements::Link;
use super::history::SubmissionTable;
use super::layout::{Section, render_page_with_clocks};
use crate::language::{Language, function_starter};
use crate::model::{JudgeSpec, Limits, Statement};
use crate::report::wording::escape_block;
use crate::units::show_duration;
use crate::web::http::context::{LANGUAGE_COOKIE, YEAR_SECONDS};
use crate::web::http::repeats::once;
use crate::web::http::response::{download, with_type};
use crate::web::http::{HttpError, HttpResult, Path, Query, RequestContext};
use crate::web::joiners::visible_name;
use crate::web::links;
use crate::web::service::problems::{Speaker, starter_code};
use crate::web::service::{Code, Contest, Filter, ServedProblem, Viewer, limits};
use crate::web::statement::language_name;

/// The number of the viewer's own submissions that are listed under the editor.
const RECENT_SUBMISSIONS: u32 = 5;

#[derive(Deserialize)]
pub struct ProblemQuery {
    /// The language tag of the statement to show, such as `ko`.
    lang: Option<String>,
    /// The id of a submission whose source the editor starts with.
    edit: Option<i64>,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    viewer: &'a Viewer,
    problem: &'a ServedProblem,
    title: &'a str,
    deadlines: Vec<Deadline>,
    /// Which of the problem's statements is shown.
    statement_index: usize,
    /// The programming languages that the editor offers.
    languages: Vec<&'a Language>,
    /// The id of the language that the editor starts in. Without one, it starts in the first.
    initial_language: Option<String>,
    initial_source: String,
    /// The key under which the browser keeps drafts. It differs between accounts, even if they have
    /// the same id on servers that were run at the same address.
    draft_key: String,
    recent: SubmissionTable<'a>,
}

pub async fn page(
    context: RequestContext,
    Path(id): Path<String>,
    Query(query): Query<ProblemQuery>,
) -> HttpResult {
    context.service.library.note_use(&id);
    let problem = context.problem(&id)?;
    let account = context.account()?;
    context.service.preparer.note_opened(problem);

    let browser_language =
        context.header("accept-language").and_then(|list| list.split([',', ';']).next());
    let wanted_tags = [query.lang.as_deref(), context.cookie(LANGUAGE_COOKIE), browser_language];
    let find = |tag: &str| find_statement(&problem.info.statements, tag.trim());
    let statement_index = wanted_tags.into_iter().flatten().find_map(find).unwrap_or(0);
    let title = match problem.statements().get(statement_index) {
        Some(Ok(rendered)) if let Some(title) = &rendered.title => title,
        _ => &problem.info.title,
    };

    let languages = context.service.languages_for(problem);
    let mut initial_language = None;
    let mut initial_source = String::new();
    if let Some(submission_id) = query.edit {
        initial_language = Some(context.submission(submission_id)?.language);
        if let Code::Source(text) = context.service.store.code(submission_id)? {
            initial_source = text;
        }
    } else if let Some(function) = &problem.spec.build.function {
        // A function is best begun in a language whose starter code declares that function.
        let language =
            languages.iter().find(|language| function_starter(language, function).is_some());
        initial_language = language.map(|language| language.id.clone());
    }

    let own = Filter { account: Some(account.id), problem: Some(&id), ..Filter::default() };
    let submissions = context.submissions(own, RECENT_SUBMISSIONS)?;
    let page = ProblemPage {
        viewer: &context,
        problem,
        title,
        deadlines: deadlines(&context, context.problem_set.assignments_with(&id))?,
        statement_index,
        languages,
        initial_language,
        initial_source,
        draft_key: format!("{}-{}/{id}", account.id, account.joined.as_second()),
        recent: SubmissionTable { viewer: &context, submissions, is_wide: false },
    };
    let is_about = |contest: &Contest| contest.has_problem(&id);
    let response = render_page_with_clocks(&context, Section::Problems, title, page, is_about)?;
    Ok(match query.lang.as_deref().filter(|tag| find(tag).is_some()) {
        Some(tag) => {
            let tag = links::encode(tag).to_string();
            context.with_cookie(response, LANGUAGE_COOKIE, &tag, YEAR_SECONDS)
        }
        None => response,
    })
}

/// Returns the index of the statement with the tag `wanted`, such as `pt-BR`, or else with the tag's first
/// part. The statement without a tag goes by `default`.
fn find_statement(statements: &[Statement], wanted: &str) -> Option<usize> {
    let find = |wanted| {
        statements.iter().position(|statement| {
            statement.language.as_deref().unwrap_or("default").eq_ignore_ascii_case(wanted)
        })
    };
    find(wanted).or_else(|| find(wanted.split('-').next()?))
}

impl ProblemPage<'_> {
    /// Returns a link to each of the problem's statements.
    fn translations(&self) -> Vec<Link> {
        let mut translations = Vec::new();
        for (index, statement) in self.problem.info.statements.iter().enumerate() {
            let tag = statement.language.as_deref();
            // The default statement has no tag. Looking for "the" detects English well enough for a
            // label.
            let rendered = self.problem.statements()[index].as_ref();
            let seems_english = rendered.is_ok_and(|rendered| rendered.html.contains(" the "));
            let name = language_name(tag.or(seems_english.then_some("en")));

            let problem_path = links::problem(&self.problem.info.id);
            let to = format!("{problem_path}?lang={}", links::encode(tag.unwrap_or("default")));
            translations.push(Link::new(&name, to).current_if(index == self.statement_index));
        }
        translations
    }

    /// Returns the short facts under the title: the limits, and how the program is run.
    fn facts(&self) -> Vec<String> {
        let JudgeSpec { build, run, .. } = &self.problem.spec;
        let show = |limits: Limits| format!("{}, {}", show_duration(limits.time), limits.memory);
        let usual_limits = show(run.limits);
        let mut facts = Vec::from_iter(self.problem.info.difficulty.clone());
        facts.push(format!("Limits: {usual_limits}"));
        for language in &self.languages {
            let limits = show(language.limits_in(run));
            if limits != usual_limits {
                facts.push(format!("{}: {limits}", language.name));
            }
        }

        if self.problem.spec.is_interactive() {
            facts.push("Interactive".to_owned());
        }
        if let Some(function) = &build.function {
            facts.push(function.to_string());
        }
        if let Some(name) = run.staging.input_names.first() {
            facts.push(format!("Input file: {}", name.display()));
        }
        if let Some(name) = &run.staging.output_name {
            facts.push(format!("Output file: {}", name.display()));
        }
        facts
    }

    /// Returns the address of the original statement. Any scheme but the web's could run a script.
    fn original_link(&self) -> Option<&str> {
        let link = self.problem.info.link.as_deref()?;
        (link.starts_with("https://") || link.starts_with("http://")).then_some(link)
    }

    /// Whether the program is run more than once on each case.
    fn has_passes(&self) -> bool {
        self.problem.spec.check.checker.as_ref().is_some_and(|checker| checker.passes > 1)
    }
}

/// Returns the JSON from which the editor's script learns how to highlight a language.
fn syntax_json(language: &Language) -> String {
    serde_json::json!(language.table.syntax.clone().unwrap_or_default()).to_string()
}

/// Serves a file that a statement shows or links to. No other file of the problem can be reached.
pub async fn attachment(
    context: RequestContext,
    Path((id, name)): Path<(String, String)>,
) -> HttpResult {
    let statements = context.problem(&id)?.statements().iter().flatten();
    if let Some(file) =
        statements.flat_map(|rendered| &rendered.files).find(|file| file.name == name)
        && let Ok(bytes) = fs::read(&file.path)
    {
        // An SVG that is opened by itself could run scripts, so the browser is made to sandbox it.
        // Browsers refuse to show a PDF in a sandbox.
        let policy = match file.media_type {
            "application/pdf" => "default-src 'none'; frame-ancestors 'none'",
            _ => "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
        };
        return Ok(with_type(file.media_type, ([(CONTENT_SECURITY_POLICY, policy)], bytes)));
    }
    Err(HttpError::not_found("file"))
}

/// Serves a handout. It is always a download, since it may be any file, even a page with scripts.
pub async fn handout(
    context: RequestContext,
    Path((id, name)): Path<(String, String)>,
) -> HttpResult {
    let handouts = &context.problem(&id)?.info.handouts;
    if let Some(file) = handouts.iter().find(|file| file.name.to_string_lossy() == name)
        && let Ok(bytes) = fs::read(&file.path)
    {
        let base_name = name.rsplit('/').next().unwrap_or_default();
        return Ok(download("application/octet-stream", base_name, bytes));
    }
    Err(HttpError::not_found("file"))
}
