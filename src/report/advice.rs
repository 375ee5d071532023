//! The sentences about advice that several formats share. Users' text in them is escaped as in
//! `wording`.

use super::wording::{counted, escape_line};
use crate::model::{AdviceGroup, AdviceKind, Class, JobResult, ScoreMove};
use crate::units::show_score;

/// Returns the text of each piece of a result's advice.
pub fn advice_lines(result: &JobResult) -> Vec<String> {
    result.advice().map(|advice| escape_line(&advice.text())).collect()
}

/// Yields the groups that are worth a teacher's time: those of several students, and those for which
/// a setting would move a score.
pub fn notable_groups(class: &Class) -> impl Iterator<Item = &AdviceGroup> {
    class.advice_groups.iter().filter(|group| group.students.len() > 1 || !group.moves.is_empty())
}

/// Says how many students fail for the group's reason, and what the setting would do.
pub fn group_summary(group: &AdviceGroup) -> String {
    let count = group.students.len();
    let fail = if count == 1 { "fails" } else { "fail" };
    let is_member = |moved: &&ScoreMove| group.students.contains(&moved.student);
    let accepted = group.moves.iter().filter(is_member).filter(|moved| moved.is_full).count();
    let only = if accepted == count { " only" } else { "" };
    let cause = group.advice.kind.cause();
    let mut text = format!("{} {fail}{only} because of {cause}", counted(count, "student"));

    if group.advice.kind == AdviceKind::Hint {
        text += &format!(": {}", escape_line(group.advice.detail.trim_end_matches('.')));
    }
    let Some(setting) = group.setting else { return text };
    let moved = if group.moves.len() == 1 { "this score" } else { "these scores" };
    text + &match accepted {
        _ if group.moves.is_empty() => format!("; the setting for that is {setting}"),
        0 => format!("; {setting} would move {moved}"),
        _ if accepted == count => format!("; {setting} would accept them, and move {moved}"),
        _ => format!("; {setting} would accept {accepted} of them, and move {moved}"),
    }
}

/// Returns a move's two scores, and says so if the student is not in the group.
pub fn move_text(group: &AdviceGroup, moved: &ScoreMove) -> String {
    let remark = if group.students.contains(&moved.student) { "" } else { " (not one of them)" };
    format!("{} → {}{remark}", show_score(moved.before), show_score(moved.after))
}

/// Tells the teacher that the students of this problem are shown no case.
pub fn needs_sample(problem: &str) -> String {
    format!(
        "{} needs a sample: all its cases are hidden, so students cannot see why they fail; put one in cases/sample/",
        escape_line(problem)
    )
}
