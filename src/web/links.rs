//! The addresses of pages, with users' text encoded.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Text as one part of a path or one value of a query.
pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn problem(id: &str) -> String {
    format!("/problems/{}", encoded(id))
}

pub fn handout(id: &str, name: &str) -> String {
    format!("{}/handouts/{}", problem(id), encoded(name))
}

pub fn contest(id: &str) -> String {
    format!("/contests/{}", encoded(id))
}

pub fn submission(id: i64) -> String {
    format!("/submissions/{id}")
}

pub fn run(id: i64) -> String {
    format!("/runs/{id}")
}

/// `target` if it is a page of this server, else the first page.
pub fn local(target: &str) -> &str {
    let is_plain = target.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && target.starts_with('/') && !target.starts_with("//") { target } else { "/" }
}
