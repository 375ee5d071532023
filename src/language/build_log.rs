//! Turns what a compiler printed into text for the author of the sources: errors with the language's
//! hints about them, or the warnings of a build that succeeded.

use super::Language;
use super::compile::LOG_WIDTH;
use super::project::Project;
use super::staging::clean_log;
use crate::config::HintSubject;
use crate::text::clip;

/// The most lines that are shown of a log.
const LOG_LINES: usize = 40;

/// Returns the first lines of a log, with files under the names that their author gave them.
pub fn excerpt(log: &str, language: &Language, project: &Project) -> String {
    let log = clean_log(log, language, &project.renames);
    clip(log.trim_matches('\n').as_bytes(), LOG_LINES, LOG_WIDTH)
}

/// Adds a line to `message` for each of the language's hints about the build log `log`.
pub fn with_hints(mut message: String, log: &str, language: &Language) -> String {
    for hint in language.hints_about(HintSubject::Log, log) {
        message += "\n";
        message += hint;
    }
    message
}

/// Returns the warnings about the submission's own files. Those about a problem's files or a driver
/// are left out, since the author can do nothing about them.
pub fn warnings(log: &str, language: &Language, project: &Project) -> String {
    let names_file = |line: &str, is_own: bool| {
        let mut names = project.files.iter().map(|file| &file.name);
        names.any(|name| {
            project.own_code.contains(name) == is_own
                && language.is_code(name)
                && line.split([' ', ':']).any(|word| name == word.trim_start_matches("./"))
        })
    };
    // A message goes on in lines that are indented or numbered. Any of them may name its file.
    let lines: Vec<_> = log.lines().take(100 * LOG_LINES).collect();
    let is_continuation = |line: &str| {
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.is_empty() || rest.starts_with([' ', '\t']) || line.starts_with("...")
    };
    let mut kept = String::new();
    // A message that names no file is a note on the one before it.
    let mut is_about_own_file = true;
    for message in lines.chunk_by(|_, next| is_continuation(next)) {
        if message.iter().any(|line| names_file(line, false)) {
            is_about_own_file = false;
        } else if message.iter().any(|line| names_file(line, true)) {
            is_about_own_file = true;
        }
        if is_about_own_file {
            kept += &message.join("\n");
            kept += "\n";
        }
    }
    excerpt(&kept, language, project)
}

impl Language {
    /// Yields what each hint says whose pattern matches `text`.
    pub(super) fn hints_about(
        &self,
        subject: HintSubject,
        text: &str,
    ) -> impl Iterator<Item = &str> {
        let hints = self.table.hints.iter().flatten();
        let matching =
            hints.filter(move |hint| hint.subject == subject && hint.when.is_match(text));
        matching.map(|hint| hint.say.as_str())
    }

    /// Splits the message of a rejected build into the log and the hints that follow it.
    pub fn split_hints<'a>(&self, message: &'a str) -> (&'a str, Vec<&'a str>) {
        let mut log = message;
        let mut hints = Vec::new();
        for hint in self.table.hints.iter().flatten().rev() {
            if let Some(rest) = log.strip_suffix(&format!("\n{}", hint.say)) {
                hints.insert(0, &log[rest.len() + 1..]);
                log = rest;
            }
        }
        (log, hints)
    }
}
