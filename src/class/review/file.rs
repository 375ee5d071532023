//! Reads the decisions in review.toml. Teachers keep these files, so no key may change its meaning.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use jiff::SignedDuration;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

use super::fact::{Fact, strings_of};
use crate::class::sheets::messages::quoted_list;
use crate::config::times::{parse_calendar_duration, text_of};
use crate::text::{Diagnostic, TomlFile};

pub const FILE_NAME: &str = "review.toml";
pub const MAX_BYTES: usize = 32 << 20;
/// An empty table of marks. git joins changes that are under four lines apart, and the comment keeps new
/// marks that far from new decisions.
pub const MARKS_TABLE: &str = "
[marks]

# Marks go above, one on each line.
# Keep these lines, so that git can merge two copies of this file.
# Decisions go below. questions.txt has what is open, with the lines to add.
";

pub fn new_file_text() -> String {
    format!(
        "# Your marks and decisions about this class. No regrade changes this file.\n{MARKS_TABLE}"
    )
}

/// Reads the review.toml of an out folder. A file that does not exist is empty.
pub fn read_file(out: &Path) -> Result<TomlFile, Diagnostic> {
    let path = out.join(FILE_NAME);
    if path.exists() { TomlFile::read_within(&path, MAX_BYTES) } else { Ok(TomlFile::new("", "")) }
}

/// One fact about one student or hand-in.
pub struct Decision {
    pub about: String,
    /// Where `about` lies in the file.
    pub span: Range<usize>,
    /// The `work_hash` of the hand-in that the teacher decided on, if the file gives it.
    pub work: Option<String>,
    pub fact: Fact,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    decision: Vec<DecisionTable>,
    #[serde(default, rename = "marks")]
    _marks: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DecisionTable {
    about: Spanned<Value>,
    work: Option<String>,
    owners: Option<Spanned<Value>>,
    part_of: Option<String>,
    attempts: Option<Spanned<Vec<usize>>>,
    #[serde(default)]
    program: BTreeMap<Spanned<String>, Spanned<Value>>,
    #[serde(default)]
    rename: BTreeMap<String, Spanned<String>>,
    late: Option<Spanned<Value>>,
    handed_in: Option<Spanned<Value>>,
    #[serde(default)]
    absent: bool,
    cell: Option<Choice>,
    holds: Option<Spanned<Value>>,
    comment: Option<Choice>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Choice {
    Keep,
    Replace,
}

/// Returns the decisions in the order of the file.
pub fn read_decisions(file: &TomlFile, problem_ids: &[&str]) -> Result<Vec<Decision>, Diagnostic> {
    let mut decisions = Vec::new();
    for table in file.parse::<Document>()?.decision {
        let mut facts = table.facts_about_files(file, problem_ids)?;
        facts.extend(table.facts_about_student(file)?);
        let span = table.about.span();
        if facts.is_empty() {
            return Err(file.error(span, "nothing is decided here", "add the lines of an answer"));
        }
        for about in names(file, &table.about)? {
            decisions.extend(facts.iter().map(|fact| Decision {
                about: about.clone(),
                span: span.clone(),
                work: table.work.clone(),
                fact: fact.clone(),
            }));
        }
    }
    Ok(decisions)
}

fn names(file: &TomlFile, value: &Spanned<Value>) -> Result<Vec<String>, Diagnostic> {
    strings_of(value.get_ref()).ok_or_else(|| {
        file.error(
            value.span(),
            "this names no students",
            "write a name in quotes, or a list of them",
        )
    })
}

impl DecisionTable {
    fn facts_about_files(
        &self,
        file: &TomlFile,
        problem_ids: &[&str],
    ) -> Result<Vec<Fact>, Diagnostic> {
        let mut facts = Vec::new();
        if let Some(owners) = &self.owners {
            facts.push(Fact::Owners(names(file, owners)?));
        }
        facts.extend(self.part_of.clone().map(Fact::PartOf));
        if let Some(attempts) = &self.attempts {
            let mut numbers = attempts.get_ref().clone();
            numbers.sort_unstable();
            numbers.dedup();
            if numbers.first().is_none_or(|&first| first == 0) {
                let hint = "list at least one, counting from 1";
                return Err(file.error(attempts.span(), "these are no attempts", hint));
            }
            facts.push(Fact::Attempts(numbers));
        }
        for (problem, value) in &self.program {
            if !problem_ids.contains(&problem.get_ref().as_str()) {
                let hint = format!("the problems are {}", quoted_list(problem_ids));
                return Err(file.error(
                    problem.span(),
                    format!("unknown problem `{problem}`"),
                    hint,
                ));
            }
            let path = match value.get_ref() {
                Value::String(path) => Some(path.clone()),
                Value::Boolean(false) => None,
                _ => {
                    let hint = "write its path in quotes, or false if none was handed in";
                    return Err(file.error(value.span(), "this is not a file", hint));
                }
            };
            facts.push(Fact::Program { problem: problem.get_ref().clone(), path });
        }
        for (path, name) in &self.rename {
            if name.get_ref().contains('/') || name.get_ref().trim_matches('.').is_empty() {
                let hint = "write a name without a folder, such as \"sum.py\"";
                return Err(file.error(name.span(), "this is not a file's name", hint));
            }
            facts.push(Fact::Rename { path: path.clone(), name: name.get_ref().clone() });
        }
        Ok(facts)
    }

    fn facts_about_student(&self, file: &TomlFile) -> Result<Vec<Fact>, Diagnostic> {
        let mut facts = Vec::new();
        if let Some(late) = &self.late {
            facts.push(Fact::Late(match late.get_ref() {
                Value::Boolean(false) => SignedDuration::ZERO,
                _ => parse_calendar_duration(file, late)?.as_fixed(),
            }));
        }
        if let Some(value) = &self.handed_in {
            let text = text_of(value);
            let has_no_offset = text.len() <= "2026-03-06T23:59:59".len() && text.contains(':');
            let time = if has_no_offset { text.parse().ok() } else { None };
            let Some(time) = time else {
                let hint = "write it as in 2026-03-06T23:59:59, in the assignment's time zone";
                return Err(file.error(value.span(), "this is not a date and time", hint));
            };
            facts.push(Fact::HandedIn(time));
        }
        if self.absent {
            facts.push(Fact::Absent);
        }
        if let Some(choice) = self.cell {
            let holds = self.holds.as_ref().map(text_of);
            facts.push(Fact::Cell { replaces: choice == Choice::Replace, holds });
        }
        if let Some(choice) = self.comment {
            facts.push(Fact::Comment { replaces: choice == Choice::Replace });
        }
        Ok(facts)
    }
}
