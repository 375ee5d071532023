//! `grade --dry-run` tells what a real run would count, and what lateness would cost.

use serde_json::json;

use super::{RIGHT, assignment};
use crate::workspace::Workspace;

/// Student a is on time and then two days late. Student b is as late, with an extension.
fn late_class() -> Workspace {
    let workspace = assignment();
    workspace.write(
        "tribunal.toml",
        "[assignments.hw]\ndeadline = 2026-03-01T23:59:59Z\nlate.per_day = 10\nextensions.sb = '2 days'",
    );
    for (login, day) in [("sa", 1), ("sa", 3), ("sb", 3)] {
        workspace
            .write(format!("submissions/HW_{login}_attempt_2026-03-0{day}-12-00-00_sum.c"), RIGHT);
    }
    workspace
}

#[test]
fn the_text_preview_shows_lateness_and_the_attempt_that_does_not_count() {
    let view = late_class().run(&["grade", "--dry-run"]).stdout;
    let attempts: Vec<_> =
        view.lines().filter_map(|line| line.strip_prefix("  attempt ")).collect();
    let expected = [
        "1 of 2 · 2026-03-01 12:00:00 · does not count",
        "2 of 2 · 2026-03-03 12:00:00 · 2 days late: 20% off",
        "1 of 1 · 2026-03-03 12:00:00",
    ];
    assert_eq!(attempts, expected);
    assert!(!view.contains("missing"), "{view}");
}

#[test]
fn the_json_preview_agrees_with_the_real_run() {
    let workspace = late_class();
    workspace.write("class.csv", "login\nsa\nsb\nsc\n");
    let flags = ["grade", "--roster", "class.csv", "--format", "json", "--dry-run"];
    let preview = workspace.run(&flags).json();
    let real = workspace.run(&flags[..5]).json();
    let attempts = &preview["students"][0]["attempts"];
    let graded = &real["students"][0];
    assert_eq!([&attempts[0]["counts"], &attempts[1]["counts"]], [false, true]);
    assert_eq!(graded["attempt"], json!({"number": 2, "of": 2, "time": "2026-03-03T12:00:00"}));
    assert_eq!(attempts[1]["late"], json!({"percent": 20, "reason": "2 days late: 20% off"}));
    assert_eq!(graded["total"], json!(80));
    assert_eq!(real["weights"], json!({"sum": 100}));
    assert!(preview["warnings"][0].as_str().unwrap().ends_with("`sc`"), "{preview}");
    assert_eq!(preview["warnings"], real["warnings"]);
}

#[test]
fn a_rule_for_nobody_is_an_error_that_still_lets_the_names_be_seen() {
    let workspace = late_class();
    workspace.write("tribunal.toml", "[assignments.hw]\nextensions.nobody = '1 day'");
    let ran = workspace.run(&["grade", "--dry-run"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("no student is called `nobody`"), "{ran:?}");
    assert!(ran.stdout.lines().any(|line| line == "sb"), "{ran:?}");
}

#[test]
fn blackboards_receipt_is_listed_but_is_not_among_the_students_files() {
    let workspace = late_class();
    workspace.write("submissions/HW_sb_attempt_2026-03-03-12-00-00.txt", "Name: Student B (sb)");
    assert!(
        workspace.run(&["grade", "--dry-run"]).stdout.contains("ignored: Blackboard's receipt")
    );
    let student = &workspace.run(&["grade", "--format", "json"]).json()["students"][1];
    assert_eq!(student["name"], "Student B");
    assert_eq!(student["total"], json!(100));
    assert_eq!(student["files"].as_array().unwrap().len(), 1, "{student}");
}
