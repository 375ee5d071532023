//! The view of `grade`: a table of students by problems, then the notes of `class_notes` and a
//! summary.

use super::class_notes::notes;
use super::layout::{
    BOLD, PAGE_WIDTH, UNSURE, max_width, padding, page, paint, table, verdict_style,
};
use crate::model::{Class, Report, Work};
use crate::report::wording::{
    change_tags, counted, escape_line, fraction, join_nonempty, result_code, score_or_unknown,
    summary,
};

/// A heading, and then a cell for each student.
type Column = Vec<String>;

/// Shows a graded class. A report has no class if no problem could be loaded.
pub fn class(report: &Report) -> String {
    let mut paragraphs = Vec::new();
    let mut student_count = 0;
    if let Some(class) = &report.class {
        student_count = class.students.len();
        if student_count > 0 {
            paragraphs.extend(result_tables(class));
        }
        paragraphs.extend(notes(class, &report.rows));
    }
    let students = counted(student_count, "student");
    paragraphs.push(paint(BOLD, format!("{students} · {}", summary(report))));
    page(paragraphs)
}

fn result_tables(class: &Class) -> Vec<String> {
    let mut names = vec![paint(BOLD, "student")];
    let mut columns: Vec<Column> =
        class.problems.iter().map(|problem| vec![paint(BOLD, escape_line(&problem.id))]).collect();
    for graded in &class.students {
        names.push(escape_line(&graded.student.key));
        for (column, work) in columns.iter_mut().zip(&graded.work) {
            column.push(result_cell(work));
        }
    }
    columns.push(total_column(class));
    fit_to_page(&names, columns)
}

fn result_cell(work: &Work) -> String {
    let row = &work.row;
    let result = paint(verdict_style(row.verdict()), result_code(row));
    if row.verdict().is_none() && work.overridden.is_none() {
        return result;
    }
    format!("{result}{} {:>3}", padding(&result, 3), score_or_unknown(work.score()))
}

fn total_column(class: &Class) -> Column {
    let mut rows = vec![vec![paint(BOLD, "total")]];
    for graded in &class.students {
        let mut tags = change_tags(graded);
        if graded.total.is_none() {
            tags.insert(0, "no total");
        }
        let tags = join_nonempty(", ", tags.iter().map(|tag| paint(UNSURE, tag)));
        rows.push(vec![fraction(graded.total, class.max_total), tags]);
    }
    // Only the totals are aligned to the right.
    table(&rows, &[0]).lines().map(String::from).collect()
}

/// Sets the columns beside the names, and starts another table whenever the next column would pass
/// the page's width.
fn fit_to_page(names: &Column, columns: Vec<Column>) -> Vec<String> {
    let mut tables = Vec::new();
    let mut columns = columns.into_iter().peekable();
    while columns.peek().is_some() {
        let mut rows: Vec<_> = names.iter().map(|name| vec![name.clone()]).collect();
        let mut used_width = max_width(names);
        // A table takes its first column however wide that is.
        while let Some(column) = columns
            .next_if(|next| rows[0].len() == 1 || used_width + 2 + max_width(next) <= PAGE_WIDTH)
        {
            used_width += 2 + max_width(&column);
            for (row, cell) in rows.iter_mut().zip(column) {
                row.push(cell);
            }
        }
        tables.push(table(&rows, &[]));
    }
    tables
}
