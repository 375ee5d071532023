//! The reports that only a graded class has: grades, feedback, Gradescope and the dry run.

use std::io::{Cursor, Read};

use anstream::adapter::strip_str;
use serde_json::{Value, json};

use super::fixture;
use crate::model::*;
use crate::report::{ReportFormat, class_files, download_json, terminal};

/// Returns a late student, one who is not on the roster, and one without a total.
fn graded_class() -> Class {
    let mut students = fixture::graded(fixture::class().rows).class.unwrap().students;
    for GradedStudent { student, .. } in &mut students {
        student.name = format!("={}", student.key);
        student.ids = vec![student.key.clone()];
        student.on_roster = Some(true);
    }

    let late =
        TotalChange { kind: TotalChangeKind::Late, points: -2.5, reason: "1 day late".to_owned() };
    students[0].subtotal = Some(25.0);
    students[0].changes = vec![late];
    students[0].total = Some(22.5);
    students[0].files = vec![ignored_file()];
    students[1].subtotal = Some(0.0);
    students[1].student.on_roster = Some(false);

    let problems = vec![fixture::assigned("robot", 40.0), fixture::assigned("snail", 20.0)];
    Class { title: "hw".to_owned(), problems, students, max_total: 60.0, ..Class::default() }
}

fn ignored_file() -> FileUse {
    let ignored = Some("not a source".to_owned());
    FileUse { path: "/home/staff/notes.pdf".into(), used_for: Vec::new(), ignored }
}

fn report(class: Class) -> Report {
    let work = class.students.iter().flat_map(|graded| &graded.work);
    let results = work.map(|work| work.row.clone()).collect();
    Report { rows: results, class: Some(class), ..Report::default() }
}

fn as_json(format: ReportFormat, class: Class) -> std::io::Result<Value> {
    let bytes = format.render(&report(class))?;
    Ok(serde_json::from_slice(&bytes)?)
}

#[test]
fn a_problem_never_takes_the_heading_of_another_column() {
    let mut class = graded_class();
    class.problems[0].id = "Total".to_owned();
    let text = String::from_utf8(class_files::grades_csv(&class)).unwrap();
    assert!(text.starts_with("\u{FEFF}student,name,id,Total (problem),snail,subtotal,"), "{text}");
}

#[test]
fn grades_are_bare_numbers_or_empty_and_no_cell_is_a_formula() {
    let text = String::from_utf8(class_files::grades_csv(&graded_class())).unwrap();
    assert_eq!(
        text.lines().collect::<Vec<_>>(),
        [
            "\u{FEFF}student,name,id,robot,snail,subtotal,late,adjustment,total,attempt,notes",
            "student-a,'=student-a,student-a,5,20,25,-2.5,0,22.5,,1 day late (-2.5)",
            "학생-나,'=학생-나,학생-나,0,0,0,0,0,0,,not on the roster | snail: missing",
            "00417,'=00417,00417,,,,,,,,robot: judge error | snail: unreadable",
        ]
    );
}

#[test]
fn feedback_explains_the_total_and_shows_hidden_cases_only_as_far_as_allowed() {
    let mut class = graded_class();
    let text = class_files::feedback_text(&class, &class.students[0]);
    for phrase in [
        "Late: -2.5 (1 day late)",
        "Total: 22.5/60",
        "robot: 5/40",
        "small/2: wrong answer\n",
        "notes.pdf: not a source",
    ] {
        assert!(text.contains(phrase), "{phrase}: {text}");
    }
    for phrase in ["expected", "turning", " ms", "/home"] {
        assert!(!text.contains(phrase), "{phrase}: {text}");
    }
    assert!(
        !class_files::feedback_text(&class, &class.students[2]).contains("cannot read the answer")
    );
    class.disclosure = Some(Disclosure::Full);
    assert!(class_files::feedback_text(&class, &class.students[0]).contains("expected 5, got 7"));
}

#[test]
fn feedback_names_are_safe_and_differ_by_more_than_case() {
    let graded = |key: &str| GradedStudent {
        student: Student { key: key.to_owned(), ..Student::default() },
        ..GradedStudent::default()
    };
    let students = ["A b", "a/B", "a-b-2", "..", "NUL", "학생"].map(graded).to_vec();
    let names = class_files::feedback_file_names(&Class { students, ..Class::default() });
    assert_eq!(names, ["A-b", "a-B-2", "a-b-2-2", "student", "student-NUL", "학생"]);
}

