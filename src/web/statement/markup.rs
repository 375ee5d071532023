//! Fits a statement's HTML to the page: headings, links, images, ids and classes.
//!
//! Every tag is written anew, balanced and at a bounded depth, because the sanitiser's parser
//! takes quadratic time over deep nesting.

use std::collections::HashSet;

use super::attachments::{Attachments, IMAGES, PDF};
use super::prose::{Formulas, MARKS};
use super::sanitise::{ATTRIBUTES, HTML, MATHML};
use super::tags::{Tag, Token, escape, tokens, unescape};

const MAX_DEPTH: usize = 48;
/// Left out with all that they hold.
const UNSEEN: [&str; 4] = ["script", "style", "title", "annotation"];
/// Left out, while what they hold stays.
const WRAPPERS: [&str; 12] = [
    "html", "head", "body", "meta", "link", "main", "article", "section", "header", "footer",
    "font", "form",
];

/// What a statement's own classes may be. They gain the prefix `st-`.
const CLASSES: [&str; 5] = ["aside", "caps", "huge", "large", "notice"];

/// What is known of the heading that a statement may start with.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    /// The problem's title.
    pub title: &'a str,
    /// Whether a sole `h1` at the start is the title in other words.
    pub may_differ: bool,
}

/// Returns the HTML, and the statement's own title if it has one.
pub fn fit(
    html: &str,
    formulas: Formulas,
    heading: Heading,
    files: &mut Attachments,
) -> (String, Option<String>) {
    let mut tokens = tokens(html);
    let closed: HashSet<_> = tags(&tokens).filter(|t| t.closes).map(|t| t.name.clone()).collect();
    let mut unseen = None;
    tokens.retain(|token| {
        let was_seen = unseen.is_none();
        match token {
            Token::Tag(tag) if tag.closes => drop(unseen.take_if(|name| *name == tag.name)),
            Token::Tag(tag) if was_seen && UNSEEN.contains(&&*tag.name) => {
                unseen = closed.get(&tag.name).cloned();
            }
            _ => {}
        }
        was_seen && unseen.is_none()
    });
    let title = take_title(&mut tokens, heading);
    let top = tags(&tokens).filter_map(level).min().unwrap_or(1);
    let mut page = Page { html: String::new(), open: Vec::new(), top, formulas, files };
    for token in &tokens {
        match token {
            Token::Text(text) => page.text(text),
            Token::Tag(tag) if WRAPPERS.contains(&&*tag.name) => {}
            Token::Tag(tag) if !is_markup(tag, &closed) => page.text(tag.source),
            Token::Tag(tag) if tag.closes => page.close(&tag.name),
            Token::Tag(tag) if tag.name == "img" => page.image(tag),
            Token::Tag(tag) => page.open(tag),
        }
    }
    (page.html, title)
}

fn tags<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Tag<'a>> {
    tokens.iter().filter_map(|token| if let Token::Tag(tag) = token { Some(tag) } else { None })
}

fn level(tag: &Tag) -> Option<u8> {
    tag.name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

/// Tells a tag from `vector<int>`, `List<B>` and `a<b and c>d`.
fn is_markup(tag: &Tag, closed: &HashSet<String>) -> bool {
    let name = &*tag.name;
    (HTML.contains(&name) || MATHML.contains(&name))
        && (name.len() > 1 || name == "p" || closed.contains(name))
        && (name.len() > 1
            || tag.attributes.iter().all(|(key, value)| value.is_some() || *key == "download"))
}

/// Removes the first heading if it is the title, and returns it if it is not the page's own.
fn take_title(tokens: &mut Vec<Token>, Heading { title, may_differ }: Heading) -> Option<String> {
    let is_heading = |token: &Token| matches!(token, Token::Tag(tag) if level(tag).is_some());
    let start = tokens.iter().position(is_heading)?;
    let length = tokens[start + 1..].iter().position(is_heading)?;
    let heading = start..start + length + 2;
    let text = tokens[heading.clone()].iter().map(|token| match token {
        Token::Text(text) => *text,
        Token::Tag(tag) if tag.name == "img" => tag.source,
        Token::Tag(_) => "",
    });
    let key = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || c == '-', "");
    let text = text.collect::<String>();
    let is_plain = !text.contains('<') && !text.contains(MARKS);
    let text = unescape(text.trim());
    let is_same = text.is_empty() || key(&text) == key(title);
    let count_h1 = |tokens: &[Token]| tags(tokens).filter(|tag| tag.name == "h1").count();
    let is_first = tokens[..start]
        .iter()
        .all(|token| !matches!(token, Token::Text(text) if !text.trim().is_empty()));
    let is_sole = count_h1(&tokens[heading.clone()]) == 2 && count_h1(tokens) == 2;
    let is_other = !is_same && may_differ && is_plain && is_first && is_sole;
    if is_same || is_other {
        tokens.drain(heading);
    }
    is_other.then_some(text)
}

