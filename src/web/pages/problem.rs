//! A problem's page, with its statement and the editor, and the two things that its form does.

use askama::Template;
use axum::http::header;
use serde::Deserialize;
use serde_json::json;

use super::history::Table;
use super::list::tag_links;
use super::{Link, Section, framed};
use crate::language::{Language, starter};
use crate::model::{Problem, Statement, SuppliedFile};
use crate::report::wording::block;
use crate::units::show_duration;
use crate::web::handing_in::Program;
use crate::web::joiners::line;
use crate::web::library::Offered;
use crate::web::reply::{Outcome, Refusal, Reply};
use crate::web::samples::{Sample, starter_code};
use crate::web::statement::language_name;
use crate::web::store::Filter;
use crate::web::tryout::Input;
use crate::web::visit::Visit;
use crate::web::{limits, links};

const RECENT: u32 = 5;

#[derive(Deserialize)]
struct Choice {
    lang: Option<String>,
    /// A submission whose source the editor starts with.
    edit: Option<i64>,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct Page<'a> {
    title: String,
    address: String,
    facts: Vec<String>,
    source_of_problem: Option<String>,
    tags: Vec<Link>,
    translations: Vec<Link>,
    statement_language: &'a str,
    /// Markup, or why there is none.
    statement: Option<Result<&'a str, String>>,
    samples: &'a [Sample],
    input_name: &'static str,
    has_passes: bool,
    handouts: Vec<Link>,
    languages: Vec<LanguageOption>,
    draft_key: String,
    source: String,
    recent: Table,
    all_submissions: String,
}

struct LanguageOption {
    id: String,
    name: String,
    extensions: String,
    starter: String,
    syntax: String,
    is_selected: bool,
}

pub fn page(visit: &Visit) -> Outcome {
    let (offered, choice) = (visit.problem(visit.part(0))?, visit.query::<Choice>()?);
    let (problem, account) = (&offered.problem, visit.account()?);
    let address = links::problem(&problem.info.id);
    let edited = choice.edit.map(|id| visit.submission(id)).transpose()?;
    let chosen = chosen_statement(visit, problem, choice.lang.as_deref());
    let translation = |(place, statement): (usize, &Statement)| {
        let tag = statement.language.as_deref();
        let to = format!("{address}?lang={}", links::encoded(tag.unwrap_or("default")));
        let markup = offered.statement(place).and_then(|rendered| rendered.as_ref().ok());
        // The default statement has no tag, and this word tells English well enough for a label.
        let seems_english = markup.is_some_and(|rendered| rendered.html.contains(" the "));
        Link::new(&language_name(tag.or(seems_english.then_some("en"))), to)
            .current_if(place == chosen)
    };
    let languages = visit.app.languages_for(problem);
    // A function is best begun in a language whose starter is that function.
    let has_function = |language: &&&Language| {
        problem.spec.build.function.iter().any(|function| starter(language, function).is_some())
    };
    let selected = match &edited {
        Some(edited) => Some(&edited.language),
        None => languages.iter().find(has_function).map(|language| &language.id),
    };
    let option = |language: &Language| LanguageOption {
        id: language.id.clone(),
        name: line(&language.name),
        extensions: language.extensions().join(" "),
        starter: starter_code(problem, language),
        syntax: json!(language.table.syntax.clone().unwrap_or_default()).to_string(),
        is_selected: selected == Some(&language.id),
    };
    let own =
        Filter { account: Some(account.id), problem: Some(&problem.info.id), ..Filter::default() };
    let rendered = offered.statement(chosen).and_then(|rendered| rendered.as_ref().ok());
    let title =
        rendered.and_then(|rendered| rendered.title.as_ref()).unwrap_or(&problem.info.title);
    let handout = |file: &SuppliedFile| {
        let name = file.name.to_string_lossy();
        Link::new(&line(&name), links::handout(&problem.info.id, &name))
    };
    let shows_hidden_input = problem.spec.is_interactive() && problem.info.examples.is_none();
    let page = Page {
        title: line(title),
        handouts: problem.info.handouts.iter().map(handout).collect(),
        has_passes: problem.spec.check.checker.as_ref().is_some_and(|checker| checker.passes > 1),
        facts: facts(problem, &languages),
        source_of_problem: problem.info.source.as_deref().map(line),
        tags: tag_links(problem),
        translations: problem.info.statements.iter().enumerate().map(translation).collect(),
        statement_language: problem
            .info
            .statements
            .get(chosen)
            .and_then(|s| s.language.as_deref())
            .unwrap_or_default(),
        statement: statement(visit, offered, chosen),
        samples: offered.samples(),
        input_name: if shows_hidden_input { "The interactor's input" } else { "Input" },
        languages: languages.iter().copied().map(option).collect(),
        draft_key: format!("{}-{}/{}", account.id, account.joined.as_second(), problem.info.id),
        source: edited
            .map(|edited| visit.app.store.source(edited.id))
            .transpose()?
            .unwrap_or_default(),
        recent: Table::new(visit, &visit.submissions(own, RECENT)?, false),
        all_submissions: format!("/submissions?problem={}", links::encoded(&problem.info.id)),
        address,
    };
    framed(visit, Section::Problems, title, &page)
}

