//! Finds the columns of a gradebook that can take grades, and chooses the assignment's column among
//! them. Calculated columns, such as a course's final score, are never offered.

use regex::regex;

use super::headings::Heading;
use super::layout::{Layout, parse_blackboard_heading};
use super::messages::quoted_list;
use super::table::Table;
use crate::model::CourseSystem;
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

/// Returns the column that `requested` names, by its heading, title or id. Without a request,
/// returns the column named like the assignment's `title`, or else the only column for grades. The
/// error gives the cause and the remedy.
pub fn choose_column(
    table: &Table,
    layout: &Layout,
    requested: Option<&str>,
    title: &str,
) -> Result<GradeColumn, String> {
    let columns: Vec<_> =
        (0..layout.headings.len()).filter_map(|index| parse_column(table, layout, index)).collect();

    // A Moodle worksheet is for one assignment, whatever column the course's settings name.
    if layout.system == CourseSystem::Moodle {
        let missing = "it has no maximum grade; set the assignment's grade type to Point and \
                       download the worksheet again";
        return Ok(columns.first().ok_or(missing)?.clone());
    }
    if columns.is_empty() {
        return Err("it has no column for grades; create the assignment in the course system \
                    and export again, or add a column"
            .to_owned());
    }

    // In a teacher's own sheet, a column that is already in use may hold anything.
    let is_safe_default = |column: &GradeColumn| {
        layout.system != CourseSystem::Plain
            || layout.body.clone().all(|row| table.text(row, column.index).is_empty())
    };
    let name = requested.unwrap_or(title);
    let found = columns_named(name, &columns);
    if let [only] = found[..] {
        return Ok(only.clone());
    }
    if found.is_empty()
        && requested.is_none()
        && let [only] = &columns[..]
        && is_safe_default(only)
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

/// Describes the column at `index`, or returns `None` if it cannot take grades.
fn parse_column(table: &Table, layout: &Layout, index: usize) -> Option<GradeColumn> {
    let heading = layout.headings[index];
    let mut title = heading;
    let mut id = "";
    let max_points = match layout.system {
        CourseSystem::Canvas => {
            let parts = regex!(r"^(?<title>.*?)\s*\((?<id>[0-9]+)\)$").captures(heading)?;
            title = parts.name("title")?.as_str();
            id = parts.name("id")?.as_str();
            match layout.points_row.map_or("", |row| table.text(row, index)) {
                "" => None,
                // Anything but a number is `(read only)` in some language.
                points => Some(parse_number(points)?),
            }
        }
        CourseSystem::Blackboard => {
            let parts = parse_blackboard_heading(heading)?;
            title = parts.name("title")?.as_str();
            id = parts.name("id").map_or("", |id| id.as_str());
            // A calculated column has `up to 100` after the colon, which does not match.
            let points = regex!(r":\s*([0-9][0-9.,]*)").captures(&parts["points"])?;
            let without_thousands_marks = regex!(r"[.,]([0-9]{3})\b").replace_all(&points[1], "$1");
            parse_number(&without_thousands_marks)
        }
        CourseSystem::Moodle if layout.max_grade_column == Some(index + 1) => {
            Some(parse_number(table.text(layout.body.start, index + 1))?)
        }
        CourseSystem::Plain
            if !heading.is_empty()
                && Heading::parse(heading).is_none()
                && !layout.id_columns.contains(&index) =>
        {
            None
        }
        CourseSystem::Moodle | CourseSystem::Plain => return None,
    };
    Some(GradeColumn {
        index,
        heading: heading.to_owned(),
        title: title.to_owned(),
        id: id.to_owned(),
        max_points: max_points.filter(|&points| points > 0.0),
    })
}

/// Reads `12.5`, `12,5` or `1,000.00`. The last point or comma is taken for the decimal mark.
pub fn parse_number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, ""));
    let whole = whole.replace(|c: char| c.is_whitespace() || ".,'".contains(c), "");
    format!("{whole}.{fraction}").parse().ok().filter(|value: &f64| value.is_finite())
}
