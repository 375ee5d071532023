//! Turns the hand-ins of a download into the students of a class.
//!
//! `owners` finds whose work each hand-in is, and `placement` gives it to each of those students.
//! `absence` decides whether a listed student without a hand-in really handed in nothing. Wherever one
//! of them would have to guess, it asks the teacher, and the students concerned get no total.

mod absence;
mod owner_questions;
mod owners;
mod placement;

use super::policy::Policy;
use super::review::{Fact, Review};
use super::sheets::class_list::ClassList;
use super::sheets::entries::CellState;
use crate::model::{Download, HandIn};
use crate::text::{Diagnostic, natural_cmp};

/// Leaves `download` with a hand-in for each student, and for each piece of work that is nobody's yet.
pub fn enrol(
    download: &mut Download,
    listed: &ClassList,
    review: &mut Review,
    policy: &Policy,
    warnings: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    review.check_download(download)?;
    let mut doubts = Vec::new();
    if listed.is_empty() {
        placement::place_without_sheet(download, review)?;
    } else {
        placement::remove_test_student(download, listed);
        let mut owners = owners::find(download, listed, review)?;
        doubts = owner_questions::ask(download, &mut owners, listed, warnings);
        placement::place(download, owners, listed);
    }
    download.hand_ins.sort_by(|a, b| natural_cmp(&a.student.key, &b.student.key));

    review.bind(download, listed, warnings)?;
    for hand_in in &mut download.hand_ins {
        apply_stated_lateness(hand_in, review, policy);
        hand_in.is_graded_by_hand = review.replaces_cell(hand_in, &CellState::Empty) == Some(false);
    }
    absence::check(download, listed, &doubts, review, policy, warnings);
    Ok(())
}

/// Gives the time that the teacher stated to the attempt that they chose, or else to the one that
/// counts if it is on time. Any earlier attempt was no later.
fn apply_stated_lateness(hand_in: &mut HandIn, review: &Review, policy: &Policy) {
    let stated =
        review.about(hand_in).find(|fact| matches!(fact, Fact::Late(_) | Fact::HandedIn(_)));
    let attempts = &mut hand_in.attempts;
    let Some(last) = attempts.len().checked_sub(1) else { return };
    let usual = if policy.counts_first_attempt() { 0 } else { last };
    let index = attempts.iter().position(|attempt| attempt.is_chosen).unwrap_or(usual);
    match stated {
        Some(Fact::Late(delay)) => {
            let first = if delay.is_zero() { 0 } else { index };
            for attempt in &mut attempts[first..=index] {
                attempt.stated_delay = Some(*delay);
            }
        }
        Some(Fact::HandedIn(time)) => {
            attempts[index].time = Some(*time);
            attempts[index].exact_time = None;
        }
        _ => {}
    }
}
