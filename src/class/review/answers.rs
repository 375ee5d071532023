//! Adds to review.toml the answers that are chosen on the desk, and takes them out again.
//!
//! Every line of such an answer ends in a comment with the answer's id. So no two answers have a line
//! in common, which git would keep only once when it merges two copies of the file.

use regex::regex;

use crate::class::sheets::messages::quoted_list;
use crate::model::GivenAnswer;

/// Returns `text` with an answer's lines at its end. The error says why they are not an answer.
pub fn with_answer(text: &str, lines: &str, id: &str) -> Result<String, String> {
    let table: toml::Table = lines.parse().map_err(|error: toml::de::Error| error.to_string())?;
    if table.keys().ne(["decision"]) || lines.contains("\"\"\"") || lines.contains("'''") {
        let keys = quoted_list(table.keys());
        return Err(format!(
            "an answer is [[decision]] tables with strings of one line, and this has {keys}"
        ));
    }
    let mut text = format!("{}\n\n", text.trim_end_matches('\n'));
    for line in lines.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        text += &format!("{line}  # answer {id}\n");
    }
    Ok(text)
}

pub fn without_answer(text: &str, id: &str) -> String {
    let mut kept = String::new();
    let mut was_removed = false;
    for line in text.split_inclusive('\n') {
        let is_removed = split_id(line).is_some_and(|(_, other)| other == id);
        if !is_removed {
            kept += line;
        } else if !was_removed && kept.ends_with("\n\n") {
            kept.pop();
        }
        was_removed = is_removed;
    }
    kept
}

/// Returns the answers that were given on the desk, the oldest first.
pub fn given_answers(text: &str) -> Vec<GivenAnswer> {
    let mut answers: Vec<GivenAnswer> = Vec::new();
    for (line, id) in text.lines().filter_map(split_id) {
        match answers.last_mut() {
            Some(last) if last.id == id => last.lines += &format!("\n{line}"),
            _ => answers.push(GivenAnswer { id: id.to_owned(), lines: line.to_owned() }),
        }
    }
    answers
}

fn split_id(line: &str) -> Option<(&str, &str)> {
    let (code, id) = line.trim_end().rsplit_once("  # answer ")?;
    regex!("^[0-9a-f]+$").is_match(id).then_some((code, id))
}
