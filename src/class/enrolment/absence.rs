//! Decides whether a listed student without a hand-in scores 0. They do only if the download would have
//! held their work, and the gradebook has nothing else for them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::owner_questions::AbsenceDoubt;
use crate::class::policy::Policy;
use crate::class::review::{Fact, Review, answer};
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::columns::parse_number;
use crate::class::sheets::entries::{CellState, RosterEntry};
use crate::class::sheets::{quoted_list, warn_about};
use crate::model::{Download, HandIn, Question, QuestionKind};

/// A reason why a row without work here should not get 0 unasked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReasonToAsk {
    ShowsSubmission,
    LacksId,
    HasGrade,
    HasTimeLeft,
    MayBeInGroup,
    OtherSection,
    NobodyFits,
}

pub fn check(
    download: &mut Download,
    listed: &ClassList,
    doubts: &[AbsenceDoubt],
    review: &Review,
    policy: &Policy,
    warnings: &mut Vec<String>,
) {
    let with_work = download.hand_ins.iter().filter(|hand_in| !hand_in.attempts.is_empty());
    let with_work: Vec<_> = with_work.filter_map(|hand_in| hand_in.listed_at).collect();
    let sections: HashSet<_> =
        with_work.iter().flat_map(|&at| &listed.entries[at].sections).collect();
    let has_ids = listed.entries.iter().any(|entry| !entry.ids.is_empty());
    let reason_for = |hand_in: &HandIn, index: usize| {
        let entry = &listed.entries[index];
        let is_elsewhere =
            !entry.sections.is_empty() && !entry.sections.iter().any(|own| sections.contains(own));
        let reasons = [
            (ReasonToAsk::ShowsSubmission, hand_in.sheet_shows_submission),
            (ReasonToAsk::LacksId, has_ids && entry.ids.is_empty()),
            (ReasonToAsk::HasGrade, has_grade(entry)),
            (ReasonToAsk::HasTimeLeft, policy.has_time_left(&hand_in.student, entry.extension)),
            (ReasonToAsk::MayBeInGroup, listed.unclear_groups.contains(&index)),
            (ReasonToAsk::NobodyFits, with_work.is_empty()),
            (ReasonToAsk::OtherSection, is_elsewhere && entry.has_submitted.is_none()),
        ];
        reasons.into_iter().find_map(|(reason, is_there)| is_there.then_some(reason))
    };

    let mut absent = Vec::new();
    let mut by_reason: BTreeMap<ReasonToAsk, Vec<(usize, &str)>> = BTreeMap::new();
    for (position, hand_in) in download.hand_ins.iter_mut().enumerate() {
        if !hand_in.attempts.is_empty() {
            continue;
        }
        let Some(index) = hand_in.listed_at else {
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
            match reason_for(hand_in, index) {
                Some(reason) => by_reason.entry(reason).or_default().push((position, &entry.label)),
                None => absent.push(&entry.label),
            }
        }
    }

    for (reason, students) in by_reason {
        let (positions, labels): (Vec<_>, Vec<_>) = students.into_iter().unzip();
        let question = Arc::new(reason.question(&labels));
        for position in positions {
            let hand_in = &mut download.hand_ins[position];
            if reason == ReasonToAsk::ShowsSubmission {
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

impl ReasonToAsk {
    fn question(self, labels: &[&str]) -> Question {
        let cause = match self {
            Self::ShowsSubmission => {
                "The course system shows that they submitted, so download again."
            }
            Self::LacksId => "Their rows have no id, and so may be no students'.",
            Self::HasGrade => "The gradebook already has a grade for them.",
            Self::HasTimeLeft => "Their deadline, with any extension, may not have passed.",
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
