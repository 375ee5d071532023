//! Reports the search for a failing input that `stress` makes, in words and as JSON.

use serde_json::json;

use super::json_text::{SCHEMA, json_document};
use super::wording::{counted, escape_line};
use crate::model::SearchResult;
use crate::units::{ByteSize, show_duration};

/// Returns the document of `stress --format json`. The input, answer and output are exact if they
/// are UTF-8, since a script may save them as a case.
pub fn search_json(search: &SearchResult) -> String {
    let counterexample = search.counterexample.as_ref().map(|found| {
        json!({
            "input": String::from_utf8_lossy(&found.input),
            "answer": String::from_utf8_lossy(&found.answer),
            "output": String::from_utf8_lossy(&found.output),
            "verdict": found.result.verdict,
            "message": escape_line(&found.result.message),
        })
    });
    json_document(&json!({
        "schema": SCHEMA,
        "seed": search.seed,
        "reference": search.reference,
        "tried": search.tried,
        "refused": search.refused,
        "too_large": search.too_large,
        "counterexample": counterexample,
    }))
}

/// Returns one line with the number of inputs that were tried, and the result.
pub fn search_summary(search: &SearchResult) -> String {
    let inputs = counted(search.tried as usize, "input");
    let time = show_duration(search.time);

    if let Some(found) = &search.counterexample {
        let mut text = format!("found in {inputs} and {time}");
        if found.input.len() < search.first_size {
            let before = show_size(search.first_size);
            text += &format!(" · shrunk from {before} to {}", show_size(found.input.len()));
        }
        return text;
    }

    let largest = show_size(search.largest_size);
    let mut text = format!("no failure in {inputs} and {time} · the largest had {largest}");
    if search.is_exhausted {
        text += " · no new ones would come";
    }
    if search.refused > 0 {
        text += &format!(" · {} more ruled out", search.refused);
    }
    if search.too_large > 0 {
        text += &format!(" · {} were too large for the reference", search.too_large);
    }
    text
}

fn show_size(bytes: usize) -> String {
    if bytes < 1024 { counted(bytes, "byte") } else { ByteSize(bytes as u64).to_string() }
}
