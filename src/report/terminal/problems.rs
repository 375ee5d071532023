//! The view of `list`: a table with a line for each problem.

use super::layout::{BOLD, page, paint, shorten, table};
use crate::model::Problem;
use crate::report::wording::{counted, escape_line};
use crate::units::{show_duration, show_score};

const HEADER: [&str; 6] = ["problem", "title", "cases", "points", "time", "memory"];
/// The indices of the columns that hold numbers, which are aligned to the right.
const NUMBER_COLUMNS: [usize; 4] = [2, 3, 4, 5];
const MAX_TITLE_WIDTH: usize = 30;

/// Shows the problems, and then how many there are.
pub fn problems(problems: &[Problem]) -> String {
    let mut rows: Vec<_> = problems.iter().map(cells).collect();
    if !rows.is_empty() {
        rows.insert(0, HEADER.map(|title| paint(BOLD, title)).into());
    }
    page([table(&rows, &NUMBER_COLUMNS), counted(problems.len(), "problem")])
}

fn cells(problem: &Problem) -> Vec<String> {
    let Problem { info, spec, authoring } = problem;
    vec![
        escape_line(&info.id),
        shorten(&escape_line(&info.title), MAX_TITLE_WIDTH),
        if authoring.pending_tests.is_some() {
            "tests".to_owned()
        } else if authoring.pending_cases.is_some() {
            "generated".to_owned()
        } else {
            spec.cases.len().to_string()
        },
        problem.known_max_score().map_or("open".to_owned(), show_score),
        problem.known_time_limit().map_or("inferred".to_owned(), show_duration),
        spec.run.limits.memory.to_string(),
    ]
}
