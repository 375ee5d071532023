//! Picks the `[assignments.NAME]` that a run is about.

use std::path::Path;

use super::PolicyError;
use crate::class::sheets::listed;
use crate::config::{AssignmentTable, Config};
use crate::text::fold;

/// The name that a folder of problems gives its assignment: `hw3`, also for `hw3/problems`.
pub fn folder_name(problems: &Path) -> String {
    let path = problems.canonicalize().unwrap_or_else(|_| problems.to_owned());
    let mut names = path.iter().rev().map(|name| name.to_string_lossy());
    names.find(|name| name != "problems").unwrap_or_default().into_owned()
}

pub fn choose<'a>(
    config: &'a Config,
    name: Option<&str>,
    problems: &Path,
) -> Result<Option<(&'a String, &'a AssignmentTable)>, PolicyError> {
    let all = &config.assignments;
    let called = |name: &str| {
        let mut alike = all.iter().filter(|(key, _)| fold(key) == fold(name));
        all.get_key_value(name).or_else(|| alike.next().filter(|_| alike.next().is_none()))
    };
    if let Some(name) = name {
        let remedy = if all.is_empty() {
            "tribunal.toml defines none, so add [assignments.NAME] to it".to_owned()
        } else {
            format!("tribunal.toml has {}", listed(all.keys()))
        };
        let unknown = || PolicyError(format!("unknown assignment {}; {remedy}", listed([name])));
        return called(name).map(Some).ok_or_else(unknown);
    }
    let folder = folder_name(problems);
    // Last week's deadline would cost every student points, so a table with one must be named.
    let is_general = problems.ends_with("problems");
    let only = all.iter().next().filter(|(key, table)| {
        all.len() == 1
            && (is_general || table.deadline.is_none())
            && !differ_in_number(key, &folder)
            && !has_own_folder(config, key, problems)
    });
    Ok(called(&folder).or(only))
}

/// As `hw2` and `hw3` do.
fn differ_in_number(a: &str, b: &str) -> bool {
    let split =
        |name: &str| -> (String, String) { fold(name).chars().partition(char::is_ascii_digit) };
    let ((a_number, a_word), (b_number, b_word)) = (split(a), split(b));
    a_word == b_word && a_number.trim_start_matches('0') != b_number.trim_start_matches('0')
}

/// Whether a folder of this name lies beside the problems or the settings, apart from the problems.
fn has_own_folder(config: &Config, name: &str, problems: &Path) -> bool {
    let Ok(problems) = problems.canonicalize() else { return false };
    let homes = [problems.parent(), config.path.as_deref().and_then(Path::parent)];
    let mut folders =
        homes.into_iter().flatten().filter_map(|home| home.join(name).canonicalize().ok());
    folders.any(|own| own.is_dir() && !problems.starts_with(&own) && !own.starts_with(&problems))
}
