//! What all JSON documents share: their version, their errors and warnings, and the way in which
//! they and their numbers are written.

use serde::Serialize;
use serde_json::Number;

use super::wording::escape_block;
use crate::model::ProblemError;

/// The `schema` field of every document.
pub const SCHEMA: u32 = 1;

/// An element of a document's `errors`.
#[derive(Serialize)]
pub struct JsonError<'a> {
    problem: &'a str,
    path: String,
    message: String,
}

pub fn json_errors(errors: &[ProblemError]) -> Vec<JsonError<'_>> {
    let errors = errors.iter().map(|error| JsonError {
        problem: &error.problem,
        path: error.path.display().to_string(),
        message: escape_block(&error.message),
    });
    errors.collect()
}

pub fn json_warnings(warnings: &[String]) -> Vec<String> {
    warnings.iter().map(|warning| escape_block(warning)).collect()
}

/// Returns indented JSON, ending in a line feed. Every control character in its strings is escaped,
/// so it is safe to print to a terminal.
pub fn json_document(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("plain structs always serialise") + "\n";
    // Most documents need no second pass. In UTF-8, U+007F to U+009F start with one of these bytes.
    if memchr::memchr2(0x7F, 0xC2, json.as_bytes()).is_none() {
        return json;
    }
    let mut text = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            // JSON allows these controls inside strings, but a terminal would obey them.
            '\u{7F}'..='\u{9F}' => text += &format!("\\u{:04x}", u32::from(c)),
            _ => text.push(c),
        }
    }
    text
}

/// Returns a number that is written without a decimal point if it is whole. Returns `None`, which
/// is written as `null`, if it is not finite.
pub fn json_number(value: f64) -> Option<Number> {
    let whole = value as i64;
    if whole as f64 == value { Some(whole.into()) } else { Number::from_f64(value) }
}