struct Page<'p, 'a> {
    html: String,
    /// Each open tag's name in the source, and the name under which it was written, if it was.
    open: Vec<(String, Option<String>)>,
    /// The level of the statement's highest heading, which becomes `h2`.
    top: u8,
    formulas: Formulas,
    files: &'p mut Attachments<'a>,
}

impl Page<'_, '_> {
    fn is_in(&self, names: &[&str]) -> bool {
        self.open.iter().any(|(_, written)| written.as_deref().is_some_and(|w| names.contains(&w)))
    }

    fn text(&mut self, text: &str) {
        let is_code = self.is_in(&["code", "pre", "kbd", "samp"]);
        self.html += &self.formulas.fill(&text.replace('<', "&lt;"), |formula| {
            if is_code { escape(&formula.source) } else { formula.to_html() }
        });
    }

    /// An attribute's value, fit to stand in quotes or as text.
    fn value(&mut self, tag: &Tag, name: &str) -> Option<String> {
        let value = tag.get(name)?.replace('"', "&quot;");
        Some(self.formulas.fill(&value, |formula| escape(&formula.source)))
    }

    fn attributes(&mut self, tag: &Tag) -> String {
        let mut html = String::new();
        for name in ATTRIBUTES.iter().filter(|_| !tag.attributes.is_empty()) {
            html.extend(self.value(tag, name).map(|value| format!(" {name}=\"{value}\"")));
        }
        html.extend(self.value(tag, "id").map(|id| format!(" id=\"st-{id}\"")));
        let style = tag.get("style").and_then(|style| style.split_once("text-align:"));
        let align = tag.get("align").or(style.and_then(|(_, rest)| rest.split(';').next()));
        let class = match tag.get("class") {
            Some("footnote-definition") => Some("footnote"),
            Some(class) if CLASSES.contains(&class) => Some(class),
            _ => ["left", "center", "right"]
                .into_iter()
                .find(|side| align.map(str::trim) == Some(side)),
        };
        html.extend(class.map(|class| format!(" class=\"st-{class}\"")));
        html
    }

    fn open(&mut self, tag: &Tag) {
        // HTML lets the next of a kind end these.
        let ends: &[&str] = match &*tag.name {
            "p" => &["p"],
            "li" => &["p", "li"],
            "dt" | "dd" => &["p", "dt", "dd"],
            "td" | "th" => &["p", "td", "th"],
            "tr" => &["p", "td", "th", "tr"],
            _ => &[],
        };
        while let Some((name, _)) = self.open.last().filter(|(name, _)| ends.contains(&&**name)) {
            self.close(&name.clone());
        }
        if self.open.len() == MAX_DEPTH {
            return;
        }
        let mut name = level(tag)
            .map_or(tag.name.clone(), |level| format!("h{}", (level - self.top + 2).min(6)));
        let mut attributes = self.attributes(tag);
        if name == "a" {
            match self.value(tag, "href").and_then(|href| self.target(href.trim())) {
                Some(url) => attributes += &format!(" href=\"{url}\""),
                None if tag.get("id").is_some() => name = "span".to_owned(),
                None => return self.open.push((name, None)),
            }
        }
        self.html += &format!("<{name}{attributes}>");
        if !["br", "hr", "wbr"].contains(&&*name) {
            self.open.push((tag.name.clone(), Some(name)));
            if tag.source.ends_with("/>") && MATHML.contains(&&*tag.name) {
                self.close(&tag.name);
            }
        }
    }

    fn close(&mut self, name: &str) {
        let Some(depth) = self.open.iter().rposition(|(open, _)| open == name) else { return };
        let closed = self.open.drain(depth..).rev().filter_map(|(_, written)| written);
        self.html.extend(closed.map(|name| format!("</{name}>")));
    }

    fn target(&mut self, href: &str) -> Option<String> {
        if let Some(id) = href.strip_prefix('#') {
            return Some(format!("#st-{id}"));
        }
        if is_remote(href) || href.starts_with("mailto:") {
            return Some(href.to_owned());
        }
        let name = unescape(href);
        let url = self.files.link(&name, PDF).or_else(|| self.files.link(&name, IMAGES))?;
        Some(escape(&url))
    }

    fn image(&mut self, tag: &Tag) {
        let source = self.value(tag, "src").unwrap_or_default();
        let source = source.trim();
        let url = match source {
            _ if is_remote(source) => None,
            _ if source.starts_with("data:image/") => Some(source.to_owned()),
            _ => self.files.link(&unescape(source), IMAGES).map(|url| escape(&url)),
        };
        let alt = self.value(tag, "alt").unwrap_or_default();
        let label = if alt.is_empty() { source } else { &alt };
        let html = match url {
            Some(url) => format!("<img src=\"{url}\" alt=\"{alt}\"{}>", self.attributes(tag)),
            None if is_remote(source) && !self.is_in(&["a"]) => {
                format!("<a href=\"{source}\">{label}</a>")
            }
            None => label.to_owned(),
        };
        self.html += &html;
    }
}

fn is_remote(url: &str) -> bool {
    let starts_with =
        |start: &str| url.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
    ["http://", "https://", "//"].into_iter().any(starts_with)
}
