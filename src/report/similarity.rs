//! Writes what a search for copies has found, as JSON and as CSV. These shapes are a contract with
//! users' scripts.

use serde_json::{Value, json};

use super::csv::{self, escape_formula};
use super::json_text::{SCHEMA, json_document, json_warnings};
use crate::model::{Likeness, Passage, SimilarGroup, SimilarPair, Similarity};

const COLUMNS: [&str; 5] = ["problem", "first", "second", "kind", "similarity"];

/// Returns the document of `similarity --format json`.
pub fn similarity_json(found: &Similarity, warnings: &[String]) -> String {
    json_document(&json!({
        "schema": SCHEMA,
        "warnings": json_warnings(warnings),
        "similar": pairs_json(found),
        "similar_groups": groups_json(found),
    }))
}

pub fn similarity_csv(found: &Similarity) -> Vec<u8> {
    let record = |pair: &SimilarPair| {
        let [first, second] = &pair.students;
        let mut cells = Vec::from([&pair.problem, first, second].map(|text| escape_formula(text)));
        cells.extend([kind_id(pair.likeness).to_owned(), pair.similarity.to_string()]);
        cells
    };
    csv::table(COLUMNS.map(String::from), found.pairs.iter().map(record))
}

pub fn pairs_json(found: &Similarity) -> Value {
    let passage = |Passage { source, first_line, last_line }| json!({"source": source, "first_line": first_line, "last_line": last_line});
    let pair = |pair: &SimilarPair| {
        json!({
            "problem": pair.problem,
            "students": pair.students,
            "archived": pair.is_with_archive,
            "kind": kind_id(pair.likeness),
            "similarity": pair.similarity,
            "passages": Vec::from_iter(pair.passages.iter().map(|sides| sides.map(passage))),
        })
    };
    found.pairs.iter().map(pair).collect()
}

pub fn groups_json(found: &Similarity) -> Value {
    let group = |SimilarGroup { problem, members, likeness, similarity, file }: &SimilarGroup| {
        json!({
            "problem": problem,
            "students": members,
            "kind": kind_id(*likeness),
            "similarity": similarity,
            "file": file,
        })
    };
    found.groups.iter().map(group).collect()
}

fn kind_id(likeness: Likeness) -> &'static str {
    match likeness {
        Likeness::Identical => "identical",
        Likeness::TriviallyChanged => "trivially-changed",
        Likeness::SameFile => "same-file",
        Likeness::Similar => "similar",
    }
}
