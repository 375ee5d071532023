//! What a class adds to the JSON report, and the document of `grade --dry-run`.

use serde_json::{Map, Value, json};

use super::json_text::{SCHEMA, document, number};
use super::wording::{block, line};
use crate::model::{
    Attempt, Class, CountedAttempt, Download, FileUse, GradeChange, GradedStudent, HandIn,
    MatchedWork, Problem, Report,
};

/// The report's further top-level fields.
pub(super) fn fields(class: &Class) -> Map<String, Value> {
    let weights = class.problems.iter().map(|task| (task.id.clone(), json!(number(task.weight))));
    let fields = [
        ("title", json!(class.title)),
        ("system", json!(class.system)),
        ("weights", Value::Object(weights.collect())),
        ("students", class.students.iter().map(student).collect()),
        ("max_total", json!(number(class.max_total))),
        ("similar", json!(class.similar)),
        ("moves", class.grade_changes.iter().map(moved).collect()),
        ("strays", files(&class.unowned_files)),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn student(graded: &GradedStudent) -> Value {
    let changes = graded.changes.iter().map(|change| {
        json!({"kind": change.kind, "points": number(change.points), "reason": line(&change.reason)})
    });
    let attempt = graded.attempt.map(|CountedAttempt { number, of, time }| {
        json!({"number": number, "of": of, "time": time.map(|time| time.to_string())})
    });
    json!({
        "student": graded.student.key,
        "name": graded.student.name,
        "ids": graded.student.ids,
        "on_roster": graded.student.on_roster,
        "attempt": attempt,
        "subtotal": graded.subtotal.and_then(number),
        "changes": changes.collect::<Value>(),
        "total": graded.total.and_then(number),
        "files": files(&graded.files),
    })
}

fn moved(moved: &GradeChange) -> Value {
    json!({
        "student": moved.student,
        "before": moved.before.and_then(number),
        "after": moved.after.and_then(number),
        "reasons": moved.reasons.iter().map(|reason| line(reason)).collect::<Value>(),
    })
}

fn files(files: &[FileUse]) -> Value {
    let file = |file: &FileUse| {
        let (path, ignored) = (file.path.to_string_lossy(), file.ignored.as_deref().map(line));
        json!({"path": path, "used_for": file.used_for, "ignored": ignored})
    };
    files.iter().map(file).collect()
}

/// The document of `grade --dry-run --format json`, ending in a line feed.
pub fn download_json(download: &Download, problems: &[Problem], report: &Report) -> String {
    let student = |HandIn { student, attempts, .. }: &HandIn| {
        json!({
            "student": student.key,
            "name": student.name,
            "ids": student.ids,
            "on_roster": student.on_roster,
            "attempts": attempts.iter().map(|one| attempt(one, problems)).collect::<Value>(),
        })
    };
    let errors = report.errors.iter().map(|error| {
        let (path, message) = (error.path.to_string_lossy(), block(&error.message));
        json!({"problem": error.problem, "path": path, "message": message})
    });
    document(&json!({
        "schema": SCHEMA,
        "errors": errors.collect::<Value>(),
        "warnings": report.warnings.iter().map(|warning| block(warning)).collect::<Value>(),
        "system": download.system,
        "students": download.hand_ins.iter().map(student).collect::<Value>(),
        "strays": files(&download.unowned_files),
    }))
}

fn attempt(attempt: &Attempt, problems: &[Problem]) -> Value {
    let work = problems.iter().zip(&attempt.work).map(|(problem, handed)| {
        let (status, submission, message) = match handed {
            MatchedWork::One { shown, .. } => ("matched", shown.as_str(), ""),
            MatchedWork::Nothing(why) => ("missing", "", why.as_str()),
            MatchedWork::Ambiguous(why) => ("ambiguous", "", why.as_str()),
            MatchedWork::Unreadable(why) => ("unreadable", "", why.as_str()),
        };
        let (problem, message) = (&problem.info.id, block(message));
        json!({"problem": problem, "status": status, "submission": submission, "message": message})
    });
    let late = attempt
        .penalty
        .as_ref()
        .map(|penalty| json!({"percent": number(penalty.percent), "reason": penalty.reason}));
    json!({
        "counts": !attempt.is_set_aside,
        "late": late,
        "time": attempt.time.map(|time| time.to_string()),
        "marked_late": attempt.marked_late,
        "work": work.collect::<Value>(),
        "files": files(&attempt.files),
    })
}
