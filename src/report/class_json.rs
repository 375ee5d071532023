//! Writes what a class adds to the JSON report, and the document of `grade --dry-run`.
//!
//! These shapes are a contract with users' scripts. So every key and every word is spelt out here,
//! and none is derived from the model, which stays free to change. Keys are written in alphabetical
//! order, whatever their order below.

use serde_json::{Value, json};

use super::advice::group_summary;
use super::json_text::{SCHEMA, json_document, json_errors, json_number, json_warnings};
use super::similarity::{groups_json, pairs_json};
use super::wording::{escape_block, escape_line};
use crate::model::{
    AdviceGroup, Attempt, Class, CourseSystem, Download, FileUse, GradeChange, GradedStudent,
    HandIn, LineComment, MatchedWork, OpenQuestion, Override, Problem, Report, ScoreMove, Student,
    TotalChange, TotalChangeKind, Work,
};

/// Returns the top-level fields that a report has only if it has a class.
pub fn class_fields(class: &Class) -> Value {
    let weights = class.problems.iter().map(|problem| (&problem.id, json_number(problem.weight)));
    json!({
        "title": class.title,
        "system": system_id(class.system),
        "weights": Value::from_iter(weights),
        "students": array(&class.students, |graded| graded_student(graded, class)),
        "max_total": json_number(class.max_total),
        "questions": array(&class.questions, question),
        "similar": pairs_json(&class.similar),
        "similar_groups": groups_json(&class.similar),
        "advice": array(&class.advice_groups, advice_group),
        "needs_sample": class.needing_sample,
        "moves": array(&class.grade_changes, grade_change),
        "strays": array(&class.unowned_files, file_use),
    })
}

/// Returns the document of `grade --dry-run --format json`, ending in a line feed.
pub fn download_json(
    download: &Download,
    problems: &[Problem],
    questions: &[OpenQuestion],
    report: &Report,
) -> String {
    let hand_in = |hand_in: &HandIn| {
        let mut object = identity(&hand_in.student);
        object["attempts"] = array(&hand_in.attempts, |attempt| attempt_json(attempt, problems));
        object
    };
    json_document(&json!({
        "schema": SCHEMA,
        "errors": json_errors(&report.errors),
        "warnings": json_warnings(&report.warnings),
        "system": system_id(download.system),
        "questions": array(questions, question),
        "students": array(&download.hand_ins, hand_in),
        "strays": array(&download.unowned_files, file_use),
    }))
}

fn array<T>(items: &[T], to_json: impl Fn(&T) -> Value) -> Value {
    items.iter().map(to_json).collect()
}

fn system_id(system: CourseSystem) -> &'static str {
    match system {
        CourseSystem::Canvas => "canvas",
        CourseSystem::Moodle => "moodle",
        CourseSystem::Blackboard => "blackboard",
        CourseSystem::Brightspace => "brightspace",
        CourseSystem::Plain => "plain",
    }
}

/// Returns the fields that a student has in both documents.
fn identity(Student { key, name, ids, on_roster }: &Student) -> Value {
    json!({"student": key, "name": name, "ids": ids, "on_roster": on_roster})
}

fn graded_student(graded: &GradedStudent, class: &Class) -> Value {
    let mut object = identity(&graded.student);
    let attempt = graded
        .attempt
        .map(|attempt| json!({"number": attempt.number, "of": attempt.of, "time": attempt.time}));
    object["attempt"] = attempt.into();
    object["group"] = graded.group.as_ref().map(|group| &*group.name).into();
    object["subtotal"] = graded.subtotal.and_then(json_number).into();
    object["changes"] = array(&graded.changes, total_change);
    object["total"] = graded.total.and_then(json_number).into();
    object["files"] = array(&graded.files, file_use);
    object["marking"] = marking(graded, class);
    object
}

fn marking(graded: &GradedStudent, class: &Class) -> Value {
    let criteria = class.rubric.iter().zip(&graded.marking.criteria).map(|(criterion, result)| {
        json!({
            "criterion": criterion.id,
            "points": result.points.and_then(json_number),
            "max_points": json_number(criterion.points),
            "marks": array(&result.marks, |mark| mark.id.clone().into()),
        })
    });
    let mut overrides = Vec::new();
    let mut comments = Vec::new();
    for Work { row, overridden, comments: own, .. } in &graded.work {
        let problem = &row.problem;
        if let Some(Override { score, reason }) = overridden {
            overrides
                .push(json!({"problem": problem, "score": json_number(*score), "reason": reason}));
        }
        for LineComment { file, line, text, .. } in own {
            comments.push(json!({"problem": problem, "file": file, "line": line, "text": text}));
        }
    }
    json!({
        "rubric": Value::from_iter(criteria),
        "overrides": overrides,
        "comments": comments,
        "doubts": array(&graded.marking.doubts, |doubt| doubt.description().into()),
    })
}

fn question(OpenQuestion { question, students }: &OpenQuestion) -> Value {
    json!({
        "kind": question.kind.id(),
        "students": students,
        "text": escape_line(&question.text),
        "answers": array(&question.answers, |answer| json!({"meaning": escape_line(&answer.meaning), "lines": answer.lines})),
    })
}

fn total_change(change: &TotalChange) -> Value {
    let kind = match change.kind {
        TotalChangeKind::Late => "late",
        TotalChangeKind::Adjustment => "adjustment",
    };
    json!({"kind": kind, "points": json_number(change.points), "reason": escape_line(&change.reason)})
}

fn advice_group(group: &AdviceGroup) -> Value {
    let score_move = |ScoreMove { student, before, after, .. }: &ScoreMove| json!({"student": student, "before": json_number(*before), "after": json_number(*after)});
    json!({
        "problem": group.problem,
        "kind": group.advice.kind,
        "text": group_summary(group),
        "students": group.students,
        "setting": group.setting,
        "moves": array(&group.moves, score_move),
    })
}

fn grade_change(change: &GradeChange) -> Value {
    json!({
        "student": change.student,
        "before": change.before.and_then(json_number),
        "after": change.after.and_then(json_number),
        "reasons": array(&change.reasons, |reason| escape_line(reason).into()),
    })
}

fn file_use(file: &FileUse) -> Value {
    json!({
        "path": file.path.to_string_lossy(),
        "used_for": file.used_for,
        "ignored": file.ignored.as_deref().map(escape_line),
    })
}

fn attempt_json(attempt: &Attempt, problems: &[Problem]) -> Value {
    let work = problems.iter().zip(&attempt.work).map(|(problem, matched)| {
        let (status, submission, message): (_, &str, &str) = match matched {
            MatchedWork::Found { shown, .. } => ("matched", shown, ""),
            MatchedWork::Missing(reason) => ("missing", "", reason),
            MatchedWork::Ambiguous(reason) => ("ambiguous", "", reason),
            MatchedWork::Unreadable(reason) => ("unreadable", "", reason),
        };
        json!({
            "problem": problem.info.id,
            "status": status,
            "submission": submission,
            "message": escape_block(message),
        })
    });
    let late = attempt
        .penalty
        .as_ref()
        .map(|penalty| json!({"percent": json_number(penalty.percent), "reason": penalty.reason}));
    json!({
        "counts": !attempt.is_set_aside,
        "late": late,
        "time": attempt.time,
        "marked_late": attempt.marked_late,
        "work": Value::from_iter(work),
        "files": array(&attempt.files, file_use),
    })
}
