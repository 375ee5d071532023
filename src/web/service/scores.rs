//! Fills a scoreboard from the database, with the viewer's own submissions or with all students'.
//!
//! Nothing that a student gets from here depends on the verdict or the score of somebody else's
//! submission during a contest's *freeze*, which is the time in which the scoreboard shows students
//! no new results.

use std::collections::HashMap;

use super::standings::Standing;
use super::store::ScoreEntry;
use super::{
    Account, Filter, Role, ScoreCell, Scoreboard, ServedProblem, Service, ServiceResult, Viewer,
};

/// The accounts that are ranked, by their ids.
pub type Students = HashMap<i64, Account>;

/// Returns the students, or the one user of a server without accounts.
pub fn ranked_students(service: &Service) -> ServiceResult<Students> {
    let role = if service.has_accounts() { Role::Student } else { Role::Local };
    let students = service.store.accounts()?.into_iter().filter(|account| account.role == role);
    Ok(students.map(|account| (account.id, account)).collect())
}

/// Ranks `students`. Unless the viewer is staff, frozen submissions count as pending.
pub fn standings(
    viewer: &Viewer,
    mut scoreboard: Scoreboard,
    students: &Students,
) -> ServiceResult<Vec<Standing>> {
    // The freezes of all contests apply. Two contests may share a problem, and then the standings
    // of one must not undo the freeze of the other.
    let freezing_contests = if viewer.is_staff() { &[] } else { viewer.contests() };
    let is_frozen = |entry: &ScoreEntry| {
        freezing_contests.iter().any(|contest| {
            contest.frozen_since(viewer.now).is_some_and(|since| entry.submitted_at >= since)
                && contest.has_problem(entry.problem)
        })
    };

    viewer.service.store.for_each_entry(Filter::default(), |mut entry| {
        if is_frozen(&entry) {
            entry.verdict = None;
        }
        if students.contains_key(&entry.account) {
            scoreboard.add(entry);
        }
    })?;
    for problem in &viewer.problem_set.problems {
        scoreboard.clear_pending_after_full_score(&problem.info.id, problem.spec.max_score());
    }
    Ok(scoreboard.into_standings())
}

/// Returns the viewer's own cell for each of the scoreboard's problems. No freeze applies to these.
pub fn own_cells(viewer: &Viewer, mut scoreboard: Scoreboard) -> ServiceResult<Vec<ScoreCell>> {
    let account = viewer.account()?.id;
    let own = Filter { account: Some(account), ..Filter::default() };
    viewer.service.store.for_each_entry(own, |entry| scoreboard.add(entry))?;
    Ok(scoreboard.cells_of(account).to_vec())
}

/// Returns the viewer's own cell for each problem that may have one, by the problem's id.
pub fn own_practice_cells(viewer: &Viewer) -> ServiceResult<HashMap<String, ScoreCell>> {
    let ids = viewer.scored_problem_ids()?;
    let cells = own_cells(viewer, Scoreboard::for_practice(&ids))?;
    Ok(ids.into_iter().zip(cells).collect())
}

/// Returns each problem that has results from before a change to its spec, with the account of each.
pub fn outdated_results(viewer: &Viewer) -> ServiceResult<Vec<(&ServedProblem, Vec<i64>)>> {
    let Service { store, library, .. } = &*viewer.service;
    let mut outdated = Vec::new();
    for id in store.problems_with_submissions()? {
        if let Ok(problem) = viewer.problem(&id)
            && let Some(digests) = library.spec_digests(problem)
        {
            let authors =
                store.authors_of_outdated(&id, digests.current, digests.of_first_release)?;
            if !authors.is_empty() {
                outdated.push((&**problem, authors));
            }
        }
    }
    Ok(outdated)
}