#[test]
fn the_feedback_zip_uses_the_course_systems_names_where_they_stay_inside() {
    let mut class = graded_class();
    class.students[0].feedback_name = Some("a_1_assignsubmission_file_/feedback.txt".to_owned());
    class.students[2].feedback_name = Some("../up.txt".to_owned());
    let mut zip =
        zip::ZipArchive::new(Cursor::new(class_files::feedback_zip(&class).unwrap())).unwrap();
    let names = ["a_1_assignsubmission_file_/feedback.txt", "학생-나.txt", "00417.txt"];
    for (name, graded) in names.iter().zip(&class.students) {
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        assert_eq!(text, class_files::feedback_text(&class, graded));
    }
}

#[test]
fn the_feedback_zip_leaves_out_only_those_who_handed_in_nothing() {
    let mut class = Class { system: CourseSystem::Blackboard, ..graded_class() };
    for work in &mut class.students[1].work {
        work.row.result.outcome = Outcome::Missing(String::new());
    }
    for work in &mut class.students[2].work {
        work.row.result.outcome = Outcome::Unreadable(String::new());
    }
    let zip =
        zip::ZipArchive::new(Cursor::new(class_files::feedback_zip(&class).unwrap())).unwrap();
    assert_eq!(Vec::from_iter(zip.file_names().flatten()), ["student-a.txt", "00417.txt"]);
}

#[test]
fn the_view_of_a_large_class_has_weighted_totals_and_short_notes() {
    let mut class = graded_class();
    class.students = class.students.iter().cycle().take(999).cloned().collect();
    let view = strip_str(&terminal::class(&report(class))).to_string();
    assert!(view.contains("22.5/60  late") && view.contains("?/60  no total"), "{view}");
    assert!(view.contains("not on the roster") && view.lines().count() < 1100, "{view}");
}

#[test]
fn json_has_each_students_total_and_marks_only_reused_cases() {
    let mut class = graded_class();
    fixture::judgement_of(&mut class.students[0].work[0].row).cases[0].reused = true;
    let json = as_json(ReportFormat::Json, class).unwrap();
    assert_eq!(
        (&json["students"][0]["total"], &json["students"][2]["total"]),
        (&json!(22.5), &Value::Null)
    );
    let cases = &json["results"][0]["cases"];
    assert_eq!((cases[0].get("reused"), cases[1].get("reused")), (Some(&json!(true)), None));
}

#[test]
fn gradescope_takes_one_student_and_gets_no_score_after_a_judge_error() {
    let only = |index: usize| {
        let class = graded_class();
        as_json(
            ReportFormat::Gradescope,
            Class { students: vec![class.students[index].clone()], ..class },
        )
        .unwrap()
    };
    assert_eq!((&only(0)["score"], &only(0)["tests"][0]["score"]), (&json!(22.5), &json!(5)));
    assert!(!only(2).to_string().contains("score\""), "{}", only(2));
    assert!(as_json(ReportFormat::Gradescope, graded_class()).is_err());
}

#[test]
fn a_dry_run_gives_the_reason_for_each_file_and_problem_left_out() {
    let work = vec![MatchedWork::Ambiguous("a.c or b.c".to_owned())];
    let attempts = vec![Attempt { work, files: vec![ignored_file()], ..Attempt::default() }];
    let download = Download {
        hand_ins: vec![HandIn { attempts, ..HandIn::default() }],
        ..Download::default()
    };
    let problems = [fixture::problem("robot", "Robot")];
    let view = strip_str(&terminal::download(&download, &problems, &[])).to_string();
    assert!(
        view.contains("notes.pdf ignored: not a source\n  robot is ambiguous: a.c or b.c"),
        "{view}"
    );
    let json: Value =
        serde_json::from_str(&download_json(&download, &problems, &[], &Report::default()))
            .unwrap();
    assert_eq!(json["students"][0]["attempts"][0]["work"][0]["status"], "ambiguous");
}
