//! The view of `list`.

use super::layout::{BOLD, columns, page, paint, shorten};
use crate::model::Problem;
use crate::report::wording::{counted, line};
use crate::units::{show_duration, show_score};

const TITLE_WIDTH: usize = 30;

pub fn problems(problems: &[Problem]) -> String {
    let cells = |problem: &Problem| {
        vec![
            line(&problem.info.id),
            shorten(&line(&problem.info.title), TITLE_WIDTH),
            problem.spec.cases.len().to_string(),
            if problem.authoring.infers_max_score {
                "open".to_owned()
            } else {
                show_score(problem.spec.scoring.root.max_score())
            },
            problem.known_time_limit().map_or("inferred".to_owned(), show_duration),
            problem.spec.run.limits.memory.to_string(),
        ]
    };
    let mut rows: Vec<_> = problems.iter().map(cells).collect();
    if !rows.is_empty() {
        let header = ["problem", "title", "cases", "points", "time", "memory"];
        rows.insert(0, header.map(|title| paint(BOLD, title)).to_vec());
    }
    page([columns(&rows, &[2, 3, 4, 5]).join("\n"), counted(problems.len(), "problem")])
}
