//! Splits HTML into tags and text in linear time, and escapes text for HTML.
//!
//! Unlike a browser's parser, this keeps each tag's source, so that `vector<int>` can be shown as
//! it was written. Safety does not rest on it: the sanitiser parses the final HTML again.

pub enum Token<'a> {
    /// Text as it was written, with its character references and any `<` that starts no tag.
    Text(&'a str),
    Tag(Tag<'a>),
}

/// A start tag or an end tag.
pub struct Tag<'a> {
    /// The whole tag as it was written, from `<` to `>`.
    pub source: &'a str,
    /// The element's name in lower case.
    pub name: String,
    pub is_end: bool,
    /// Each attribute's name and, if it has one, its value with any character references.
    pub attributes: Vec<(&'a str, Option<&'a str>)>,
}

impl<'a> Token<'a> {
    pub fn as_tag(&self) -> Option<&Tag<'a>> {
        if let Self::Tag(tag) = self { Some(tag) } else { None }
    }
}

impl<'a> Tag<'a> {
    /// Returns the value of the attribute `name`, which is empty if it was written without one.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.unwrap_or_default())
    }

    pub fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&&*self.name)
    }

    pub fn is_self_closing(&self) -> bool {
        self.source.ends_with("/>")
    }

    /// Returns the level of a heading, from 1 for `h1` to 6 for `h6`.
    pub fn heading_level(&self) -> Option<u8> {
        self.name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
    }

    /// Parses the tag at the start of `html`, whose first character is `<`.
    fn parse(html: &'a str) -> Option<Self> {
        // A tag may not reach past the next `<`, which keeps the time linear.
        let html = &html[..html[1..].find('<').map_or(html.len(), |next| next + 1)];
        let is_end = html.starts_with("</");
        let name_start = if is_end { 2 } else { 1 };
        let (name, mut rest) = split_while(&html[name_start..], |c| c.is_ascii_alphanumeric());
        if name.is_empty() || !rest.starts_with([' ', '\t', '\n', '/', '>']) {
            return None;
        }

        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
            if let Some(after_tag) = rest.strip_prefix('>') {
                let source = html.strip_suffix(after_tag)?;
                return Some(Self { source, name: name.to_ascii_lowercase(), is_end, attributes });
            }
            let (key, after_key) =
                split_while(rest, |c| c.is_ascii_alphanumeric() || "-_:".contains(c));
            if key.is_empty() {
                return None;
            }
            if let Some(after_equals) = after_key.trim_start().strip_prefix('=') {
                let (value, after_value) = split_value(after_equals.trim_start())?;
                attributes.push((key, Some(value)));
                rest = after_value;
            } else {
                attributes.push((key, None));
                rest = after_key;
            }
        }
    }
}

/// Splits an attribute's value, without its quotes, from the text that follows it.
fn split_value(text: &str) -> Option<(&str, &str)> {
    match text.chars().next()? {
        quote @ ('"' | '\'') => text[1..].split_once(quote),
        _ => Some(split_while(text, |c| !c.is_whitespace() && c != '>')),
    }
}

/// Splits `text` after the longest start whose characters all satisfy `predicate`.
fn split_while(text: &str, predicate: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !predicate(c)).unwrap_or(text.len()))
}

/// Returns the tags and the text of `html`, without its comments and its doctype.
pub fn tokenise(html: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = html;
    while let Some(start) = rest.find('<') {
        if start > 0 {
            tokens.push(Token::Text(&rest[..start]));
        }
        rest = &rest[start..];
        let text_after = |end| rest.split_once(end).map_or("", |(_, after)| after);
        if rest.starts_with("<!--") {
            rest = text_after("-->");
        } else if starts_with_ignoring_case(rest, "<!doctype") {
            rest = text_after(">");
        } else if let Some(tag) = Tag::parse(rest) {
            rest = &rest[tag.source.len()..];
            tokens.push(Token::Tag(tag));
        } else {
            rest = &rest[1..];
            tokens.push(Token::Text("<"));
        }
    }
    tokens.push(Token::Text(rest));
    tokens
}

pub fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// Escapes `text` for use between tags, or as an attribute's value in double quotes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Resolves the character references that HTML writers use for ASCII. Others stay as they are.
pub fn unescape(html: &str) -> String {
    html.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&#39;", "'")
        .replace("&#x27;", "'")
        .replace("&amp;", "&")
}
