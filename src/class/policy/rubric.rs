//! Reads an assignment's rubric from tribunal.toml, and changes a mark in that file.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::de::IgnoredAny;
use toml::Spanned;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

use crate::class::sheets::quoted_list;
use crate::config::{AssignmentTable, CriterionTable};
use crate::model::{Criterion, Mark};
use crate::text::{Diagnostic, EditedFile, TomlFile};

const MAX_POINTS: f64 = 1e6;

/// Returns the criteria in the order of the file. `problem_ids` are the assignment's problems, in order.
pub(super) fn read_rubric(
    table: &AssignmentTable,
    problem_ids: &[&str],
    file: &TomlFile,
) -> Result<Vec<Criterion>, Diagnostic> {
    let criteria = in_order(&table.rubric).into_iter();
    criteria.map(|(id, keys)| read_criterion(id, keys, problem_ids, file)).collect()
}

fn in_order<T>(tables: &BTreeMap<Spanned<String>, T>) -> Vec<(&Spanned<String>, &T)> {
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(id, _)| id.span().start);
    tables
}

fn read_criterion(
    id: &Spanned<String>,
    keys: &CriterionTable,
    problem_ids: &[&str],
    file: &TomlFile,
) -> Result<Criterion, Diagnostic> {
    let points = *keys.points.get_ref();
    if !(0.0..=MAX_POINTS).contains(&points) {
        let hint = "write the criterion's points, 0 or more";
        return Err(file.error(keys.points.span(), "this is out of range", hint));
    }
    let mut criterion = Criterion {
        id: id.to_string(),
        title: keys.title.clone().unwrap_or(id.to_string()),
        points,
        start: points,
        problem: None,
        marks: Vec::new(),
    };
    if let Some(start) = &keys.start {
        criterion.start = *start.get_ref();
        if !(0.0..=points).contains(&criterion.start) {
            let hint = "write a number from 0 to the criterion's points";
            return Err(file.error(start.span(), "this is out of range", hint));
        }
    }
    if let Some(problem) = &keys.problem {
        criterion.problem = problem_ids.iter().position(|id| id == problem.get_ref());
        if criterion.problem.is_none() {
            let hint = format!("the problems are {}", quoted_list(problem_ids));
            return Err(file.error(problem.span(), format!("unknown problem `{problem}`"), hint));
        }
    }
    for (id, keys) in in_order(&keys.marks) {
        let mark = Mark { id: id.to_string(), text: keys.text.clone(), points: keys.points };
        if let Some(remedy) = flaw_of(&mark, &criterion) {
            return Err(file.error(id.span(), "this mark cannot be used", remedy));
        }
        criterion.marks.push(mark);
    }
    Ok(criterion)
}

/// Says what is wrong with a mark, if anything is.
pub fn flaw_of(mark: &Mark, criterion: &Criterion) -> Option<&'static str> {
    if mark.text.trim().is_empty() {
        Some("give it a text, which the student reads")
    } else if !(-MAX_POINTS..=MAX_POINTS).contains(&mark.points) {
        Some("write its points as a number, such as -2")
    } else if mark.points > 0.0 && criterion.start == criterion.points {
        Some(
            "the criterion starts at its full points, so write a negative number, or give the criterion `start = 0`",
        )
    } else if mark.points < 0.0 && criterion.start == 0.0 && criterion.marks.is_empty() {
        Some("the criterion starts at 0, so its first mark must add points")
    } else {
        None
    }
}

/// Adds a mark to a criterion in the settings file at `path`, or changes the one with its id.
pub fn write_mark(path: &Path, assignment: &str, criterion: &str, mark: &Mark) -> io::Result<()> {
    let file = EditedFile::read(path)?;
    let mut document: DocumentMut =
        file.text.replace("\r\n", "\n").parse().map_err(io::Error::other)?;
    set_mark(&mut document, assignment, criterion, mark)
        .ok_or(io::Error::other("it no longer has this criterion"))?;
    let text = document.to_string();
    TomlFile::new("tribunal.toml", &text).parse::<IgnoredAny>().map_err(io::Error::other)?;
    file.write_lines(&text)
}

fn set_mark(
    document: &mut DocumentMut,
    assignment: &str,
    criterion: &str,
    mark: &Mark,
) -> Option<()> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in ["assignments", assignment, "rubric", criterion] {
        table = table.get_mut(key)?.as_table_like_mut()?;
    }
    let mut dotted = InlineTable::new();
    dotted.set_dotted(true);
    let marks = table.entry("marks").or_insert(Item::Value(dotted.into())).as_table_like_mut()?;
    let keys = marks.entry(&mark.id).or_insert(Item::Value(InlineTable::new().into()));
    let keys = keys.as_table_like_mut()?;

    let whole = mark.points as i64;
    let points: Value = if whole as f64 == mark.points { whole.into() } else { mark.points.into() };
    for (key, mut value) in [("text", mark.text.as_str().into()), ("points", points)] {
        match keys.get_mut(key).and_then(Item::as_value_mut) {
            // The decor holds the comment at the end of the line.
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(keys.insert(key, Item::Value(value))),
        }
    }
    Some(())
}
