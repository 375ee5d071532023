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
use super::sheets::listed::Listed;
use crate::model::{Download, HandIn};
use crate::text::{Diagnostic, natural_cmp};

/// Leaves `download` with a hand-in for each student, and for each piece of work that is nobody's yet.
pub fn enrol(
    download: &mut Download,
    listed: &Listed,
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
        apply_stated_lateness(hand_in, review);
    }
    absence::check(download, listed, &doubts, review, policy, warnings);
    Ok(())
}

/// Gives the attempt that the teacher chose, or else the last, the time that the teacher stated.
fn apply_stated_lateness(hand_in: &mut HandIn, review: &Review) {
    let stated =
        review.about(hand_in).find(|fact| matches!(fact, Fact::Late(_) | Fact::HandedIn(_)));
    let Some(attempt) = hand_in.attempts.iter_mut().max_by_key(|attempt| attempt.is_chosen) else {
        return;
    };
    match stated {
        Some(Fact::Late(delay)) => attempt.stated_delay = Some(*delay),
        Some(Fact::HandedIn(time)) => attempt.time = Some(*time),
        _ => {}
    }
}
