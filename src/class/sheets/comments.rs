//! Writes feedback as a comment for Moodle's worksheet, and recognises such a comment in a later export.

use regex::{Captures, regex};

/// A spreadsheet's cell holds 32,767 characters, so a comment is cut somewhat before that.
const MAX_COMMENT_LENGTH: usize = 30_000;

/// Returns a hash of a comment's letters and digits, since Moodle may change its markup.
pub fn comment_hash(html: &str) -> String {
    // Of tags and entities, only a character's number stands for anything.
    let text = regex!(r"<[^<>]*>|&#([0-9]+);|&\w+;").replace_all(html, |markup: &Captures| {
        let character = markup.get(1).and_then(|code| char::from_u32(code.as_str().parse().ok()?));
        String::from_iter(character)
    });
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    blake3::hash(letters.as_bytes()).to_hex()[..16].to_owned()
}

/// Turns feedback into HTML, which is how Moodle shows comments. The opening tag also keeps a
/// spreadsheet from reading the cell as a formula.
pub fn comment_html(text: &str) -> String {
    let mut html = String::from("<pre>");
    for c in text.trim_end().chars() {
        if html.len() > MAX_COMMENT_LENGTH {
            html += "...";
            break;
        }
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '\n' => html += "<br>",
            _ if c.is_control() => html.push(' '),
            // Readers of CSV disagree about a backslash before a quote, and about the encoding.
            '"' | '\\' | '\u{80}'.. => html += &format!("&#{};", u32::from(c)),
            _ => html.push(c),
        }
    }
    html + "</pre>"
}
