//! The facts that a teacher can state, and the lines of review.toml that state them.

use std::fs::File;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use toml::Value;

use crate::model::{Answer, HandIn};
use crate::text::is_invisible;

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// The students whose work a hand-in is. There may be none.
    Owners(Vec<String>),
    /// The hand-in is more of the one with this key.
    PartOf(String),
    /// The attempts that count together, numbered from 1. A later one's files replace an earlier's.
    Attempts(Vec<usize>),
    /// The source where the program for a problem starts, or `None` if none was handed in.
    Program { problem: String, path: Option<String> },
    /// The name that a file should have had.
    Rename { path: String, name: String },
    /// How long after the assignment's deadline the work came. Zero means on time.
    Late(SignedDuration),
    /// When the work came, by the course system's clock.
    HandedIn(DateTime),
    /// The student handed in nothing.
    Absent,
    /// Whether to replace the gradebook's cell. With `holds`, only for as long as it has that text.
    Cell { replaces: bool, holds: Option<String> },
    /// Whether to replace the comment in Moodle's worksheet.
    Comment { replaces: bool },
}

impl Fact {
    /// Returns the question that the fact settles. Two facts with one topic replace each other.
    pub(super) fn topic(&self) -> (&'static str, &str) {
        match self {
            Self::Owners(_) | Self::PartOf(_) => ("owner", ""),
            Self::Attempts(_) => ("attempts", ""),
            Self::Program { problem, .. } => ("program", problem),
            Self::Rename { path, .. } => ("rename", path),
            Self::Late(_) | Self::HandedIn(_) => ("lateness", ""),
            Self::Absent => ("absent", ""),
            Self::Cell { .. } => ("cell", ""),
            Self::Comment { .. } => ("comment", ""),
        }
    }

    /// Whether the fact is needed before students are matched, and so must name a hand-in by its key.
    pub(super) fn is_about_files(&self) -> bool {
        matches!(
            self,
            Self::Owners(_)
                | Self::PartOf(_)
                | Self::Attempts(_)
                | Self::Program { .. }
                | Self::Rename { .. }
        )
    }

    /// Returns a text that stands for what the fact was decided on, and that changes if the fact may no
    /// longer hold. Returns `None` if nothing that is there now could contradict it.
    pub(super) fn basis(&self, hand_in: &HandIn) -> Option<String> {
        let has_work = !hand_in.attempts.is_empty();
        match self {
            Self::Absent => {
                (!has_work && hand_in.sheet_shows_submission).then(|| "submitted".into())
            }
            Self::Comment { .. }
            | Self::Cell { replaces: true, .. }
            | Self::Cell { holds: Some(_), .. } => None,
            _ => has_work.then(|| work_hash(hand_in)),
        }
    }

    /// Returns the fact as TOML.
    pub(super) fn lines(&self) -> String {
        let choice = |replaces| if replaces { "\"replace\"" } else { "\"keep\"" };
        match self {
            Self::Owners(students) => format!("owners = {}", list(students)),
            Self::PartOf(key) => format!("part_of = {}", quote(key)),
            Self::Attempts(numbers) => format!("attempts = {numbers:?}"),
            Self::Program { problem, path } => {
                let path = path.as_deref().map_or("false".to_owned(), quote);
                format!("program.{} = {path}", quote(problem))
            }
            Self::Rename { path, name } => format!("rename.{} = {}", quote(path), quote(name)),
            Self::Late(delay) => format!("late = {}", delay_value(delay.as_secs())),
            Self::HandedIn(time) => format!("handed_in = {time}"),
            Self::Absent => "absent = true".to_owned(),
            Self::Cell { replaces, holds: None } => format!("cell = {}", choice(*replaces)),
            Self::Cell { replaces, holds: Some(text) } => {
                format!("cell = {}\nholds = {}", choice(*replaces), quote(text))
            }
            Self::Comment { replaces } => format!("comment = {}", choice(*replaces)),
        }
    }
}

/// Makes an answer that states `fact` about some students or hand-ins. `work` is the `work_hash` of
/// what the teacher is shown.
pub fn answer(meaning: &str, about: &[impl AsRef<str>], work: Option<&str>, fact: &Fact) -> Answer {
    let about = if let [only] = about { quote(only.as_ref()) } else { list(about) };
    let mut lines = format!("[[decision]]\nabout = {about}\n{}\n", fact.lines());
    if let Some(hash) = work {
        lines += &format!("work = \"{hash}\"\n");
    }
    Answer { meaning: meaning.to_owned(), lines, ..Answer::default() }
}

/// Returns a short hash of a hand-in's contents. It is the same for a zip and for its unpacked folder.
/// Teachers keep these in review.toml, so the way in which it is made must not change.
pub fn work_hash(hand_in: &HandIn) -> String {
    let hash_of = |path| {
        let mut hasher = blake3::Hasher::new();
        let _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        *hasher.finalize().as_bytes()
    };
    let mut hashes: Vec<_> = hand_in.disk_paths.iter().map(hash_of).collect();
    hashes.sort_unstable();
    blake3::hash(hashes.as_flattened()).to_hex()[..12].to_owned()
}

fn delay_value(seconds: i64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
    match units.into_iter().find(|(length, _)| seconds % length == 0) {
        Some((length, unit)) if seconds > 0 => {
            format!("\"{} {unit}{}\"", seconds / length, if seconds == length { "" } else { "s" })
        }
        _ => "false".to_owned(),
    }
}

fn list(texts: &[impl AsRef<str>]) -> String {
    let quoted: Vec<_> = texts.iter().map(|text| quote(text.as_ref())).collect();
    format!("[{}]", quoted.join(", "))
}

/// Returns a string of TOML on one line, which can be copied from a terminal as it is shown there.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            _ if c.is_control() || is_invisible(c) => quoted += &format!("\\U{:08X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Returns the strings of a value that is one string or a list of them. A number counts as a string.
pub(super) fn strings_of(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::String(text) => Some(vec![text.clone()]),
        Value::Integer(number) => Some(vec![number.to_string()]),
        Value::Array(values) => {
            Some(values.iter().map(strings_of).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}
