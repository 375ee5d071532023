//! A source file with numbered lines, highlighted where it has tokens, and cut to a given size.

use std::fmt::Write;
use std::ops::RangeInclusive;

use askama::Template;
use askama::filters::{Html, escape};

use crate::model::{Source, TokenKind};
use crate::report::wording::line;
use crate::text::visible;

/// Lines that another listing shares, and the number of that passage in both.
pub type Marked = (usize, RangeInclusive<u32>);

#[derive(Template)]
#[template(path = "listing.html")]
pub struct Listing {
    name: String,
    /// Markup.
    lines: String,
    is_cut: bool,
}

impl Listing {
    /// Takes the bytes of its markup from `room`, and stops where that runs out.
    pub fn new(source: &Source, marked: &[Marked], room: &mut usize) -> Self {
        let mut lines = String::new();
        let mut number = 0;
        let mut at_line_start = true;
        let mut is_cut = false;
        let pieces = pieces(source).into_iter();
        let parts = pieces
            .flat_map(|(text, kind)| text.split_inclusive('\n').map(move |part| (part, kind)));
        for (part, kind) in parts {
            let left = room.saturating_sub(lines.len());
            if left == 0 {
                is_cut = true;
                break;
            }
            if at_line_start {
                number += 1;
                open_line(&mut lines, number, marked);
            }
            at_line_start = part.ends_with('\n');
            let text = part.trim_end_matches(['\r', '\n']);
            let text = if at_line_start || text.len() + 1 == part.len() { text } else { part };
            let shown = &text[..text.floor_char_boundary(left)];
            is_cut |= shown.len() < text.len();
            paint(&mut lines, shown, kind);
        }
        *room = room.saturating_sub(lines.len());
        Self { name: line(&source.name), lines, is_cut }
    }
}

/// The whole text in order. A token that does not fit the text is left plain.
fn pieces(source: &Source) -> Vec<(&str, TokenKind)> {
    let mut pieces = Vec::new();
    let mut done = 0;
    for token in &source.tokens {
        let (start, end) = (token.start as usize, token.end as usize);
        if tags(token.kind).is_some()
            && let (Some(before), Some(text)) =
                (source.text.get(done..start), source.text.get(start..end))
        {
            pieces.extend([(before, TokenKind::Symbol), (text, token.kind)]);
            done = end;
        }
    }
    pieces.push((&source.text[done..], TokenKind::Symbol));
    pieces
}

/// An `li` needs no end tag, and sources are most of a large overview.
fn open_line(lines: &mut String, number: u32, marked: &[Marked]) {
    let _ = match marked.iter().find(|(_, range)| range.contains(&number)) {
        Some((passage, range)) if *range.start() == number => {
            write!(lines, r#"<li class="shared" data-passage="{passage}">"#)
        }
        Some(_) => lines.write_str(r#"<li class="shared">"#),
        None => lines.write_str("<li>"),
    };
}

fn paint(lines: &mut String, text: &str, kind: TokenKind) {
    let (open, close) = tags(kind).unwrap_or_default();
    if !text.is_empty() {
        let Ok(text) = escape(visible(text.as_bytes()), Html);
        let _ = write!(lines, "{open}{text}{close}");
    }
}

fn tags(kind: TokenKind) -> Option<(&'static str, &'static str)> {
    match kind {
        TokenKind::Keyword => Some(("<b>", "</b>")),
        TokenKind::Comment => Some(("<i>", "</i>")),
        TokenKind::Number => Some(("<var>", "</var>")),
        TokenKind::Text => Some(("<samp>", "</samp>")),
        TokenKind::Name | TokenKind::Symbol => None,
    }
}
