//! The gradebook as CSV: a row for each student, for all practice or for one contest.
//!
//! A score that a waiting submission or a judge error could still raise is left empty, and so is
//! its total, so that it cannot pass as a grade.

use std::collections::HashMap;

use serde::Deserialize;

use super::contest::Scoring;
use super::joiners::sparing_joiners;
use super::reply::{Outcome, Refusal, Reply};
use super::standings::{Cell, Row, Tally};
use super::visit::Visit;
use crate::report::csv::{inert, writer};
use crate::text::natural_cmp;
use crate::units::show_score;

#[derive(Deserialize)]
struct Choice {
    contest: Option<String>,
}

pub fn download(visit: &Visit) -> Outcome {
    let chosen = visit.query::<Choice>()?.contest;
    let contest = chosen.as_deref().map(|id| visit.contest(id)).transpose()?;
    let problems = match contest {
        Some(contest) => contest.problems.clone(),
        None => practice_problems(visit)?,
    };
    let tally =
        contest.map_or_else(|| Tally::practice(&problems), |contest| Tally::contest(contest, None));
    let is_icpc = contest.is_some_and(|contest| contest.scoring == Scoring::Icpc);
    let students = visit.students()?;
    let rows = visit.standings(tally, &students)?;
    let rows: HashMap<_, _> = rows.iter().map(|row| (row.account, row)).collect();
    let mut students: Vec<_> = students.values().collect();
    students.sort_by(|a, b| natural_cmp(&a.name, &b.name));

    let mut out = writer();
    let ends: &[&str] = if is_icpc { &["total", "penalty", "note"] } else { &["total", "note"] };
    let header = ["student", "id"]
        .into_iter()
        .chain(problems.iter().map(String::as_str))
        .chain(ends.iter().copied());
    out.write_record(header.map(inert)).map_err(Refusal::internal)?;
    for student in students {
        let mut record = vec![sparing_joiners(&student.name, inert), inert(&student.number)];
        record.extend(marks(rows.get(&student.id).copied(), problems.len(), is_icpc));
        out.write_record(record).map_err(Refusal::internal)?;
    }
    let name = format!("{}.csv", chosen.as_deref().unwrap_or("gradebook"));
    Ok(Reply::download(
        "text/csv; charset=utf-8",
        &name,
        out.into_inner().map_err(Refusal::internal)?,
    ))
}

/// A problem that is broken or gone keeps its column, or totals would drop without a word.
fn practice_problems(visit: &Visit) -> Result<Vec<String>, Refusal> {
    let present = visit.problems().map(|offered| offered.problem.info.id.clone());
    let absent =
        visit.app.store.problems()?.into_iter().filter(|id| visit.shelf.find(id).is_none());
    Ok(present.chain(absent).collect())
}

fn marks(row: Option<&Row>, problems: usize, is_icpc: bool) -> Vec<String> {
    let worth = |cell: &Cell| match is_icpc {
        true => f64::from(cell.solved_minute.is_some()),
        false => cell.score.unwrap_or(0.0),
    };
    let known = |cell: &Cell| (cell.pending == 0).then(|| worth(cell));
    let mut numbers: Vec<_> =
        row.map_or(vec![Some(0.0); problems], |row| row.cells.iter().map(known).collect());
    let total: Option<f64> = numbers.iter().copied().sum();
    numbers.push(total);
    if is_icpc {
        numbers.push(total.map(|_| row.map_or(0.0, |row| row.penalty_minutes as f64)));
    }
    let note = match (row, total) {
        (None, _) => "nothing submitted",
        (_, None) => "incomplete: a submission is waiting or has a judge error",
        _ => "",
    };
    // Adding zero turns the negative zero of an empty sum into a plain one.
    let shown =
        numbers.into_iter().map(|number| number.map(|n| show_score(n + 0.0)).unwrap_or_default());
    shown.chain([note.to_owned()]).collect()
}
