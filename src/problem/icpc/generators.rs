//! Finds the cases that BAPCtools' `generators.yaml` declares but the package lacks.
//!
//! That tool adds numbers to names in ways that vary with its version, so names are matched
//! without their numbers, and counted.

use std::collections::HashMap;
use std::path::Path;

use super::yaml::{self, Settings, Value};
use crate::model::Case;
use crate::problem::fault::Fault;

const FILE: &str = "generators/generators.yaml";
const REMEDY: &str = "make them with BAPCtools' `bt generate`";
const MAX_NAMED: usize = 3;

/// A sentence on the absent cases, if there are any or the file cannot be read.
pub fn absent(package: &Path, cases: &[Case]) -> Option<String> {
    let path = Some(package.join(FILE)).filter(|path| path.exists())?;
    let data = match Settings::read(&path) {
        Ok(mut settings) => settings.take("data")?,
        Err(fault) => return Some(format!("declared cases may be absent: {fault}")),
    };
    let mut present: HashMap<String, usize> = HashMap::new();
    for case in cases {
        *present.entry(unnumbered(&case.name)).or_default() += 1;
    }
    let mut declared = Vec::new();
    for (name, rule) in entries(&data).filter(|(name, _)| ["sample", "secret"].contains(name)) {
        if !rule.is_null() {
            declare(name.to_owned(), rule, &mut declared);
        }
    }
    let (mut count, mut names) = (0, Vec::new());
    for (name, wanted) in declared {
        let left = present.entry(unnumbered(&name)).or_default();
        let found = wanted.min(*left);
        *left -= found;
        count += wanted - found;
        if found < wanted && names.len() < MAX_NAMED && !names.contains(&name) {
            names.push(name);
        }
    }
    let cases = if count == 1 { "case that is" } else { "cases that are" };
    (count > 0).then(|| {
        format!(
            "{} declares {count} {cases} absent, such as {}; {REMEDY}",
            path.display(),
            names.join(", ")
        )
    })
}

/// Adds the likely remedy to a list of broken cases.
pub fn explain(package: &Path, mut fault: Fault) -> Fault {
    if let Fault::Cases { faults, .. } = &mut fault
        && package.join(FILE).exists()
    {
        faults.insert(0, format!("if files that {FILE} declares are absent, {REMEDY}"));
    }
    fault
}

/// Those of a map, or of a list of maps.
fn entries(data: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let maps = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    maps.iter().filter_map(Value::as_object).flatten().map(|(name, rule)| (name.as_str(), rule))
}

fn declare(name: String, rule: &Value, declared: &mut Vec<(String, usize)>) {
    let makes_input = ["in", "input", "generate", "copy"].iter().any(|key| rule.get(key).is_some());
    if let Some(data) = rule.get("data") {
        for (inner, rule) in entries(data) {
            declare(format!("{name}/{inner}"), rule, declared);
        }
    } else if makes_input || !rule.is_object() {
        let count = rule.get("count").and_then(|count| match count {
            Value::Array(seeds) => Some(seeds.len()),
            _ => Some(yaml::number(count)?.min(1e6) as usize),
        });
        declared.push((name, count.unwrap_or(1)));
    }
}

fn unnumbered(name: &str) -> String {
    let parts =
        name.split('/').map(|part| part.trim_matches(|c: char| c.is_ascii_digit() || c == '-'));
    parts.collect::<Vec<_>>().join("/")
}
