//! Cuts the text of a shape into lines of tokens, and steps through one line's tokens.

use std::ops::Range;

use super::ShapeError;

const MAX_BYTES: usize = 16 * 1024;
const MAX_TOKENS: usize = 300;
const SIGNS: [&str; 19] = [
    "..", "<=", ">=", "!=", "==", "<", ">", "=", ":", ",", "(", ")", "+", "-", "*", "/", "%", "^",
    "|",
];

/// The tokens of one line that remain to be parsed.
#[derive(Clone)]
pub struct Tokens<'a> {
    source: &'a str,
    spans: Vec<Range<usize>>,
    next: usize,
    pub indent: usize,
}

/// The lines that hold more than a comment.
pub fn lines(source: &str) -> Result<Vec<Tokens<'_>>, ShapeError> {
    if source.len() > MAX_BYTES {
        return Err(ShapeError::new(0..0, "the shape is too long", "the limit is 16 KiB"));
    }
    let (mut lines, mut end) = (Vec::new(), 0);
    for line in source.split_inclusive('\n') {
        end += line.len();
        let blank = |c: char| c.is_whitespace() || c == '\u{feff}';
        let mut rest = line.trim_start_matches(blank);
        let indent = line[..line.len() - rest.len()].chars().filter(|c| c.is_whitespace()).count();
        let mut spans = Vec::new();
        while !rest.is_empty() && !rest.starts_with('#') {
            let start = end - rest.len();
            let length = token_length(rest, start)?;
            if spans.len() == MAX_TOKENS {
                let label = format!("the limit is {MAX_TOKENS} words and signs");
                return Err(ShapeError::new(start..start + length, "the line is too long", label));
            }
            spans.push(start..start + length);
            rest = rest[length..].trim_start_matches(blank);
        }
        if !spans.is_empty() {
            lines.push(Tokens { source, spans, next: 0, indent });
        }
    }
    Ok(lines)
}

fn token_length(text: &str, start: usize) -> Result<usize, ShapeError> {
    let word = |from: usize| {
        text[from..]
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .map_or(text.len(), |n| from + n)
    };
    let first = text.chars().next().unwrap_or(' ');
    if first == '"' || first == '\'' {
        let label = format!("end it with {first} on this line");
        let unclosed = || ShapeError::new(start..start + 1, "the quotation is not closed", label);
        return text[1..].find(first).map(|n| n + 2).ok_or_else(unclosed);
    }
    let mut end = word(0);
    if first.is_ascii_digit() {
        let digit_follows =
            |end: usize| text.as_bytes().get(end + 1).is_some_and(u8::is_ascii_digit);
        if text[end..].starts_with('.') && digit_follows(end) {
            end = word(end + 1);
        }
        if text[..end].ends_with(['e', 'E']) && text[end..].starts_with('-') && digit_follows(end) {
            end = word(end + 1);
        }
    }
    if end > 0 {
        return Ok(end);
    }
    SIGNS.iter().find(|sign| text.starts_with(**sign)).map(|sign| sign.len()).ok_or_else(|| {
        let title = format!("unexpected `{}`", first.escape_debug());
        ShapeError::new(
            start..start + first.len_utf8(),
            title,
            "ranges are written `1..10^9`, and bounds `N <= 10`",
        )
    })
}

impl<'a> Tokens<'a> {
    /// The token so many ahead, or "" past the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.spans.get(self.next + ahead).map_or("", |span| &self.source[span.clone()])
    }

    pub fn done(&self) -> bool {
        self.next >= self.spans.len()
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek(0);
        self.next = (self.next + 1).min(self.spans.len());
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(0) == token;
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<(), ShapeError> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn finish(&self) -> Result<(), ShapeError> {
        if self.done() { Ok(()) } else { Err(self.expected("`,` or the end of the line")) }
    }

    pub fn at_name(&self) -> bool {
        self.peek(0).starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn name(&mut self) -> Result<&'a str, ShapeError> {
        if self.at_name() { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    pub fn at_quotation(&self) -> bool {
        self.peek(0).starts_with(['"', '\''])
    }

    pub fn quotation(&mut self) -> Result<&'a str, ShapeError> {
        if !self.at_quotation()
            || self.peek(0).len() == 2
            || self.peek(0).contains(char::is_control)
        {
            return Err(self.expected("printable text in quotes"));
        }
        let token = self.take();
        Ok(&token[1..token.len() - 1])
    }

    /// The next token, or the last where none is left.
    pub fn here(&self) -> Range<usize> {
        self.spans.get(self.next).or(self.spans.last()).cloned().unwrap_or(0..0)
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.spans[..self.next].last().map_or(start, |span| span.end.max(start))
    }

    pub fn text_since(&self, start: usize) -> String {
        self.source[self.since(start)].to_owned()
    }

    pub fn expected(&self, what: &str) -> ShapeError {
        let title = match self.peek(0) {
            "" => "the line ends too soon".to_owned(),
            token => format!("unexpected `{}`", token.replace(char::is_control, " ")),
        };
        ShapeError::new(self.here(), title, format!("expected {what}"))
    }
}
