//! Renders one statement: picks the converter for its format, fits the result to the page, and
//! sanitises it. Every format, plain text and PDF included, ends in the sanitiser.

use std::path::Path;
use std::{io, thread};

use regex::{Captures, regex};

use super::attachments::{Attachment, Attachments, PDF};
use super::embedding::embed;
use super::html_tokens::{escape, unescape};
use super::sanitise::sanitise;
use super::source::read_source;
use super::title::TitleRule;
use super::{html, latex, markdown, mathml};
use crate::model::{Problem, Statement};

/// A statement that is ready to be shown.
#[derive(Clone, Debug)]
pub struct Rendered {
    /// The sanitised markup, which belongs in an element of the class `statement`.
    pub html: String,
    /// The statement's own title as plain text, if it differs from the problem's.
    pub title: Option<String>,
    /// The files that `html` links to. The server must serve these and no others.
    pub files: Vec<Attachment>,
    /// The links to pictures that are missing or not public.
    pub missing_pictures: Vec<String>,
}

/// Renders `statement`, linking each of its files as `{base_url}/{name}`. An error names the file.
pub fn render(problem: &Problem, statement: &Statement, base_url: &str) -> io::Result<Rendered> {
    // The parser of formulas recurses, so it gets a thread with a stack of a known size.
    let result = thread::scope(|scope| {
        let renderer = thread::Builder::new()
            .stack_size(mathml::STACK_BYTES)
            .spawn_scoped(scope, || render_on_this_thread(problem, statement, base_url))?;
        renderer.join().map_err(|_panic| io::Error::other("its markup cannot be rendered"))?
    });
    let path = statement.path.display();
    result.map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))
}

fn render_on_this_thread(
    problem: &Problem,
    statement: &Statement,
    base_url: &str,
) -> io::Result<Rendered> {
    let path = &statement.path;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut attachments = Attachments::new(problem, path, base_url)?;

    let mut title = None;
    let html = if extension == "pdf" {
        link_to_pdf(path, &mut attachments)?
    } else if extension == "txt" {
        // HTML drops the line feed after `<pre>`, which must not be the text's own.
        format!("<pre class=\"st-plain\">\n{}</pre>", escape(&read_source(path)?))
    } else {
        let mut source = read_source(path)?;
        if let Some(heading) = problem.info.statement_heading
            && let Some((_, rest)) = source.split_once(heading)
        {
            source = with_formulas_as_tex(rest);
        }
        let draft = match extension.to_str() {
            Some("html") => html::convert(&source),
            Some("tex") => latex::convert(&source, &attachments)?,
            _ => markdown::convert(&source),
        };
        draft.check_size()?;
        let title_rule = TitleRule {
            problem_title: &problem.info.title,
            may_differ: statement.language.is_some() || extension == "tex",
        };
        let embedded = embed(draft, title_rule, &mut attachments);
        title = embedded.title;
        embedded.html
    };
    let missing_pictures = std::mem::take(&mut attachments.missing_pictures);
    Ok(Rendered { html: sanitise(&html), title, missing_pictures, files: attachments.into_files() })
}

/// A statement that was saved from a browser holds each formula as MathJax drew it, with its TeX inside.
fn with_formulas_as_tex(html: &str) -> String {
    let drawn = regex!(r#"(?s)<mjx-container.*?mjx-copytext">([^<]*)</span>\s*</mjx-container>"#);
    let as_tex = |found: &Captures| {
        let tex = unescape(&found[1]);
        match tex.trim().strip_prefix('$') {
            Some(rest) if !rest.starts_with('$') => format!(r"\({}\)", rest.trim_end_matches('$')),
            _ => tex.to_string(),
        }
    };
    drawn.replace_all(html, as_tex).into_owned()
}

fn link_to_pdf(path: &Path, attachments: &mut Attachments) -> io::Result<String> {
    let url = attachments.attach(path, PDF).ok_or_else(|| {
        io::Error::other("it is missing or not public; put the PDF in the problem's folder")
    })?;
    let url = escape(&url);
    Ok(format!("<p><a class=\"st-open\" href=\"{url}\">Open the statement (PDF)</a></p>"))
}
