//! Applies an assignment's rules to one student: which attempts may count, and what total the
//! judged work earns.
//!
//! The weighted scores and the rubric's points are summed, the late penalty takes its share of that sum, and the teacher's
//! adjustments are added last.

use std::collections::HashSet;

use jiff::Timestamp;

use super::lateness::Lateness;
use super::settings::Policy;
use crate::class::sheets::refers_to;
use crate::config::AttemptRule;
use crate::model::{
    AssignedProblem, Attempt, CountedAttempt, Download, Extension, FileUse, GradedStudent,
    GroupWork, HandIn, Penalty, Student, Timing, TotalChange, TotalChangeKind, Work,
};

const UNKNOWN_LATENESS: &str = "the teacher has yet to say how late the work was";

impl Policy {
    /// Returns the indices of the attempts to judge, oldest first. There are several only under the
    /// rule that the best attempt counts.
    pub fn attempts_to_judge(&self, hand_in: &HandIn) -> Vec<usize> {
        if let Some(chosen) = hand_in.attempts.iter().position(|attempt| attempt.is_chosen) {
            return vec![chosen];
        }
        let lateness = |index| self.lateness(hand_in, index);

        // An attempt after the cutoff earns nothing, so it does not displace an earlier one.
        let mut eligible: Vec<_> = (0..hand_in.attempts.len()).collect();
        if eligible.iter().any(|&index| lateness(index) != Lateness::PastCutoff) {
            eligible.retain(|&index| lateness(index) != Lateness::PastCutoff);
        }

        let chosen = match self.attempt_rule {
            AttemptRule::Best => return eligible,
            // Each attempt has only first submissions, and a late one must not cost earlier points.
            AttemptRule::First if self.is_for_server => return eligible,
            AttemptRule::First => eligible.first(),
            AttemptRule::Last => eligible.last(),
            AttemptRule::LastOnTime => {
                let on_time = eligible.iter().rfind(|&&index| lateness(index) == Lateness::OnTime);
                on_time.or(if self.is_for_server { eligible.last() } else { eligible.first() })
            }
        };
        Vec::from_iter(chosen.copied())
    }

    pub fn lateness(&self, hand_in: &HandIn, attempt: usize) -> Lateness {
        self.late_rules.lateness(&hand_in.student, &hand_in.attempts[attempt])
    }

    pub fn counts_first_attempt(&self) -> bool {
        self.attempt_rule == AttemptRule::First && !self.is_for_server
    }

    /// Returns whether a student may still hand in on time.
    pub fn has_time_left(&self, student: &Student, extension: Option<Extension>) -> bool {
        self.late_rules.has_time_left(student, extension, Timestamp::now())
    }

    /// Prepares a download for a dry run: records each attempt's late penalty, and sets aside the
    /// attempts that would not be judged.
    pub fn preview(&self, download: &mut Download) {
        for hand_in in &mut download.hand_ins {
            let candidates = self.attempts_to_judge(hand_in);
            for (index, attempt) in hand_in.attempts.iter_mut().enumerate() {
                attempt.penalty = self.late_penalty(&hand_in.student, attempt);
                if !candidates.contains(&index) {
                    attempt.is_set_aside = true;
                    attempt.work.clear();
                    for file in &mut attempt.files {
                        file.mark_ignored("another attempt counts");
                    }
                }
            }
        }
    }

    /// Returns the student's result if the attempt at index `counted` is the one that counts.
    /// `counted` is `None` if nothing was handed in. `work` holds that attempt's judged work for
    /// each problem.
    pub fn grade(
        &self,
        hand_in: &HandIn,
        counted: Option<usize>,
        work: Vec<Work>,
    ) -> GradedStudent {
        let student = &hand_in.student;
        let mut changes = Vec::new();
        for adjustment in &self.adjustments {
            if refers_to(adjustment.student.get_ref(), student) {
                changes.push(TotalChange {
                    kind: TotalChangeKind::Adjustment,
                    points: *adjustment.points.get_ref(),
                    reason: adjustment.reason.get_ref().clone(),
                });
            }
        }

        let group = hand_in.group.as_ref().zip(hand_in.download_keys.first());
        let mut graded = GradedStudent {
            student: student.clone(),
            group: group
                .map(|(group, key)| GroupWork { name: group.name.clone(), key: key.clone() }),
            attempt: counted.and_then(|index| describe_attempt(hand_in, index)),
            work,
            files: files_of_all_attempts(hand_in, counted),
            feedback_name: hand_in.feedback_name.clone(),
            timing: counted.map(|index| self.timing(hand_in, index)).unwrap_or_default(),
            changes,
            no_total: hand_in.no_total,
            ..GradedStudent::default()
        };
        count_total(&mut graded, &self.problems, self.has_broken_problem);
        graded
    }

