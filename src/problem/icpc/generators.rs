//! Notices the cases that an ICPC package's `generators.yaml` declares but that were never
//! generated.
//!
//! The file belongs to BAPCtools, and Tribunal does not run it. That tool adds numbers to the names
//! of cases in ways that vary with its version, so names are compared without numbers, and counted.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::{Settings, yaml};
use crate::model::Case;
use crate::problem::LoadError;

const FILE: &str = "generators/generators.yaml";
const ADVICE: &str = "make them with BAPCtools' `bt generate`";
/// The most absent cases that a message names.
const MAX_NAMED: usize = 3;

/// Returns a sentence about the absent cases, if there are any or if the file cannot be read.
pub fn describe_absent(package: &Path, cases: &[Case]) -> Option<String> {
    let path = package.join(FILE);
    let data = match Settings::read(&path) {
        Ok(mut settings) => settings.take("data")?,
        Err(_) if !path.exists() => return None,
        Err(error) => return Some(format!("declared cases may be absent: {error}")),
    };
    let mut declared = Vec::new();
    for (name, rule) in entries(&data) {
        if (name == "sample" || name == "secret") && !rule.is_null() {
            declared.extend(declared_by(name.clone(), rule));
        }
    }

    let mut unmatched_cases: HashMap<_, usize> = HashMap::new();
    for case in cases {
        *unmatched_cases.entry(without_numbers(&case.name)).or_default() += 1;
    }
    let mut absent_count = 0;
    let mut absent_names = Vec::new();
    for (name, count) in declared {
        let unmatched = unmatched_cases.entry(without_numbers(&name)).or_default();
        let present = count.min(*unmatched);
        *unmatched -= present;
        absent_count += count - present;
        if present < count && absent_names.len() < MAX_NAMED && !absent_names.contains(&name) {
            absent_names.push(name);
        }
    }

    let noun_and_verb = match absent_count {
        0 => return None,
        1 => "case that is",
        _ => "cases that are",
    };
    let names = absent_names.join(", ");
    Some(format!(
        "{} declares {absent_count} {noun_and_verb} absent, such as {names}; {ADVICE}",
        path.display()
    ))
}

/// If `error` lists broken cases, adds the advice that their files may only need to be generated.
pub fn add_advice(package: &Path, mut error: LoadError) -> LoadError {
    if let LoadError::BrokenCases(_, lines) = &mut error
        && package.join(FILE).exists()
    {
        lines.insert(0, format!("if files that {FILE} declares are absent, {ADVICE}"));
    }
    error
}

/// Yields the entries of a map, or of a list of maps.
fn entries(data: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let maps = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    maps.iter().filter_map(Value::as_object).flatten()
}

/// Returns the names that a rule declares, each with the number of cases that it stands for.
fn declared_by(name: String, rule: &Value) -> Vec<(String, usize)> {
    if let Some(folder) = rule.get("data") {
        let rules = entries(folder);
        return rules
            .flat_map(|(inner, rule)| declared_by(format!("{name}/{inner}"), rule))
            .collect();
    }
    let makes_input = ["in", "input", "generate", "copy"].iter().any(|key| rule.get(key).is_some());
    if rule.is_object() && !makes_input {
        return Vec::new();
    }
    let count = match &rule["count"] {
        Value::Array(seeds) => seeds.len(),
        count => yaml::number(count).unwrap_or(1.0).min(1e6) as usize,
    };
    vec![(name, count)]
}

fn without_numbers(name: &str) -> String {
    let parts =
        name.split('/').map(|part| part.trim_matches(|c: char| c.is_ascii_digit() || c == '-'));
    parts.collect::<Vec<_>>().join("/")
}
