//! Reads and writes the lines of `[marks]` in review.toml. Teachers keep these files, so no key may
//! change its meaning.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use regex::regex;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::class::review::{MARKS_TABLE, quote};
use crate::text::{Diagnostic, TomlFile};

/// The entries of one review.toml.
pub struct Marks {
    pub file: TomlFile,
    /// The entries that no line removes, in the order of the file.
    pub(super) entries: Vec<Entry>,
    /// The keys of all lines.
    ids: HashSet<String>,
    /// Where the last line's value ends.
    last_end: Option<usize>,
    decisions: Option<Value>,
}

pub(super) struct Entry {
    pub id: String,
    /// Where its key lies in the file.
    pub span: Range<usize>,
    /// The student, or the group's work.
    pub about: String,
    /// The version of the work that the teacher saw. An entry that was written by hand may have none.
    pub work: Option<String>,
    pub given: Given,
}

#[derive(Clone, PartialEq)]
pub(super) enum Given {
    /// Without a mark, this only says that the criterion has been looked at.
    Mark {
        criterion: String,
        mark: Option<String>,
    },
    Override {
        problem: String,
        score: f64,
        /// The problem's maximum when the score was given.
        of: Option<f64>,
        reason: String,
    },
    Comment {
        problem: String,
        file: String,
        line: u32,
        /// The start of that line, by which it is found again in a changed source.
        code: Option<String>,
        text: String,
    },
    Note(String),
}

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    marks: BTreeMap<Spanned<String>, Spanned<Keys>>,
    decision: Option<Value>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    about: Option<String>,
    work: Option<String>,
    criterion: Option<String>,
    mark: Option<String>,
    problem: Option<String>,
    score: Option<f64>,
    of: Option<f64>,
    reason: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    code: Option<String>,
    comment: Option<String>,
    note: Option<String>,
    removes: Vec<String>,
}

impl Marks {
    pub fn new(file: TomlFile) -> Result<Self, Diagnostic> {
        let Document { marks, decision } = file.parse()?;
        let last_end = marks.values().map(|keys| keys.span().end).max();
        let mut ids = HashSet::new();
        let mut removed = HashSet::new();
        let mut entries = Vec::new();
        for (id, keys) in marks {
            let mut keys = keys.into_inner();
            ids.insert(id.to_string());
            removed.extend(keys.removes.drain(..));
            if keys != Keys::default() {
                let flawed = |hint| file.error(id.span(), "this entry cannot be used", hint);
                let about =
                    keys.about.take().ok_or_else(|| flawed("name the student as `about`"))?;
                let work = keys.work.take();
                let given = keys.into_given().map_err(flawed)?;
                entries.push(Entry { span: id.span(), id: id.into_inner(), about, work, given });
            }
        }
        entries.retain(|entry| !removed.contains(&entry.id));
        entries.sort_by_key(|entry| entry.span.start);
        Ok(Self { file, entries, ids, last_end, decisions: decision })
    }

    /// Returns whether the same questions are open under both. Only decisions and overrides settle any.
    pub fn settles_the_same_as(&self, other: &Self) -> bool {
        self.decisions == other.decisions && self.overrides().eq(other.overrides())
    }

    fn overrides(&self) -> impl Iterator<Item = (&String, &Given)> {
        let overrides = self.entries.iter().filter(|it| matches!(it.given, Given::Override { .. }));
        overrides.map(|entry| (&entry.about, &entry.given))
    }

    pub(super) fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// Returns the file's text with more lines at the end of `[marks]`.
    pub(super) fn text_with(&self, lines: &str) -> String {
        let mut text = self.file.text().to_owned();
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let heading = regex!(r"(?m)^[ \t]*\[[ \t]*marks[ \t]*\]");
        if !heading.is_match(&text) {
            text += MARKS_TABLE;
        }
        let heading_end = heading.find(&text).map_or(0, |found| found.end());
        let end = self.last_end.unwrap_or(heading_end);
        let next_line = text[end..].find('\n').map_or(text.len(), |offset| end + offset + 1);
        text.insert_str(next_line, lines);
        text
    }
}

impl Keys {
    /// The error is a hint at what is missing, or too much.
    fn into_given(mut self) -> Result<Given, &'static str> {
        let given = if let Some(criterion) = self.criterion.take() {
            Given::Mark { criterion, mark: self.mark.take() }
        } else if let Some(text) = self.note.take() {
            Given::Note(text)
        } else if let Some(text) = self.comment.take() {
            let lacking = "a comment needs a `problem`, a `file` and a `line`";
            let problem = self.problem.take().ok_or(lacking)?;
            let file = self.file.take().ok_or(lacking)?;
            let line = self.line.take().ok_or(lacking)?;
            Given::Comment { problem, file, line, code: self.code.take(), text }
        } else if let Some(score) = self.score.take() {
            let lacking = "an override needs a `problem`, and a `reason` that the student reads";
            let problem = self.problem.take().ok_or(lacking)?;
            let reason = self.reason.take().filter(|it| !it.trim().is_empty()).ok_or(lacking)?;
            if !(0.0..f64::INFINITY).contains(&score) {
                return Err("write a `score` of 0 or more");
            }
            Given::Override { problem, score, of: self.of.take(), reason }
        } else {
            return Err("add a `criterion`, a `score`, a `comment` or a `note`");
        };
        if self == Self::default() { Ok(given) } else { Err("give each thing a line of its own") }
    }
}

impl Given {
    /// Returns the value of an entry's line.
    pub fn inline_table(&self, about: &str, work: &str) -> String {
        let mut keys = vec![("about", quote(about))];
        match self {
            Self::Mark { criterion, mark } => {
                keys.push(("criterion", quote(criterion)));
                keys.extend(mark.as_deref().map(|mark| ("mark", quote(mark))));
            }
            Self::Override { problem, score, of, reason } => {
                keys.push(("problem", quote(problem)));
                keys.push(("score", score.to_string()));
                keys.extend(of.map(|of| ("of", of.to_string())));
                keys.push(("reason", quote(reason)));
            }
            Self::Comment { problem, file, line, code, text } => {
                keys.extend([("problem", quote(problem)), ("file", quote(file))]);
                keys.extend([("line", line.to_string()), ("comment", quote(text))]);
                keys.extend(code.as_deref().map(|code| ("code", quote(code))));
            }
            Self::Note(text) => keys.push(("note", quote(text))),
        }
        keys.push(("work", quote(work)));
        let pairs: Vec<_> = keys.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        format!("{{ {} }}", pairs.join(", "))
    }
}
