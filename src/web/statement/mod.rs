//! Turns a problem's statement file into HTML that is safe to put in a page.
//!
//! `prose` lifts the maths out and renders Markdown, `latex` does so for LaTeX, `markup` fits the
//! HTML to the page, and `sanitise` has the last word on all of it.
//! The result has no `style` attribute and no `h1`,
//! loads nothing from another site, and its ids and classes cannot be the page's own.

mod attachments;
mod languages;
mod latex;
mod markup;
mod maths;
mod prose;
mod sanitise;
mod tags;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;

pub use languages::language_name;

use crate::model::{Problem, Statement};
use crate::text::decode;
use attachments::Attachments;
use tags::escape;

const MAX_BYTES: u64 = 1 << 20;
const MAX_TAGS: usize = 100_000;
const MAX_FORMULAS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Rendered {
    /// Sanitised markup, for an element of the class `statement`.
    pub html: String,
    /// Plain text, where the statement has a title other than the problem's.
    pub title: Option<String>,
    pub files: Vec<Attachment>,
}

/// A file that a statement shows or links, and that anyone who sees the statement may read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// One URL-safe path segment: a hash of the file's path, and its extension.
    pub name: String,
    pub path: PathBuf,
    pub media_type: &'static str,
}

/// Files are linked as `{base_url}/{name}`. The server serves only files listed in `files`.
pub fn render(problem: &Problem, statement: &Statement, base_url: &str) -> io::Result<Rendered> {
    let path = &statement.path;
    // The LaTeX parser recurses, so it gets a stack of a known size, whoever calls.
    let rendered = thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(maths::STACK_BYTES);
        let worker = worker.spawn_scoped(scope, || convert(problem, statement, base_url))?;
        worker.join().unwrap_or_else(|_| Err(io::Error::other("its markup cannot be rendered")))
    });
    rendered.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn convert(problem: &Problem, statement: &Statement, base_url: &str) -> io::Result<Rendered> {
    let path = &statement.path;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let may_differ = statement.language.is_some() || extension == "tex";
    let heading = markup::Heading { title: &problem.title, may_differ };
    let mut attachments = Attachments::new(problem, path, base_url)?;
    let fit = |(html, formulas): (String, prose::Formulas), files: &mut Attachments| {
        if html.matches('<').count() > MAX_TAGS || formulas.count() > MAX_FORMULAS {
            return Err(io::Error::other(format!(
                "a statement may have at most {MAX_TAGS} tags and {MAX_FORMULAS} formulas; shorten it"
            )));
        }
        Ok(markup::fit(&html, formulas, heading, files))
    };
    let (html, title) = match extension.to_str() {
        // HTML drops the line feed after `<pre>`, which must not be the text's own.
        Some("txt") => (format!("<pre class=\"st-plain\">\n{}</pre>", escape(&read(path)?)), None),
        Some("html") => fit(prose::html(&read(path)?), &mut attachments)?,
        Some("tex") => fit(latex::convert(&read(path)?, &attachments)?, &mut attachments)?,
        Some("pdf") => {
            let url = attachments.add(path, attachments::PDF).ok_or_else(|| {
                io::Error::other("it is missing or not public; put the PDF in the problem's folder")
            })?;
            let link = format!("<a class=\"st-open\" href=\"{}\">", escape(&url));
            (format!("<p>{link}Open the statement (PDF)</a></p>"), None)
        }
        _ => fit(prose::markdown(&read(path)?), &mut attachments)?,
    };
    Ok(Rendered { html: sanitise::clean(&html), title, files: attachments.into_files() })
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = "a statement may be at most 1 MiB; keep images in files of their own";
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(decode(&bytes).replace("\r\n", "\n"))
}
