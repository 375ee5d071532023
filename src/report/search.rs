//! The result of `stress`, in words and as JSON.

use serde_json::json;

use super::json_text::{SCHEMA, document};
use super::wording::{counted, line};
use crate::model::SearchResult;
use crate::units::{ByteSize, show_duration};

/// The input, answer and output are exact, unless they are not UTF-8.
pub fn search_json(search: &SearchResult) -> String {
    let counterexample = search.counterexample.as_ref().map(|found| {
        let [input, answer, output] = [&found.input, &found.answer, &found.output].map(|bytes| String::from_utf8_lossy(bytes));
        let (verdict, message) = (found.result.verdict, line(&found.result.message));
        json!({ "input": input, "answer": answer, "output": output, "verdict": verdict, "message": message })
    });
    let SearchResult { seed, tried, refused, too_large, .. } = search;
    document(&json!({
        "schema": SCHEMA, "seed": seed, "tried": tried, "refused": refused, "too_large": too_large,
        "counterexample": counterexample,
    }))
}

/// How much was tried.
pub fn effort(search: &SearchResult) -> String {
    let size = |bytes: usize| {
        if bytes < 1024 { counted(bytes, "byte") } else { ByteSize(bytes as u64).to_string() }
    };
    let (tried, time) = (counted(search.tried as usize, "input"), show_duration(search.time));
    let mut parts = Vec::new();
    match &search.counterexample {
        Some(found) => {
            parts.push(format!("found in {tried} and {time}"));
            let (before, after) = (search.first_size, found.input.len());
            parts.extend(
                (after < before)
                    .then(|| format!("shrunk from {} to {}", size(before), size(after))),
            );
        }
        None => {
            parts.push(format!("no failure in {tried} and {time}"));
            parts.push(format!("the largest had {}", size(search.largest)));
            parts.extend(search.is_exhausted.then(|| "no new ones would come".to_owned()));
            parts.extend(
                (search.refused > 0).then(|| format!("{} more were ruled out", search.refused)),
            );
            parts.extend(
                (search.too_large > 0)
                    .then(|| format!("{} were too large for the reference", search.too_large)),
            );
        }
    }
    parts.join(" · ")
}
