//! The view of `list`.

use super::layout::{BOLD, columns, page, paint, shorten};
use crate::model::Problem;
use crate::report::wording::{counted, line};
use crate::units::{show_duration, show_score};

const TITLE_WIDTH: usize = 30;

pub fn problems(problems: &[Problem]) -> String {
    let cells = |problem: &Problem| {
        vec![
            line(&problem.id),
            shorten(&line(&problem.title), TITLE_WIDTH),
            problem.cases.len().to_string(),
            if problem.is_unbounded {
                "open".to_owned()
            } else {
                show_score(problem.root.max_score())
            },
            problem.known_time_limit().map_or("inferred".to_owned(), show_duration),
            problem.limits.memory.to_string(),
        ]
    };
    let mut rows: Vec<_> = problems.iter().map(cells).collect();
    if !rows.is_empty() {
        let header = ["problem", "title", "cases", "points", "time", "memory"];
        rows.insert(0, header.map(|title| paint(BOLD, title)).to_vec());
    }
    page([columns(&rows, &[2, 3, 4, 5]).join("\n"), counted(problems.len(), "problem")])
}