/// The one asked for, else the one in the browser's first language, else the default.
fn chosen_statement(visit: &Visit, problem: &Problem, asked: Option<&str>) -> usize {
    let preferred = visit.header("accept-language").and_then(|list| list.split([',', ';']).next());
    let wanted = asked.or(preferred).unwrap_or_default().trim();
    let find = |wanted: &str| {
        let mut tags =
            problem.info.statements.iter().map(|statement| statement.language.as_deref());
        tags.position(|tag| tag.is_some_and(|tag| tag.eq_ignore_ascii_case(wanted)))
    };
    find(wanted).or_else(|| find(wanted.split('-').next()?)).unwrap_or(0)
}

fn statement<'a>(
    visit: &Visit,
    offered: &'a Offered,
    place: usize,
) -> Option<Result<&'a str, String>> {
    Some(match offered.statement(place)? {
        Ok(rendered) => Ok(&rendered.html),
        Err(cause) if visit.is_staff() => Err(block(cause)),
        Err(_) => Err("The statement cannot be shown. Tell your teacher.".to_owned()),
    })
}

fn facts(problem: &Problem, languages: &[&Language]) -> Vec<String> {
    let limits = |language: Option<&Language>| {
        let limits = language
            .map_or(problem.spec.run.limits, |language| language.limits_in(&problem.spec.run));
        format!("{}, {}", show_duration(limits.time), limits.memory)
    };
    let mut facts = vec![format!("Limits: {}", limits(None))];
    let allowed = languages.iter().filter(|language| limits(Some(language)) != limits(None));
    facts.extend(
        allowed.map(|language| format!("{}: {}", line(&language.name), limits(Some(language)))),
    );
    facts.extend(problem.spec.is_interactive().then(|| "Interactive".to_owned()));
    facts.extend(problem.spec.build.function.as_ref().map(|function| line(&function.to_string())));
    let staging = &problem.spec.run.staging;
    let files = [
        ("Input file", staging.input_names.first()),
        ("Output file", staging.output_name.as_ref()),
    ];
    facts.extend(
        files
            .into_iter()
            .filter_map(|(what, name)| Some(format!("{what}: {}", line(&name?.to_string_lossy())))),
    );
    facts
}

/// Only what a statement links to is served.
pub fn attachment(visit: &Visit) -> Outcome {
    let offered = visit.problem(visit.part(0))?;
    let statements =
        (0..offered.problem.info.statements.len()).filter_map(|place| offered.statement(place));
    let file = statements
        .flatten()
        .flat_map(|rendered| &rendered.files)
        .find(|file| file.name == visit.part(1));
    let file = file.ok_or_else(|| Refusal::absent("file"))?;
    let reply =
        Reply::of(file.media_type, std::fs::read(&file.path).map_err(|_| Refusal::absent("file"))?);
    // An SVG opened by itself could hold scripts. Browsers refuse to show a PDF in a sandbox.
    let policy = match file.media_type {
        "application/pdf" => "default-src 'none'; frame-ancestors 'none'",
        _ => "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
    };
    Ok(reply.with(header::CONTENT_SECURITY_POLICY, policy))
}

/// Always a download, since a handout may be any kind of file, a page with scripts too.
pub fn handout(visit: &Visit) -> Outcome {
    let (offered, name) = (visit.problem(visit.part(0))?, visit.part(1));
    let file =
        offered.problem.info.handouts.iter().find(|file| file.name.to_string_lossy() == name);
    let bytes = file.and_then(|file| std::fs::read(&file.path).ok());
    let bytes = bytes.ok_or_else(|| Refusal::absent("file"))?;
    Ok(Reply::download("application/octet-stream", name.rsplit('/').next().unwrap_or(name), bytes))
}

#[derive(Deserialize)]
struct Solve {
    language: String,
    source: String,
    /// Blank for a run on the samples.
    #[serde(default)]
    input: String,
}

impl Solve {
    /// Browsers send every line of a text area with CRLF.
    fn read(visit: &Visit) -> Result<Self, Refusal> {
        let Self { language, source, input } = visit.form()?;
        Ok(Self {
            language,
            source: source.replace("\r\n", "\n"),
            input: input.replace("\r\n", "\n"),
        })
    }

    fn program<'a>(&'a self, visit: &'a Visit) -> Program<'a> {
        Program { problem: visit.part(0), language: &self.language, source: &self.source }
    }
}

pub fn submit(visit: &Visit) -> Outcome {
    let id = visit.submit(Solve::read(visit)?.program(visit))?;
    Ok(onward(visit, &links::submission(id)))
}

pub fn run(visit: &Visit) -> Outcome {
    let form = Solve::read(visit)?;
    let input =
        if form.input.trim().is_empty() { Input::Samples } else { Input::Own(form.input.clone()) };
    Ok(onward(visit, &links::run(visit.try_out(form.program(visit), input)?)))
}

pub(super) fn onward(visit: &Visit, to: &str) -> Reply {
    if visit.wants_json() { Reply::json(&json!({ "location": to })) } else { Reply::redirect(to) }
}