    fn timing(&self, hand_in: &HandIn, counted: usize) -> Timing {
        let attempt = &hand_in.attempts[counted];
        Timing {
            penalty: self.late_penalty(&hand_in.student, attempt),
            is_unknown: self.lateness(hand_in, counted).is_unknown(),
            extension: self.late_rules.extension_text(&hand_in.student, attempt.extension),
        }
    }

    fn late_penalty(&self, student: &Student, attempt: &Attempt) -> Option<Penalty> {
        self.late_rules.penalty(self.late_rules.lateness(student, attempt))
    }
}

/// Computes a student's subtotal, late penalty and total from their scores and marks. It may be called
/// again whenever the marks have changed.
pub fn count_total(
    graded: &mut GradedStudent,
    problems: &[AssignedProblem],
    has_broken_problem: bool,
) {
    graded.no_total.take_if(|reason| *reason == UNKNOWN_LATENESS);
    graded.changes.retain(|change| change.kind != TotalChangeKind::Late);
    graded.total = None;
    let is_in_doubt =
        has_broken_problem || graded.no_total.is_some() || !graded.marking.doubts.is_empty();
    graded.subtotal = if is_in_doubt { None } else { subtotal(graded, problems) };

    // No penalty changes a zero. The subtotal stays, since it does not depend on lateness.
    if graded.timing.is_unknown && graded.subtotal != Some(0.0) {
        graded.no_total.get_or_insert(UNKNOWN_LATENESS);
        return;
    }
    let Some(earned) = graded.subtotal else { return };
    if let Some(Penalty { percent, reason }) = graded.timing.penalty.clone() {
        // A full penalty is not computed, since rounding could leave a trace of the points.
        let lost = if percent < 100.0 { earned * percent / 100.0 } else { earned };
        if lost > 0.0 {
            graded
                .changes
                .insert(0, TotalChange { kind: TotalChangeKind::Late, points: -lost, reason });
        }
    }
    let net_change: f64 = graded.changes.iter().map(|change| change.points).sum();
    // Adding zero turns a negative zero into a plain one.
    graded.total = Some((earned + net_change).max(0.0) + 0.0);
}

/// Returns the weighted sum of the scores plus the rubric's points, or `None` if any is unknown.
fn subtotal(graded: &GradedStudent, problems: &[AssignedProblem]) -> Option<f64> {
    let judged = problems.iter().map(|problem| {
        let work = graded.work.iter().find(|work| work.row.problem == problem.id)?;
        work.points(problem.weight)
    });
    judged.chain(graded.marking.criteria.iter().map(|result| result.points)).sum()
}

/// Describes the attempt that counts. Returns `None` for a lone attempt without a time, since a
/// report then has nothing to show.
fn describe_attempt(hand_in: &HandIn, index: usize) -> Option<CountedAttempt> {
    let count = hand_in.attempts.len();
    let time = hand_in.attempts[index].time;
    (count > 1 || time.is_some()).then_some(CountedAttempt { number: index + 1, of: count, time })
}

/// Returns every file that the student handed in. Those outside the counted attempt are unused.
fn files_of_all_attempts(hand_in: &HandIn, counted: Option<usize>) -> Vec<FileUse> {
    // Attempts may share files, each of which is listed once, with the attempt that counts if it has it.
    let counted_files = counted.map_or(&[][..], |index| &hand_in.attempts[index].files);
    let mut listed: HashSet<_> = counted_files.iter().map(|file| &file.path).collect();
    let mut files = Vec::new();
    for (index, attempt) in hand_in.attempts.iter().enumerate() {
        for file in attempt.files.iter().filter(|file| file.is_handed_in()) {
            if counted == Some(index) {
                files.push(file.clone());
            } else if listed.insert(&file.path) {
                let mut file = file.clone();
                file.mark_ignored(&format!("part of attempt {}, which does not count", index + 1));
                files.push(file);
            }
        }
    }
    files
}
