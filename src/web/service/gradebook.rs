//! Writes the gradebook as CSV, with a row for each student, for all practice or for one contest.
//!
//! If a waiting submission or a judge error could still raise a score, that score is left empty and
//! so is its total. An incomplete figure therefore cannot pass for a grade.

use std::collections::{BTreeSet, HashMap};
use std::io;

use super::duplicates::possible_duplicates;
use super::scores::{outdated_results, ranked_students, standings};
use super::standings::Standing;
use super::{Contest, Scoreboard, ServiceResult, Viewer};
use crate::report::csv::{escape_formula, writer};
use crate::text::natural_cmp;
use crate::units::show_score;
use crate::web::joiners::escape_except_joiners;

pub fn gradebook_csv(viewer: &Viewer, contest: Option<&Contest>) -> ServiceResult<Vec<u8>> {
    let problems = match contest {
        Some(contest) => &contest.problems,
        None => &practice_problems(viewer)?,
    };
    let scoreboard =
        contest.map_or_else(|| Scoreboard::for_practice(problems), Scoreboard::for_contest);
    let is_icpc = scoreboard.is_icpc();
    let students = ranked_students(&viewer.service)?;
    let standings = standings(viewer, scoreboard, &students)?;
    let standings: HashMap<_, _> =
        standings.iter().map(|standing| (standing.account, standing)).collect();

    let mut header = vec!["student", "id"];
    header.extend(problems.iter().map(String::as_str));
    header.push("total");
    if is_icpc {
        header.push("penalty");
    }
    header.push("note");
    let mut csv = writer();
    csv.write_record(header.into_iter().map(escape_formula)).map_err(io::Error::from)?;

    let mut students: Vec<_> = students.values().collect();
    students.sort_by(|a, b| natural_cmp(&a.name, &b.name));
    let duplicates = possible_duplicates(students.iter().copied());
    let outdated = outdated_problems(viewer, problems)?;
    for student in students {
        let mut record = vec![
            escape_except_joiners(&student.name, escape_formula),
            escape_formula(&student.number),
        ];
        let standing = standings.get(&student.id).copied();
        let (numbers, note) = grade_fields(standing, problems.len(), is_icpc);
        record.extend(numbers);

        let mut notes = Vec::from_iter(note.map(str::to_owned));
        if let Some(ids) = outdated.get(&student.id) {
            let ids = Vec::from_iter(ids.iter().copied()).join(", ");
            notes.push(format!("outdated: judged before a change to {ids}"));
        }
        notes
            .extend(duplicates.get(&student.id).map(|other| format!("may also be {}", other.name)));
        record.push(escape_except_joiners(&notes.join("; "), escape_formula));
        csv.write_record(record).map_err(io::Error::from)?;
    }
    Ok(csv.into_inner().map_err(io::Error::other)?)
}

/// Returns, by account, those of these problems on which it has an outdated result.
fn outdated_problems<'a>(
    viewer: &'a Viewer,
    ids: &[String],
) -> ServiceResult<HashMap<i64, BTreeSet<&'a str>>> {
    let mut by_account = HashMap::<_, BTreeSet<_>>::new();
    for (problem, authors) in outdated_results(viewer)? {
        if ids.contains(&problem.info.id) {
            for author in authors {
                by_account.entry(author).or_default().insert(problem.info.id.as_str());
            }
        }
    }
    Ok(by_account)
}

/// A problem that is broken or gone keeps its column, or the totals would drop without a warning.
fn practice_problems(viewer: &Viewer) -> ServiceResult<Vec<String>> {
    let mut ids = viewer.scored_problem_ids()?;
    let submitted_to = viewer.service.store.problems_with_submissions()?;
    ids.extend(submitted_to.into_iter().filter(|id| viewer.problem_set.find(id).is_none()));
    Ok(ids)
}

/// Returns a student's numbers from the first problem on, and a note on them. `standing` is the student's row
/// of the scoreboard, which is absent if they have submitted nothing.
fn grade_fields(
    standing: Option<&Standing>,
    problem_count: usize,
    is_icpc: bool,
) -> (Vec<String>, Option<&'static str>) {
    let mut numbers = Vec::new();
    for column in 0..problem_count {
        let cell = standing.map(|standing| standing.cells[column]).unwrap_or_default();
        let score = if is_icpc { cell.is_solved().into() } else { cell.best_score.unwrap_or(0.0) };
        numbers.push((cell.pending == 0).then_some(score));
    }
    let total: Option<f64> = numbers.iter().copied().sum();
    numbers.push(total);
    if is_icpc {
        let penalty = standing.map_or(0, |standing| standing.penalty_minutes);
        numbers.push(total.is_some().then_some(penalty as f64));
    }

    let note = match (standing, total) {
        (None, _) => Some("nothing submitted"),
        (_, None) => Some("incomplete: a submission is waiting or has a judge error"),
        _ => None,
    };
    // Adding zero turns the negative zero of an empty sum into a plain zero.
    let show = |number: Option<f64>| number.map(|n| show_score(n + 0.0)).unwrap_or_default();
    (numbers.into_iter().map(show).collect(), note)
}
