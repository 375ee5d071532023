//! Shows a source file with numbered lines and highlighted tokens, cut to a given size.
//!
//! Sources are most of a large overview, so their markup is written here by hand to be short.

use std::fmt::Write;

use askama::Template;
use askama::filters::{Html, escape};

use crate::model::{Passage, Source, TokenKind};
use crate::report::wording::escape_line;
use crate::text::visible;

/// One source file, ready to be put into a page.
#[derive(Template)]
#[template(path = "listing.html")]
pub struct Listing {
    name: String,
    /// An `li` for each line. The end tags are left out, which HTML allows.
    markup: String,
    is_cut: bool,
}

impl Listing {
    /// Lists `source`, and marks the passages that it has `shared` with a similar submission. Each
    /// passage comes with the number that labels it on both sides. The markup's size in bytes is
    /// taken from `budget`, and the listing stops where that runs out.
    pub fn new(source: &Source, shared: &[(usize, Passage)], budget: &mut usize) -> Self {
        let mut listing =
            Self { name: escape_line(&source.name), markup: String::new(), is_cut: false };
        let mut line_number = 0;
        let mut starts_line = true;

        'source: for (span, tag) in highlighted_spans(source) {
            for part in span.split_inclusive('\n') {
                let bytes_left = budget.saturating_sub(listing.markup.len());
                if bytes_left == 0 {
                    listing.is_cut = true;
                    break 'source;
                }
                if starts_line {
                    line_number += 1;
                    listing.start_line(line_number, shared);
                }
                starts_line = part.ends_with('\n');

                // A token may end between the two characters of a CRLF, so a single CR at the end
                // of a part is dropped too.
                let trimmed = part.trim_end_matches(['\r', '\n']);
                let ends_line = starts_line || trimmed.len() + 1 == part.len();
                listing.add_text(if ends_line { trimmed } else { part }, tag, bytes_left);
            }
        }
        *budget = budget.saturating_sub(listing.markup.len());
        listing
    }

    fn start_line(&mut self, line: u32, shared: &[(usize, Passage)]) {
        let mut passages = shared.iter();
        match passages.find(|(_, passage)| (passage.first_line..=passage.last_line).contains(&line))
        {
            Some((number, passage)) if passage.first_line == line => {
                self.markup += &format!(r#"<li class="shared" data-passage="{number}">"#);
            }
            Some(_) => self.markup += r#"<li class="shared">"#,
            None => self.markup += "<li>",
        }
    }

    /// Adds at most `max_bytes` of a text, inside the element `tag` if there is one.
    fn add_text(&mut self, text: &str, tag: Option<&str>, max_bytes: usize) {
        let shown = &text[..text.floor_char_boundary(max_bytes)];
        self.is_cut |= shown.len() < text.len();
        if !shown.is_empty() {
            let Ok(escaped) = escape(visible(shown.as_bytes()), Html);
            // Writing to a string cannot fail.
            let _ = match tag {
                Some(tag) => write!(self.markup, "<{tag}>{escaped}</{tag}>"),
                None => write!(self.markup, "{escaped}"),
            };
        }
    }
}

/// Splits the whole text into spans, each with the HTML element that highlights it, if any. A token
/// whose range does not fit the text is left plain.
fn highlighted_spans(source: &Source) -> Vec<(&str, Option<&str>)> {
    let mut spans = Vec::new();
    let mut copied_until = 0;
    for token in &source.tokens {
        let tag = match token.kind {
            TokenKind::Keyword => "b",
            TokenKind::Comment => "i",
            TokenKind::Number => "var",
            TokenKind::Text => "samp",
            TokenKind::Name | TokenKind::Symbol => continue,
        };
        let start = token.start as usize;
        let end = token.end as usize;
        if let Some(before) = source.text.get(copied_until..start)
            && let Some(text) = source.text.get(start..end)
        {
            spans.push((before, None));
            spans.push((text, Some(tag)));
            copied_until = end;
        }
    }
    spans.push((&source.text[copied_until..], None));
    spans
}
