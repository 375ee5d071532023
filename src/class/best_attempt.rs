//! Chooses between two graded attempts of one student, where the best counts.

use crate::model::{GradedStudent, Row};

/// Returns the attempt with the higher total. Of equals it returns the one with the smaller penalty, which
/// would take from a rubric's points too, or else the later.
///
/// An attempt whose total is unknown may be the best. So it is returned, unless the other is at least as
/// good whatever the missing scores are.
pub fn better_attempt(earlier: GradedStudent, later: GradedStudent) -> GradedStudent {
    let has_smaller_penalty = penalty(&earlier) < penalty(&later);
    let keeps_earlier = match (earlier.total, later.total) {
        (Some(first), Some(second)) => first > second || (first == second && has_smaller_penalty),
        (Some(_), None) => is_no_worse(&earlier, &later),
        (None, Some(_)) => !is_no_worse(&later, &earlier),
        (None, None) => has_smaller_penalty && is_no_worse(&earlier, &later),
    };
    if keeps_earlier { earlier } else { later }
}

/// Returns the late penalty in percent.
fn penalty(attempt: &GradedStudent) -> f64 {
    attempt.timing.penalty.as_ref().map_or(0.0, |penalty| penalty.percent)
}

fn is_no_worse(attempt: &GradedStudent, other: &GradedStudent) -> bool {
    let scores_no_less = |(own, other): (&Row, &Row)| match own.score() {
        Some(score) => score >= other.score().unwrap_or(other.max_score),
        // Two attempts may share a submission, which will then get the same score in both.
        None => !own.submission.is_empty() && own.submission == other.submission,
    };
    penalty(attempt) <= penalty(other) && attempt.rows().zip(other.rows()).all(scores_no_less)
}
