//! `grade` gives every student a row, and a zero only where one is earned.

use serde_json::Value;

use super::expect::{Expect, column};
use super::fixtures::{ABSENT_LANGUAGE, FAILING_C, SUBTRACT_C, five_sums};
use crate::workspace::{SUM_C, Workspace};

fn class() -> Workspace {
    let workspace = five_sums();
    for (name, source) in [
        ("student-a/Sum.c", SUM_C),
        ("student-b/sum/main.c", SUBTRACT_C),
        ("student-c/sum.c", FAILING_C),
        ("student-d/.keep", ""),
        ("student-e/sum.c", SUM_C),
        ("student-e/sum.py", "print(5)"),
        ("student-f/sum.pdf", "%PDF"),
    ] {
        workspace.write(format!("submissions/{name}"), source);
    }
    workspace
}

fn scores(rows: &Value) -> Vec<Option<f64>> {
    rows.as_array().unwrap().iter().map(|row| row["score"].as_f64()).collect()
}

#[test]
fn the_table_has_a_line_for_each_student() {
    let ran = class().run(&["grade"]);
    ran.exits(1).prints("student-e/sum.c and ").prints("student-e/sum.py");
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let table: Vec<_> = ran.stdout.lines().take(7).map(words).collect();
    assert_eq!(
        table[1..5],
        [
            "student-a AC 100 100/100",
            "student-b WA 50 50/100",
            "student-c RE 0 0/100",
            "student-d missing 0/100",
        ]
    );
    assert!(table[5..].iter().all(|line| line.ends_with("no total")), "{table:?}");
}

#[test]
fn missing_work_scores_zero_but_unclear_work_has_no_score() {
    let rows = &class().run(&["grade", "--format", "json"]).exits(1).json()["results"];
    assert_eq!(column(rows, "status"), "judged judged judged missing ambiguous unreadable");
    assert_eq!(column(rows, "verdict"), "AC WA RE null null null");
    assert_eq!(scores(rows), [Some(100.0), Some(50.0), Some(0.0), Some(0.0), None, None]);
}

#[test]
fn a_judge_error_is_never_a_zero() {
    let workspace = five_sums();
    workspace.write("tribunal.toml", ABSENT_LANGUAGE);
    workspace.write("submissions/student-a/sum.absent", "sum");
    workspace.write("submissions/student-b/sum.c", SUM_C);
    let ran = workspace.run(&["grade", "--report", "grades.json", "--report", "grades.csv"]);
    ran.exits(2).prints("no total").prints("install the Absent compiler");
    let line = ran.stdout.lines().find(|line| line.starts_with("student-a")).unwrap();
    assert!(!line.contains(" 0"), "{line}");
    let report: Value = workspace.read("grades.json").parse().unwrap();
    assert_eq!(column(&report["results"], "verdict"), "JE AC");
    assert_eq!(scores(&report["results"]), [None, Some(100.0)]);
    assert!(workspace.read("grades.csv").contains(",JE,,100,"));
}

#[test]
fn a_folder_without_students_is_an_error_that_shows_the_layout() {
    let workspace = five_sums();
    workspace.run(&["grade"]).exits(2).prints_stderr("submissions/STUDENT/");
    workspace.write("submissions/sum.c", SUM_C);
    workspace.run(&["grade"]).exits(2).prints_stderr("no students");
}

fn remove_measurements(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_measurements),
        Value::Object(fields) => {
            fields.retain(|key, _| {
                !["cpu_ms", "wall_ms", "memory_kib", "slowest_right_ms"].contains(&key.as_str())
            });
            fields.values_mut().for_each(remove_measurements);
        }
        _ => {}
    }
}

#[test]
fn results_are_the_same_for_any_number_of_jobs() {
    let workspace = class();
    workspace.write("problems/sum/solutions/accepted/sum.c", SUM_C);
    workspace.write("problems/sum/solutions/wrong_answer/subtract.c", SUBTRACT_C);
    // Only `grade` would take its second results from the cache.
    for command in [&["grade", "--no-cache"][..], &["verify"], &["judge", "sum", "subtract.c"]] {
        let [serial, parallel] = ["1", "16"].map(|jobs| {
            let ran = workspace.run(&[command, &["--format", "json", "-j", jobs]].concat());
            let mut report = ran.json();
            remove_measurements(&mut report);
            (ran.code, report)
        });
        assert!(column(&serial.1["results"], "verdict").contains("WA"));
        assert_eq!(serial, parallel, "{command:?}");
    }
}

#[test]
fn work_under_an_unexpected_name_is_never_a_silent_zero() {
    let workspace = five_sums();
    workspace.write("submissions/student-a/sum.c.txt", SUM_C);
    workspace.write("submissions/student-b/homework.txt", SUM_C);
    let ran = workspace.run(&["grade", "--format", "json"]);
    let rows = &ran.prints("student-b/homework.txt").json()["results"];
    assert_eq!(column(rows, "status"), "judged unreadable");
    assert_eq!(scores(rows), [Some(100.0), None]);
}

#[test]
fn work_under_a_similar_name_is_never_a_zero() {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/student-a/sum (1).c", SUM_C);
    workspace.write("submissions/student-b/week1/sum.c", SUM_C);
    let report = workspace.run(&["grade", "--format", "json"]).json();
    for row in [&report["results"][0], &report["results"][1]] {
        assert!(row["score"] == 100, "{row:#}");
    }
}
