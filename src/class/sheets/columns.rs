//! Chooses the assignment's column among those of a gradebook that can take grades.

use super::messages::quoted_list;
use crate::text::fold_name;

/// A column that can take grades.
#[derive(Clone)]
pub struct GradeColumn {
    pub index: usize,
    /// The whole heading, such as `HW 3 (8)`.
    pub heading: String,
    /// The assignment's title within the heading, such as `HW 3`.
    title: String,
    /// The course system's id within the heading, such as `8`. It may be empty.
    id: String,
    /// The points that full marks earn, if the sheet gives more than zero.
    pub max_points: Option<f64>,
}

impl GradeColumn {
    pub fn new(
        index: usize,
        heading: &str,
        title: &str,
        id: &str,
        max_points: Option<f64>,
    ) -> Self {
        Self {
            index,
            heading: heading.to_owned(),
            title: title.to_owned(),
            id: id.to_owned(),
            max_points: max_points.filter(|&points| points > 0.0),
        }
    }
}

/// Returns the column that `requested` names, by its heading, title or id. Without a request, returns
/// the column named like the assignment's `title`, or else the only one, if that `is_unused`. The error
/// gives the cause and the remedy.
pub fn choose_column(
    columns: &[GradeColumn],
    requested: Option<&str>,
    title: &str,
    is_unused: impl Fn(&GradeColumn) -> bool,
) -> Result<GradeColumn, String> {
    if columns.is_empty() {
        return Err("it has no column for grades; create the assignment in the course system \
                    and export again, or add a column"
            .to_owned());
    }

    let name = requested.unwrap_or(title);
    let found = columns_named(name, columns);
    if let [only] = found[..] {
        return Ok(only.clone());
    }
    if found.is_empty()
        && requested.is_none()
        && let [only] = columns
        && is_unused(only)
        && !has_other_number(&only.title, title)
    {
        return Ok(only.clone());
    }

    let (cause, choices) = if found.is_empty() {
        ("no column for grades is called", columns.iter().collect())
    } else {
        ("several columns are called", found)
    };
    Err(format!(
        "{cause} {}; name one of these with --column: {}",
        quoted_list([name]),
        quoted_list(choices.iter().map(|column| &column.heading))
    ))
}

/// Returns whether two titles are numbered differently, as `Homework 4` and `hw3` are.
fn has_other_number(first: &str, second: &str) -> bool {
    let numbers = |title: &str| -> Vec<u64> {
        title.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect()
    };
    let first = numbers(first);
    let second = numbers(second);
    !first.is_empty() && !second.is_empty() && !first.iter().any(|number| second.contains(number))
}

/// Returns the columns with exactly this heading or id, or else those with a like title or heading.
fn columns_named<'a>(name: &str, columns: &'a [GradeColumn]) -> Vec<&'a GradeColumn> {
    let mut exact = Vec::new();
    let mut alike = Vec::new();
    if !name.is_empty() {
        for column in columns {
            if column.heading == name || column.id == name {
                exact.push(column);
            } else if fold_name(&column.title) == fold_name(name)
                || fold_name(&column.heading) == fold_name(name)
            {
                alike.push(column);
            }
        }
    }
    if exact.is_empty() { alike } else { exact }
}

/// Reads `12.5`, `12,5` or `1,000.00`. The last point or comma is taken for the decimal mark.
pub fn parse_number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, ""));
    let whole = whole.replace(|c: char| c.is_whitespace() || ".,'".contains(c), "");
    format!("{whole}.{fraction}").parse().ok().filter(|value: &f64| value.is_finite())
}
