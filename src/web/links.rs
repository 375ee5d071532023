//! Builds the paths of the site's pages. Text that comes from users is percent-encoded.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Encodes `text` as one segment of a path, or as one value of a query.
pub fn encode(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, RESERVED)
}

pub fn problem(id: &str) -> String {
    format!("/problems/{}", encode(id))
}

pub fn handout(problem_id: &str, name: &str) -> String {
    format!("{}/handouts/{}", problem(problem_id), encode(name))
}

pub fn submission(id: i64) -> String {
    format!("/submissions/{id}")
}

pub fn run(id: i64) -> String {
    format!("/runs/{id}")
}
