//! Splits LaTeX into tokens, without its comments. What LaTeX reads verbatim is one token.

use std::rc::Rc;

const VERBATIM: [&str; 6] =
    ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// Without its backslash.
    Command(Rc<str>),
    Char(char),
    Open,
    Close,
    Space,
    /// A blank line.
    Paragraph,
    Code(Rc<str>),
    Listing(Rc<str>),
}

impl Token {
    pub fn is_command(&self, wanted: &str) -> bool {
        matches!(self, Self::Command(name) if **name == *wanted)
    }

    /// Adds the token to `latex` as it might have been written.
    pub fn write(&self, latex: &mut String) {
        match self {
            Self::Command(name) => {
                latex.extend(["\\", name, if name.starts_with(is_letter) { " " } else { "" }]);
            }
            Self::Char(c) => latex.push(*c),
            Self::Open => latex.push('{'),
            Self::Close => latex.push('}'),
            Self::Space | Self::Paragraph => latex.push(' '),
            Self::Code(text) | Self::Listing(text) => latex.push_str(text),
        }
    }
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

pub fn tokens(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(c) = text.chars().next() {
        if c.is_ascii_whitespace() {
            let rest = text.trim_ascii_start();
            let breaks = text[..text.len() - rest.len()].matches('\n').count();
            let follows_word =
                matches!(tokens.last(), Some(Token::Command(name)) if name.starts_with(is_letter));
            if breaks > 1 {
                tokens.push(Token::Paragraph);
            } else if !follows_word {
                tokens.push(Token::Space);
            }
            text = rest;
            continue;
        }
        text = &text[c.len_utf8()..];
        match c {
            '%' => {
                text = text.split_once('\n').map_or("", |(_, rest)| rest);
                text = text.trim_start_matches([' ', '\t']);
                tokens.extend(text.starts_with('\n').then_some(Token::Paragraph));
            }
            '\\' => text = command(text, &mut tokens),
            '{' => tokens.push(Token::Open),
            '}' => tokens.push(Token::Close),
            _ => tokens.push(Token::Char(c)),
        }
    }
    tokens
}

/// Reads what follows a backslash, and returns the rest.
fn command<'a>(text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    let letters = text.find(|c| !is_letter(c)).unwrap_or(text.len());
    let (name, rest) = text.split_at(letters.max(text.chars().next().map_or(0, char::len_utf8)));
    let until = |text: &'a str, end: &str| text.split_once(end).unwrap_or((text, ""));
    match name {
        "verb" | "lstinline" => {
            let mut chars = rest.strip_prefix('*').unwrap_or(rest).chars();
            let end = chars.next().map_or('|', |c| if c == '{' { '}' } else { c });
            let (code, rest) =
                chars.as_str().split_once([end, '\n']).unwrap_or((chars.as_str(), ""));
            tokens.push(Token::Code(code.into()));
            return rest;
        }
        // An address may hold `%`.
        "url" | "href" if rest.starts_with('{') && !rest.starts_with("{#") => {
            let (address, rest) = until(&rest[1..], "}");
            tokens.extend([
                Token::Command(name.into()),
                Token::Code(address.replace('\\', "").into()),
            ]);
            return rest;
        }
        "begin" => {
            let inside = |kind: &str| rest.strip_prefix('{')?.strip_prefix(kind)?.strip_prefix('}');
            if let Some((kind, body)) = VERBATIM.iter().find_map(|&k| Some((k, inside(k)?))) {
                let (body, rest) = until(body, &format!("\\end{{{kind}}}"));
                let has_options = !kind.starts_with("verbatim") && body.starts_with(['[', '{']);
                let body = match body.split_once('\n') {
                    Some((first, lines)) if has_options || first.trim().is_empty() => lines,
                    _ => body,
                };
                tokens.extend((kind != "comment").then(|| Token::Listing(body.trim_end().into())));
                return rest;
            }
        }
        _ => {}
    }
    tokens.push(Token::Command(if name.trim().is_empty() { " " } else { name }.into()));
    rest
}
