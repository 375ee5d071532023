//! The view of `grade --dry-run`, which shows the student and the problem that each file belongs to.
//! A download is all that a class handed in, as a course system exports it.
//!
//! Unlike the view of `grade`, it leaves out no file.

use super::class_notes::questions;
use super::layout::{BOLD, DIM, UNSURE, indent, page, paint, section};
use crate::model::{
    Attempt, CourseSystem, Download, FileUse, HandIn, MatchedWork, OpenQuestion, Problem,
};
use crate::report::wording::{counted, escape_line, join_nonempty};

/// Shows a download that was matched to `problems`.
pub fn download(download: &Download, problems: &[Problem], open: &[OpenQuestion]) -> String {
    let students = download.hand_ins.iter().map(|hand_in| student(hand_in, problems));
    let unowned_files: Vec<_> = download.unowned_files.iter().map(file_line).collect();
    page(students.chain([
        section("files of no student", &unowned_files),
        questions(open),
        last_line(download),
    ]))
}

fn student(
    HandIn { student, attempts, group, no_total, .. }: &HandIn,
    problems: &[Problem],
) -> String {
    let mut text = paint(BOLD, escape_line(&student.key));
    for name in [&student.name].into_iter().chain(&student.ids) {
        if !name.is_empty() && *name != student.key {
            text += &format!(" · {}", escape_line(name));
        }
    }
    if let Some(group) = group {
        text += &format!(" · in {}", escape_line(&group.name));
    }
    if student.is_unlisted() {
        text += &format!(" · {}", paint(UNSURE, "not on the roster"));
    }
    if attempts.is_empty() {
        text += &format!("\n  {}", paint(UNSURE, no_total.unwrap_or("handed in nothing")));
    }

    for (number, attempt) in (1..).zip(attempts) {
        let has_heading = attempts.len() > 1 || attempt.time.is_some() || attempt.marked_late;
        if has_heading {
            text += &format!("\n  attempt {number} of {}{}", attempts.len(), timing(attempt));
        }
        text += "\n";
        text += &indent(&contents(attempt, problems), if has_heading { 4 } else { 2 });
    }
    text
}

/// Returns the rest of an attempt's heading: its time, its lateness and whether it counts.
fn timing(attempt: &Attempt) -> String {
    let mut text = String::new();
    if let Some(time) = attempt.time {
        text += &format!(" · {} {}", time.date(), time.time());
    }
    if let Some(penalty) = &attempt.penalty {
        text += &format!(" · {}", paint(UNSURE, &penalty.reason));
    } else if attempt.marked_late {
        text += " · marked late";
    }
    if attempt.is_set_aside {
        text += " · does not count";
    }
    text
}

/// Lists an attempt's files, and then the problems that have no submission to judge.
fn contents(attempt: &Attempt, problems: &[Problem]) -> String {
    let mut lines: Vec<_> = attempt.files.iter().map(file_line).collect();
    for (problem, matched) in problems.iter().zip(&attempt.work) {
        let (status, reason) = match matched {
            MatchedWork::Found { .. } => continue,
            MatchedWork::Missing(reason) => ("missing", reason),
            MatchedWork::Ambiguous(reason) => ("ambiguous", reason),
            MatchedWork::Unreadable(reason) => ("unreadable", reason),
        };
        let status = format!("{} is {}", escape_line(&problem.info.id), paint(UNSURE, status));
        lines.push(join_nonempty(": ", [status, escape_line(reason)]));
    }
    lines.join("\n")
}

fn file_line(file: &FileUse) -> String {
    let path = escape_line(&file.path.to_string_lossy());
    match &file.ignored {
        Some(reason) => {
            format!("{path} {}", paint(DIM, format!("ignored: {}", escape_line(reason))))
        }
        None => format!("{path} → {}", escape_line(&file.used_for.join(", "))),
    }
}

fn last_line(download: &Download) -> String {
    let system = match download.system {
        _ if download.is_from_server => "the server's data",
        CourseSystem::Canvas => "Canvas download",
        CourseSystem::Moodle => "Moodle download",
        CourseSystem::Blackboard => "Blackboard download",
        CourseSystem::Brightspace => "Brightspace download",
        CourseSystem::Plain => "plain layout",
    };
    let attempts = download.hand_ins.iter().flat_map(|hand_in| &hand_in.attempts);
    let files = attempts.flat_map(|attempt| &attempt.files).chain(&download.unowned_files);
    let (used, ignored): (Vec<_>, Vec<_>) = files.partition(|file| file.ignored.is_none());
    let text = format!(
        "{system} · {} · {} used, {} ignored · nothing judged",
        counted(download.hand_ins.len(), "student"),
        counted(used.len(), "file"),
        ignored.len()
    );
    paint(BOLD, text)
}
