//! Shows a source file with numbered lines and highlighted tokens, cut to a given size.
//!
//! Sources are most of a large overview, so their markup is written here by hand to be short.

use askama::Template;
use askama::filters::{Escaper, Html, escape};

use crate::model::{LineComment, Passage, Source, TokenKind};
use crate::report::wording::{escape_block, escape_line};
use crate::text::visible;

/// One source file, ready to be put into a page.
#[derive(Template)]
#[template(path = "listing.html")]
pub struct Listing {
    name: String,
    /// An `li` for each line. The end tags are left out, which HTML allows.
    markup: String,
    is_cut: bool,
    /// The markup of the comments that have no line to stand below.
    later: String,
}

impl Listing {
    /// Lists `source`, and marks the passages that it has `shared` with a similar submission. Each
    /// passage comes with the number that labels it on both sides. The markup's size in bytes is
    /// taken from `budget`, and the listing stops where that runs out.
    pub fn new(source: &Source, shared: &[(usize, Passage)], budget: &mut usize) -> Self {
        Self::with_remarks(source, shared, &[], budget)
    }

    /// Lists `source` with its `comments` below their lines. Those on a line that is not shown come last.
    pub fn with_comments(source: &Source, comments: &[&LineComment], budget: &mut usize) -> Self {
        Self::with_remarks(source, &[], comments, budget)
    }

    fn with_remarks(
        source: &Source,
        shared: &[(usize, Passage)],
        comments: &[&LineComment],
        budget: &mut usize,
    ) -> Self {
        let name = escape_line(&source.name);
        let mut listing = Self { name, markup: String::new(), is_cut: false, later: String::new() };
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
                    listing.add_comments(line_number, comments);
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
        listing.add_comments(line_number, comments);
        let is_shown = |line| (1..=line_number).contains(&line);
        let unplaced = comments.iter().filter(|comment| !comment.line.is_some_and(is_shown));
        listing.later = unplaced.map(|comment| unplaced_comment(comment)).collect();
        *budget = budget.saturating_sub(listing.markup.len());
        listing
    }

    /// Several passages may start on one line, or within another passage's lines.
    fn start_line(&mut self, line: u32, shared: &[(usize, Passage)]) {
        let starting = shared.iter().filter(|(_, passage)| passage.first_line == line);
        let numbers: Vec<_> = starting.map(|(number, _)| number.to_string()).collect();
        if !numbers.is_empty() {
            self.markup += &format!(r#"<li class="shared" data-passage="{}">"#, numbers.join(" "));
        } else if shared.iter().any(|(_, it)| (it.first_line..=it.last_line).contains(&line)) {
            self.markup += r#"<li class="shared">"#;
        } else {
            self.markup += "<li>";
        }
    }

    fn add_comments(&mut self, line: u32, comments: &[&LineComment]) {
        for comment in comments.iter().filter(|comment| comment.line == Some(line) && line > 0) {
            self.markup += &comment_markup(&comment.id, &comment.text);
        }
    }

    /// Adds at most `max_bytes` of a text, inside the element `tag` if there is one.
    fn add_text(&mut self, text: &str, tag: Option<&str>, max_bytes: usize) {
        let shown = &text[..text.floor_char_boundary(max_bytes)];
        self.is_cut |= shown.len() < text.len();
        if !shown.is_empty() {
            if let Some(tag) = tag {
                self.markup.extend(["<", tag, ">"]);
            }
            // Writing to a string cannot fail.
            let _ = Html.write_escaped_str(&mut self.markup, &visible(shown.as_bytes()));
            if let Some(tag) = tag {
                self.markup.extend(["</", tag, ">"]);
            }
        }
    }
}

/// Returns the markup of a comment that says where it belongs.
pub fn unplaced_comment(comment: &LineComment) -> String {
    comment_markup(&comment.id, &format!("{}: {}", comment.place(), comment.text))
}

fn comment_markup(id: &str, text: &str) -> String {
    let Ok(id) = escape(escape_line(id), Html);
    let Ok(text) = escape(escape_block(text), Html);
    format!(r#"<div class="comment" data-id="{id}">{text}</div>"#)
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
