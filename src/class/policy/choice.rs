//! Picks the `[assignments.NAME]` table that applies to the problems being graded.
//!
//! A name on the command line decides, and otherwise the name of the problems' folder. If neither
//! picks a table, a course's only assignment applies, unless there is a sign that it is for other
//! problems.

use std::path::Path;

use super::error::PolicyError;
use crate::class::sheets::quoted_list;
use crate::config::Config;
use crate::text::fold_name;

/// Returns the name of the assignment that applies, as `config` spells it, or `None` if it has none.
pub fn choose_assignment<'a>(
    config: &'a Config,
    requested: Option<&str>,
    problems_path: &Path,
) -> Result<Option<&'a String>, PolicyError> {
    let Some(requested) = requested else {
        let chosen = assignment_named_like(config, problems_path)
            .or_else(|| sole_assignment(config, problems_path));
        if chosen.is_none() && !config.assignments.is_empty() {
            let folder = quoted_list([folder_name(problems_path)]);
            return Err(PolicyError::NotChosen {
                folder,
                names: quoted_list(config.assignments.keys()),
            });
        }
        return Ok(chosen);
    };
    if let Some(name) = find_by_name(config, requested) {
        return Ok(Some(name));
    }

    let remedy = if config.assignments.is_empty() {
        "tribunal.toml defines none, so add [assignments.NAME] to it".to_owned()
    } else {
        format!("tribunal.toml has {}", quoted_list(config.assignments.keys()))
    };
    Err(PolicyError::UnknownAssignment { name: quoted_list([requested]), remedy })
}

/// Returns the assignment that has this folder's name.
pub fn assignment_named_like<'a>(config: &'a Config, folder: &Path) -> Option<&'a String> {
    find_by_name(config, &folder_name(folder))
}

/// Returns the name that a folder of problems gives its assignment. It is `hw3` both for `hw3` and
/// for `hw3/problems`.
pub fn folder_name(problems_path: &Path) -> String {
    let path = problems_path.canonicalize().unwrap_or(problems_path.to_owned());
    let name = path.iter().rfind(|&name| name != "problems");
    name.unwrap_or_default().display().to_string()
}

/// Finds the assignment with exactly this name, or else the only assignment whose name differs from
/// it just in letter case and separators.
fn find_by_name<'a>(config: &'a Config, name: &str) -> Option<&'a String> {
    let alike: Vec<_> =
        config.assignments.keys().filter(|key| fold_name(key) == fold_name(name)).collect();
    match alike[..] {
        [only] => Some(only),
        _ => alike.into_iter().find(|&key| key == name),
    }
}

/// Returns the course's only assignment, unless it may be meant for other problems.
fn sole_assignment<'a>(config: &'a Config, problems_path: &Path) -> Option<&'a String> {
    let (name, table) = config.assignments.first_key_value()?;
    // Last week's deadline would cost every student points, so a deadline is not applied to a
    // folder that has a name of its own.
    let is_deadline_safe = table.deadline.is_none() || problems_path.ends_with("problems");
    let applies = config.assignments.len() == 1
        && is_deadline_safe
        && !differ_only_in_number(name, &folder_name(problems_path))
        && !has_separate_folder(config, name, problems_path);
    applies.then_some(name)
}

/// Returns whether two names are like `hw2` and `hw3`.
fn differ_only_in_number(a: &str, b: &str) -> bool {
    let digits_and_rest =
        |name| -> (String, String) { fold_name(name).chars().partition(char::is_ascii_digit) };
    let (a_digits, a_rest) = digits_and_rest(a);
    let (b_digits, b_rest) = digits_and_rest(b);
    a_rest == b_rest && a_digits.trim_start_matches('0') != b_digits.trim_start_matches('0')
}

/// Returns whether a folder with the assignment's name lies beside the problems or beside
/// tribunal.toml, and neither holds the problems nor is part of them.
fn has_separate_folder(config: &Config, name: &str, problems_path: &Path) -> bool {
    let Ok(problems) = problems_path.canonicalize() else { return false };
    let parents = [problems.parent(), config.path.as_deref().and_then(Path::parent)];
    parents.into_iter().flatten().any(|parent| {
        parent.join(name).canonicalize().is_ok_and(|folder| {
            folder.is_dir() && !problems.starts_with(&folder) && !folder.starts_with(&problems)
        })
    })
}
