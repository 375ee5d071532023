//! Applies an assignment's rules to one student: which attempts may count, and what total the
//! judged work earns.
//!
//! The weighted scores are summed, the late penalty takes its share of that sum, and the teacher's
//! adjustments are added last.

use jiff::Timestamp;

use super::lateness::Lateness;
use super::settings::Policy;
use crate::class::sheets::refers_to;
use crate::config::AttemptRule;
use crate::model::{
    Attempt, CountedAttempt, Download, Extension, FileUse, GradedStudent, GroupWork, HandIn,
    Penalty, Student, TotalChange, TotalChangeKind, Work,
};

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
            AttemptRule::First => eligible.first(),
            AttemptRule::Last => eligible.last(),
            AttemptRule::LastOnTime => {
                let on_time = eligible.iter().rfind(|&&index| lateness(index) == Lateness::OnTime);
                on_time.or(eligible.first())
            }
        };
        Vec::from_iter(chosen.copied())
    }

    pub fn lateness(&self, hand_in: &HandIn, attempt: usize) -> Lateness {
        self.late_rules.lateness(&hand_in.student, &hand_in.attempts[attempt])
    }

    pub fn counts_first_attempt(&self) -> bool {
        self.attempt_rule == AttemptRule::First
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
        let subtotal = self.subtotal(&work);

        let mut changes = Vec::new();
        if let Some(earned) = subtotal
            && let Some(index) = counted
            && let Some(Penalty { percent, reason }) =
                self.late_penalty(student, &hand_in.attempts[index])
        {
            // A full penalty is not computed, since rounding could leave a trace of the points.
            let lost = if percent < 100.0 { earned * percent / 100.0 } else { earned };
            if lost > 0.0 {
                changes.push(TotalChange { kind: TotalChangeKind::Late, points: -lost, reason });
            }
        }
        for adjustment in &self.adjustments {
            if refers_to(adjustment.student.get_ref(), student) {
                changes.push(TotalChange {
                    kind: TotalChangeKind::Adjustment,
                    points: *adjustment.points.get_ref(),
                    reason: adjustment.reason.get_ref().clone(),
                });
            }
        }

        let net_change: f64 = changes.iter().map(|change| change.points).sum();
        // No penalty changes a zero.
        let is_penalty_unknown = subtotal != Some(0.0)
            && counted.is_some_and(|index| self.lateness(hand_in, index).is_unknown());
        let group = hand_in.group.as_ref().zip(hand_in.download_keys.first());
        let mut graded = GradedStudent {
            student: student.clone(),
            group: group
                .map(|(group, key)| GroupWork { name: group.name.clone(), key: key.clone() }),
            attempt: counted.and_then(|index| describe_attempt(hand_in, index)),
            work,
            files: files_of_all_attempts(hand_in, counted),
            feedback_name: hand_in.feedback_name.clone(),
            subtotal,
            changes,
            // Adding zero turns a negative zero into a plain one.
            total: subtotal.map(|earned| (earned + net_change).max(0.0) + 0.0),
            no_total: None,
        };
        if let Some(reason) = hand_in.no_total {
            graded.withhold_total(reason);
        } else if is_penalty_unknown {
            // The subtotal stays, since it does not depend on lateness.
            graded.total = None;
            graded.no_total = Some("the teacher has yet to say how late the work was");
        }
        graded
    }

    /// Returns the weighted sum of the scores, or `None` if any score is unknown.
    fn subtotal(&self, work: &[Work]) -> Option<f64> {
        if self.has_broken_problem {
            return None;
        }
        let points = self.problems.iter().map(|problem| {
            let work = work.iter().find(|work| work.row.problem == problem.id)?;
            work.row.points(problem.weight)
        });
        points.sum()
    }

    fn late_penalty(&self, student: &Student, attempt: &Attempt) -> Option<Penalty> {
        self.late_rules.penalty(self.late_rules.lateness(student, attempt))
    }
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
    // The attempts that the teacher has joined have their files listed with the chosen one.
    let chosen = hand_in.attempts.iter().find(|attempt| attempt.is_chosen);
    let chosen_files = chosen.map_or(&[][..], |attempt| &attempt.files);
    let mut files = Vec::new();
    for (index, attempt) in hand_in.attempts.iter().enumerate() {
        for mut file in attempt.files.iter().filter(|file| file.is_handed_in()).cloned() {
            if counted != Some(index) {
                if chosen_files.iter().any(|other| other.path == file.path) {
                    continue;
                }
                file.mark_ignored(&format!("part of attempt {}, which does not count", index + 1));
            }
            files.push(file);
        }
    }
    files
}
