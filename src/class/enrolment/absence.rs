//! Decides whether a listed student without a hand-in scores 0. They do only if the download would have
//! held their work, and the gradebook has nothing else for them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::owner_questions::AbsenceDoubt;
use crate::class::policy::Policy;
use crate::class::review::{Fact, Review, answer};
use crate::class::sheets::columns::parse_number;
use crate::class::sheets::entries::{CellState, RosterEntry};
use crate::class::sheets::listed::Listed;
use crate::class::sheets::{quoted_list, warn_about};
use crate::model::{Download, HandIn, Question, QuestionKind};

/// A reason why a student may have done work that is not here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    ShowsSubmission,
    HasGrade,
    HasTimeLeft,
    MayBeInGroup,
    OtherSection,
    NobodyFits,
}

pub fn check(
    download: &mut Download,
    listed: &Listed,
    doubts: &[AbsenceDoubt],
    review: &Review,
    policy: &Policy,
    warnings: &mut Vec<String>,
) {
    let with_work = download.hand_ins.iter().filter(|hand_in| !hand_in.attempts.is_empty());
    let with_work: Vec<_> = with_work.filter_map(|hand_in| hand_in.listed_at).collect();
    let sections: HashSet<_> =
        with_work.iter().flat_map(|&at| &listed.entries[at].sections).collect();
    let sign_for = |hand_in: &HandIn, index: usize| {
        let entry = &listed.entries[index];
        let is_elsewhere =
            !entry.sections.is_empty() && !entry.sections.iter().any(|own| sections.contains(own));
        let signs = [
            (Sign::ShowsSubmission, entry.has_submitted == Some(true)),
            (Sign::HasGrade, has_grade(entry)),
            (Sign::HasTimeLeft, policy.has_time_left(&hand_in.student, entry.extension)),
            (Sign::MayBeInGroup, listed.unclear_groups.contains(&index)),
            (Sign::NobodyFits, with_work.is_empty()),
            (Sign::OtherSection, is_elsewhere && entry.has_submitted.is_none()),
        ];
        signs.into_iter().find_map(|(sign, is_there)| is_there.then_some(sign))
    };

    let mut absent = Vec::new();
    let mut by_sign: BTreeMap<Sign, Vec<(usize, &str)>> = BTreeMap::new();
    for (position, hand_in) in download.hand_ins.iter_mut().enumerate() {
        let Some(index) = hand_in.listed_at.filter(|_| hand_in.attempts.is_empty()) else {
            continue;
        };
        let entry = &listed.entries[index];
        let is_kept = |cell: &CellState| {
            *cell == CellState::Closed || review.replaces_cell(hand_in, cell) == Some(false)
        };
        if is_kept(entry.cell.as_ref().unwrap_or(&CellState::Empty)) {
            hand_in.no_total = Some("nothing is here to judge, and the gradebook stays as it is");
            continue;
        }
        if review.about(hand_in).any(|fact| *fact == Fact::Absent) {
            continue;
        }
        for doubt in doubts {
            if doubt.students.as_ref().is_none_or(|students| students.contains(&index)) {
                hand_in.hold_for(doubt.question.clone());
            }
        }
        if hand_in.no_total.is_none() {
            match sign_for(hand_in, index) {
                Some(sign) => by_sign.entry(sign).or_default().push((position, &entry.label)),
                None => absent.push(&entry.label),
            }
        }
    }

    for (sign, students) in by_sign {
        let (positions, labels): (Vec<_>, Vec<_>) = students.into_iter().unzip();
        let question = Arc::new(sign.question(&labels));
        for position in positions {
            let hand_in = &mut download.hand_ins[position];
            if sign == Sign::ShowsSubmission {
                hand_in.no_total =
                    Some("the course system shows a submission, but the download lacks it");
            }
            hand_in.hold_for(question.clone());
        }
    }
    warn_about(warnings, "these handed in nothing:", &absent);
}

/// Returns whether a student's cell holds anything but 0.
fn has_grade(entry: &RosterEntry) -> bool {
    matches!(&entry.cell, Some(CellState::Own(text) | CellState::Foreign(text)) if parse_number(text) != Some(0.0))
}

impl Sign {
    fn question(self, labels: &[&str]) -> Question {
        let cause = match self {
            Self::ShowsSubmission => {
                "The course system shows that they submitted, so download again."
            }
            Self::HasGrade => "The gradebook already has a grade for them.",
            Self::HasTimeLeft => "They have an extension that may not have ended.",
            Self::MayBeInGroup => {
                "They may be in a group, but the roster does not match the gradebook for certain."
            }
            Self::OtherSection => "It has nothing of their section at all.",
            Self::NobodyFits => {
                "It has nothing of anybody else in the sheet, which may be another class's."
            }
        };
        let keep = Fact::Cell { replaces: false, holds: None };
        Question {
            kind: QuestionKind::Absence,
            text: format!("The download has no work of {}. {cause}", quoted_list(labels)),
            answers: vec![
                answer("Leave their cells as they are", labels, None, &keep),
                answer("They handed in nothing", labels, None, &Fact::Absent),
            ],
        }
    }
}
