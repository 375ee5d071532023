//! Formats the lists and the file names in the messages of `verify` about a problem's cases.

use std::path::Path;

use crate::model::{Case, Problem};

/// A list in a message shows at most this many items.
const MAX_LISTED: usize = 10;

/// Formats items to follow a heading, each on an indented line of its own.
pub fn indented_list(items: &[String]) -> String {
    let mut text = String::new();
    for item in items.iter().take(MAX_LISTED) {
        text += &format!("\n  {item}");
    }
    if items.len() > MAX_LISTED {
        text += &format!("\n  and {} more", items.len() - MAX_LISTED);
    }
    text
}

/// Joins the first few names with commas.
pub fn short_list(names: &[&str]) -> String {
    let listed = names[..names.len().min(MAX_LISTED)].join(", ");
    if names.len() > MAX_LISTED {
        format!("{listed} and {} more", names.len() - MAX_LISTED)
    } else {
        listed
    }
}

/// Returns what to call `file`, which belongs to `case`. A file that was unpacked or generated has
/// no path that the setter would know, so it goes by the name of its case.
pub fn file_name(problem: &Problem, case: &Case, file: &Path) -> String {
    if file.starts_with(&problem.info.path) {
        file.display().to_string()
    } else {
        format!("case {}", case.name)
    }
}

/// Returns what to call the input of `case`.
pub fn input_name(problem: &Problem, case: &Case) -> String {
    file_name(problem, case, &case.input)
}
