//! Splits HTML into tags and text, in linear time. Unlike a browser's parser it keeps each tag's
//! source, so that `vector<int>` can be shown as it was written. Safety does not rest on it.

pub enum Token<'a> {
    /// With its character references, and any `<` that starts no tag.
    Text(&'a str),
    Tag(Tag<'a>),
}

pub struct Tag<'a> {
    pub source: &'a str,
    /// In lower case.
    pub name: String,
    pub closes: bool,
    /// Values keep their character references.
    pub attributes: Vec<(&'a str, Option<&'a str>)>,
}

impl<'a> Tag<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.unwrap_or_default())
    }

    /// The tag at the start of `html`, which is a `<`.
    fn read(html: &'a str) -> Option<Self> {
        let html = &html[..html[1..].find('<').map_or(html.len(), |next| next + 1)];
        let closes = html.starts_with("</");
        let (name, mut rest) = split(&html[1 + usize::from(closes)..], char::is_ascii_alphanumeric);
        if name.is_empty() || !rest.starts_with([' ', '\t', '\n', '/', '>']) {
            return None;
        }
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
            if let Some(after) = rest.strip_prefix('>') {
                let source = &html[..html.len() - after.len()];
                return Some(Self { source, name: name.to_ascii_lowercase(), closes, attributes });
            }
            let (key, after) = split(rest, |c| c.is_ascii_alphanumeric() || "-_:".contains(*c));
            if key.is_empty() {
                return None;
            }
            let Some(after) = after.trim_start().strip_prefix('=').map(str::trim_start) else {
                attributes.push((key, None));
                rest = after;
                continue;
            };
            let value;
            (value, rest) = match after.chars().next()? {
                quote @ ('"' | '\'') => after[1..].split_once(quote)?,
                _ => split(after, |c| !c.is_whitespace() && *c != '>'),
            };
            attributes.push((key, Some(value)));
        }
    }
}

fn split(text: &str, takes: impl Fn(&char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !takes(&c)).unwrap_or(text.len()))
}

/// Leaves out comments and the doctype.
pub fn tokens(mut html: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(start) = html.find('<') {
        if start > 0 {
            tokens.push(Token::Text(&html[..start]));
        }
        html = &html[start..];
        let past = |end| html.split_once(end).map_or("", |(_, rest)| rest);
        html = if html.starts_with("<!--") {
            past("-->")
        } else if html.get(..9).is_some_and(|start| start.eq_ignore_ascii_case("<!doctype")) {
            past(">")
        } else if let Some(tag) = Tag::read(html) {
            let rest = &html[tag.source.len()..];
            tokens.push(Token::Tag(tag));
            rest
        } else {
            tokens.push(Token::Text("<"));
            &html[1..]
        };
    }
    tokens.push(Token::Text(html));
    tokens
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Undoes the references that HTML writers use for ASCII.
pub fn unescape(html: &str) -> String {
    [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&amp;", "&"),
    ]
    .iter()
    .fold(html.to_owned(), |text, (reference, plain)| text.replace(reference, plain))
}
