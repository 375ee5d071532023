//! Writes the JSON of `strengthen`.

use serde_json::{Value, json};

use super::json_text::{SCHEMA, json_document, json_number, json_warnings};
use crate::model::{DoubtfulInput, MovedScore, ProposedCase, Strengthening, SuspectCounts};

/// Inputs and answers are exact if they are UTF-8, since a script may save them as cases.
pub fn strengthening_json(found: &Strengthening, warnings: &[String]) -> String {
    let counts = |SuspectCounts { tried, passing, unfinished }| json!({ "tried": tried, "passing": passing, "unfinished": unfinished });
    json_document(&json!({
        "schema": SCHEMA,
        "seed": found.seed,
        "reference": found.reference,
        "inputs": found.input_count,
        "mutants": counts(found.mutants),
        "submissions": counts(found.submissions),
        "cases": Vec::from_iter(found.cases.iter().map(case)),
        "left_over": found.left_over,
        "doubts": Vec::from_iter(found.doubts.iter().map(doubt)),
        "moves": Vec::from_iter(found.moves.iter().map(moved_score)),
        "leads": found.leads,
        "warnings": json_warnings(warnings),
    }))
}

fn case(case: &ProposedCase) -> Value {
    json!({
        "input": String::from_utf8_lossy(&case.input),
        "answer": String::from_utf8_lossy(&case.answer),
        "group": case.group,
        "catches": Vec::from_iter(case.catches.iter().map(|catch| &catch.name)),
        "features": case.features,
    })
}

fn doubt(doubt: &DoubtfulInput) -> Value {
    json!({
        "input": String::from_utf8_lossy(&doubt.input),
        "answer": String::from_utf8_lossy(&doubt.answer),
        "output": String::from_utf8_lossy(&doubt.output),
        "reason": doubt.reason,
    })
}

fn moved_score(MovedScore { name, before, after }: &MovedScore) -> Value {
    json!({ "submission": name, "before": before.and_then(json_number), "after": after.and_then(json_number) })
}
