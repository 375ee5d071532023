//! Removes a statement's first heading when it is the title, since the page shows a title itself.

use super::draft::RESERVED_CHARS;
use super::html_tokens::{Tag, Token, unescape};

/// The facts by which a statement's title is recognised.
pub struct TitleRule<'a> {
    pub problem_title: &'a str,
    /// Whether the statement may word its title differently, as a translation does.
    pub may_differ: bool,
}

/// Removes the first heading from `tokens` if it is empty or is the title. Returns its text if the
/// page should show that text in place of the problem's title.
///
/// A heading that differs from the problem's title counts as the title only if it is plain text,
/// opens the statement, and is its only `h1`.
pub fn take_title(tokens: &mut Vec<Token>, rule: TitleRule) -> Option<String> {
    let is_heading_tag = |token: &Token| token.as_tag().and_then(Tag::heading_level).is_some();
    let start = tokens.iter().position(is_heading_tag)?;
    let end = start + 1 + tokens[start + 1..].iter().position(is_heading_tag)?;
    let heading = &tokens[start..=end];

    let content: String = heading.iter().map(text_or_image).collect();
    let text = unescape(content.trim());
    if text.is_empty() || comparable(&text) == comparable(rule.problem_title) {
        tokens.drain(start..=end);
        return None;
    }

    // An image brings a `<` into the content, and a formula brings reserved characters.
    let is_plain_text = !content.contains('<') && !content.contains(RESERVED_CHARS);
    let has_text = |token: &Token| matches!(token, Token::Text(text) if !text.trim().is_empty());
    let opens_statement = !tokens[..start].iter().any(has_text);
    let is_only_h1 = count_h1_tags(heading) == 2 && count_h1_tags(tokens) == 2;
    if rule.may_differ && is_plain_text && opens_statement && is_only_h1 {
        tokens.drain(start..=end);
        return Some(text);
    }
    None
}

/// Returns the source of text or of an image, and nothing for any other tag.
fn text_or_image<'a>(token: &Token<'a>) -> &'a str {
    match token {
        Token::Text(text) => text,
        Token::Tag(tag) if tag.name == "img" => tag.source,
        Token::Tag(_) => "",
    }
}

/// Returns a title in lower case, without spaces and hyphens.
fn comparable(title: &str) -> String {
    title.to_lowercase().replace(|c: char| c.is_whitespace() || c == '-', "")
}

/// Counts both start and end tags, so one heading counts as two.
fn count_h1_tags(tokens: &[Token]) -> usize {
    tokens.iter().filter_map(Token::as_tag).filter(|tag| tag.name == "h1").count()
}
