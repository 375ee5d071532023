//! Rewrites a statement's draft (see `draft.rs`) so that it can be embedded in the problem's page.
//!
//! Headings start at `h2`, ids and classes gain the prefix `st-`, links to local files point at
//! attachments, remote images become links, and formulas replace their placeholders. Text that only
//! looks like a tag is escaped.
//!
//! Every tag is written anew and at a bounded depth, and no end tag is written without its start
//! tag, because the sanitiser's parser takes quadratic time over deep nesting.

use std::collections::HashSet;

use super::attachments::{Attachments, IMAGES, PDF};
use super::draft::{Draft, Formulas};
use super::html_tokens::{Tag, Token, escape, starts_with_ignoring_case, tokenise, unescape};
use super::sanitise::{HTML_TAGS, MATHML_TAGS, PLAIN_ATTRIBUTES};
use super::title::{TitleRule, take_title};

const MAX_DEPTH: usize = 48;
/// These elements are left out together with their contents.
const HIDDEN_TAGS: &[&str] = &["script", "style", "title", "annotation"];
/// These elements are left out, but their contents stay.
const WRAPPER_TAGS: &[&str] = &[
    "html", "head", "body", "meta", "link", "main", "article", "section", "header", "footer",
    "font", "form",
];
/// The classes that a draft may use, which the page's style sheet knows with the prefix `st-`.
const CLASSES: [&str; 5] = ["aside", "caps", "huge", "large", "notice"];

/// A statement that fits the page, but has not been sanitised yet.
pub struct Embedded {
    pub html: String,
    /// The statement's own title, if it differs from the problem's.
    pub title: Option<String>,
}

/// Rewrites `draft`, and adds the local files that it links to `attachments`.
pub fn embed(draft: Draft, title_rule: TitleRule, attachments: &mut Attachments) -> Embedded {
    let tokens = tokenise(&draft.html);
    let end_tags = tokens.iter().filter_map(Token::as_tag).filter(|tag| tag.is_end);
    let end_tag_names = end_tags.map(|tag| tag.name.clone()).collect();
    let mut tokens = without_hidden_elements(tokens, &end_tag_names);
    let title = take_title(&mut tokens, title_rule);

    let heading_levels = tokens.iter().filter_map(|token| token.as_tag()?.heading_level());
    let mut writer = Writer {
        html: String::new(),
        open_elements: Vec::new(),
        top_heading_level: heading_levels.min().unwrap_or(1),
        formulas: draft.formulas,
        attachments,
    };
    for token in &tokens {
        match token {
            Token::Text(text) => writer.write_text(text),
            Token::Tag(tag) if tag.is_one_of(WRAPPER_TAGS) => {}
            Token::Tag(tag) if !is_markup(tag, &end_tag_names) => writer.write_text(tag.source),
            Token::Tag(tag) if tag.is_end => writer.close_element(&tag.name),
            Token::Tag(tag) if tag.name == "img" => writer.write_image(tag),
            Token::Tag(tag) => writer.open_element(tag),
        }
    }
    Embedded { html: writer.html, title }
}

/// Drops each hidden element with its contents. A start tag whose name occurs in no end tag is
/// kept, since it is probably text, such as `<title>` in the description of a file format.
fn without_hidden_elements<'a>(
    tokens: Vec<Token<'a>>,
    end_tag_names: &HashSet<String>,
) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        if let Token::Tag(start) = &token
            && !start.is_end
            && start.is_one_of(HIDDEN_TAGS)
            && end_tag_names.contains(&start.name)
        {
            // This skips everything up to and including the end tag.
            tokens
                .find(|next| next.as_tag().is_some_and(|tag| tag.is_end && tag.name == start.name));
        } else {
            kept.push(token);
        }
    }
    kept
}

/// Distinguishes a real tag from text such as `vector<int>`, `List<B>` and `a<b and c>d`.
fn is_markup(tag: &Tag, end_tag_names: &HashSet<String>) -> bool {
    if !tag.is_one_of(HTML_TAGS) && !tag.is_one_of(MATHML_TAGS) {
        return false;
    }
    if tag.name.len() > 1 {
        return true;
    }
    // A name of one letter may well be a variable's, so it needs more evidence.
    let has_end = tag.name == "p" || end_tag_names.contains(&tag.name);
    // `a<b and c>d` parses as attributes without values. Real links use only `download` that way.
    has_end && tag.attributes.iter().all(|(key, value)| value.is_some() || *key == "download")
}

struct Writer<'w, 'a> {
    html: String,
    /// The elements that have been started and not ended, the innermost last.
    open_elements: Vec<OpenElement>,
    /// The level of the statement's highest heading, which becomes `h2`.
    top_heading_level: u8,
    formulas: Formulas,
    attachments: &'w mut Attachments<'a>,
}

struct OpenElement {
    /// The element's name in the draft, by which its end tag is recognised.
    draft_name: String,
    /// The name under which it was written, or `None` if its tags are left out.
    written_name: Option<String>,
}

impl Writer<'_, '_> {
    /// Whether the output is inside an element with one of these names.
    fn is_inside(&self, names: &[&str]) -> bool {
        let mut written = self.open_elements.iter().filter_map(|open| open.written_name.as_deref());
        written.any(|name| names.contains(&name))
    }

    fn write_text(&mut self, text: &str) {
        let is_code = self.is_inside(&["code", "pre", "kbd", "samp"]);
        self.html += &self.formulas.fill(&text.replace('<', "&lt;"), |formula| {
            if is_code { escape(&formula.source) } else { formula.to_html() }
        });
    }

    fn open_element(&mut self, tag: &Tag) {
        while let Some(innermost) = self.open_elements.last()
            && elements_ended_by(&tag.name).contains(&&*innermost.draft_name)
        {
            self.close_element(&innermost.draft_name.clone());
        }
        if self.open_elements.len() == MAX_DEPTH {
            return;
        }

        let draft_name = tag.name.clone();
        let mut name = match tag.heading_level() {
            Some(level) => format!("h{}", (level - self.top_heading_level + 2).min(6)),
            None => tag.name.clone(),
        };
        let mut attributes = self.rewrite_attributes(tag);
        if name == "a" {
            if let Some(url) = self.link_url(tag) {
                attributes += &format!(" href=\"{url}\"");
            } else if tag.attribute("id").is_some() {
                // Other links may still point here.
                name = "span".to_owned();
            } else {
                self.open_elements.push(OpenElement { draft_name, written_name: None });
                return;
            }
        }

        self.html += &format!("<{name}{attributes}>");
        if !tag.is_one_of(&["br", "hr", "wbr"]) {
            self.open_elements.push(OpenElement { draft_name, written_name: Some(name) });
        }
        if tag.is_self_closing() && tag.is_one_of(MATHML_TAGS) {
            self.close_element(&tag.name);
        }
    }

    /// Ends the innermost open element called `draft_name`, and all that are open inside it.
    fn close_element(&mut self, draft_name: &str) {
        let index = self.open_elements.iter().rposition(|open| open.draft_name == draft_name);
        let Some(index) = index else { return };
        for element in self.open_elements.drain(index..).rev() {
            if let Some(name) = element.written_name {
                self.html += &format!("</{name}>");
            }
        }
    }

    /// Writes an image that is embedded or attached. A remote image becomes a link, so that no
    /// other site learns who reads the page, and any other image becomes its description.
    fn write_image(&mut self, tag: &Tag) {
        let source = self.attribute_value(tag, "src").unwrap_or_default();
        let source = source.trim();
        let url = if is_remote(source) {
            None
        } else if source.starts_with("data:image/") {
            Some(source.to_owned())
        } else {
            let link = unescape(source);
            let url = self.attachments.attach_link(&link, IMAGES);
            if url.is_none() {
                self.attachments.missing_pictures.push(link.to_string());
            }
            url.map(|url| escape(&url))
        };

        let alt = self.attribute_value(tag, "alt").unwrap_or_default();
        let description = if alt.is_empty() { source } else { &alt };
        if let Some(url) = url {
            let attributes = self.rewrite_attributes(tag);
            self.html += &format!("<img src=\"{url}\" alt=\"{alt}\"{attributes}>");
        } else if is_remote(source) && !self.is_inside(&["a"]) {
            self.html += &format!("<a href=\"{source}\">{description}</a>");
        } else {
            self.html += description;
        }
    }

    /// Returns the escaped URL that a link should have, or `None` if it leads to nothing public.
    fn link_url(&mut self, tag: &Tag) -> Option<String> {
        let href = self.attribute_value(tag, "href")?;
        let href = href.trim();
        if let Some(id) = href.strip_prefix('#') {
            return Some(format!("#st-{id}"));
        }
        if is_remote(href) || href.starts_with("mailto:") {
            return Some(href.to_owned());
        }
        let link = unescape(href);
        let pdf_url = self.attachments.attach_link(&link, PDF);
        let url = pdf_url.or_else(|| self.attachments.attach_link(&link, IMAGES))?;
        Some(escape(&url))
    }

    /// Returns the attributes that any element keeps, each with a space before it.
    fn rewrite_attributes(&mut self, tag: &Tag) -> String {
        let mut html = String::new();
        for name in PLAIN_ATTRIBUTES {
            if let Some(value) = self.attribute_value(tag, name) {
                html += &format!(" {name}=\"{value}\"");
            }
        }
        if let Some(id) = self.attribute_value(tag, "id") {
            html += &format!(" id=\"st-{id}\"");
        }
        if let Some(class) = class_for(tag) {
            html += &format!(" class=\"st-{class}\"");
        }
        html
    }

    /// Returns an attribute's value with its double quotes escaped, and formulas as their source.
    fn attribute_value(&mut self, tag: &Tag, name: &str) -> Option<String> {
        let value = tag.attribute(name)?.replace('"', "&quot;");
        Some(self.formulas.fill(&value, |formula| escape(&formula.source)))
    }
}

/// Returns the elements whose end tags HTML lets an author omit before the start tag `name`.
fn elements_ended_by(name: &str) -> &[&str] {
    match name {
        "p" => &["p"],
        "li" => &["p", "li"],
        "dt" | "dd" => &["p", "dt", "dd"],
        "td" | "th" => &["p", "td", "th"],
        "tr" => &["p", "td", "th", "tr"],
        _ => &[],
    }
}

/// Returns the class to give an element, without its prefix: a known class of its own, or else one
/// that stands for its alignment.
fn class_for<'a>(tag: &Tag<'a>) -> Option<&'a str> {
    match tag.attribute("class") {
        Some("footnote-definition") => Some("footnote"),
        Some(class) if CLASSES.contains(&class) => Some(class),
        _ => {
            let alignment = tag.attribute("align").or_else(|| text_align_style(tag))?.trim();
            ["left", "center", "right"].contains(&alignment).then_some(alignment)
        }
    }
}

fn text_align_style<'a>(tag: &Tag<'a>) -> Option<&'a str> {
    let (_, rest) = tag.attribute("style")?.split_once("text-align:")?;
    rest.split(';').next()
}

fn is_remote(url: &str) -> bool {
    ["http://", "https://", "//"].iter().any(|prefix| starts_with_ignoring_case(url, prefix))
}
