//! A regrade runs what has changed, all of it and nothing else, and says whose score moved.

use std::process::Command;

use serde_json::Value;

use super::{HALF, RIGHT, assignment, column};
use crate::workspace::{BINARY, Ran, Workspace};

/// Grades the class with a cache of the workspace's own. Returns the report, and the names of the
/// cases that were run and not reused.
fn grade(workspace: &Workspace) -> (Value, Vec<String>) {
    let mut command = workspace.command(&["grade", "--out", "out", "--format", "json"]);
    let report = Ran::of(command.env("TRIBUNAL_CACHE", workspace.path("cache"))).json();
    let cases = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|row| row["cases"].as_array().unwrap());
    let ran = cases
        .filter(|case| case["reused"] != true)
        .map(|case| case["name"].as_str().unwrap().to_owned())
        .collect();
    (report, ran)
}

fn graded_class() -> Workspace {
    let workspace = assignment();
    workspace.write("submissions/student-a/sum.c", RIGHT);
    workspace.write("submissions/student-b/sum.c", HALF);
    assert_eq!(grade(&workspace).1.len(), 6);
    workspace
}

#[test]
fn only_a_new_case_runs_and_the_move_is_explained() {
    let workspace = graded_class();
    let (report, ran) = grade(&workspace);
    assert!(ran.is_empty() && report["moves"].as_array().unwrap().is_empty(), "{report:#}");

    workspace.write("problems/sum/cases/3.in", "3000000000 1");
    workspace.write("problems/sum/cases/3.out", "3000000001");
    let (report, ran) = grade(&workspace);
    assert_eq!(ran, ["3", "3"]);
    let [moved] = &report["moves"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(moved["student"], "student-b");
    assert_eq!(moved["reasons"][0], "sum went from 50 to 33.33: new case 3 is WA");
}

#[test]
fn changed_limits_settings_flags_and_sources_run_again() {
    let workspace = graded_class();
    for (name, text, runs) in [
        ("problems/sum/problem.toml", "time_limit = 3", 6),
        ("problems/sum/problem.toml", "time_limit = 3\n[checker]\nmode = 'tokens'", 6),
        ("tribunal.toml", "[languages.c]\nflags = ['-O1']", 6),
        ("submissions/student-b/sum.c", &format!("{RIGHT}\n"), 3),
        ("problems/sum/cases/1.out", "6\n", 2),
    ] {
        workspace.write(name, text);
        assert_eq!(grade(&workspace).1.len(), runs, "{name}: {text}");
    }
    assert_eq!(column(&workspace, "out/grades.csv", "total"), ["50", "50"]);
}

#[test]
fn a_judge_error_leaves_the_cell_empty_and_is_never_reused() {
    let workspace = graded_class();
    workspace
        .write("problems/sum/problem.toml", "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'");
    workspace.write("problems/sum/check.c", "int main(void) { return 1; }");
    for _ in 0..2 {
        assert_eq!(grade(&workspace).1.len(), 6);
        assert_eq!(column(&workspace, "out/grades.csv", "total"), ["", ""]);
    }
    for (code, total) in [(42, "100"), (43, "0")] {
        workspace.write("problems/sum/check.c", format!("int main(void) {{ return {code}; }}"));
        grade(&workspace);
        assert_eq!(column(&workspace, "out/grades.csv", "total"), [total; 2]);
    }
}

/// The record was written by the first release, and must never be edited.
#[test]
fn a_folder_filled_by_the_first_release_is_known_and_its_scores_are_compared() {
    let workspace = assignment();
    workspace.write("out/.tribunal.json", include_str!("out-version-1.json"));
    workspace.write(
        "out/grades.csv",
        "\u{feff}student,name,id,sum,subtotal,late,adjustment,total,attempt,notes\r\n\
        studenta_101,studenta,101,50,50,-5,5,50,,marked late: 10% off (-5) | A bonus (+5)\r\n",
    );
    workspace.write(
        "tribunal.toml",
        "[assignments.hw]\nadjustments = [{ student = '101', points = 5, reason = 'A bonus' }]",
    );
    workspace.write("submissions/studenta_LATE_101_9001_sum.c", HALF);
    workspace.write("problems/sum/cases/1.out", "6\n");
    let (report, _) = grade(&workspace);
    assert_eq!(column(&workspace, "out/grades.csv", "total"), ["5"]);
    let [moved] = &report["moves"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(moved["before"], 50.0);
    // The compiler here need not be the one that the record names.
    let reasons = moved["reasons"].to_string().replace("the toolchain changed, ", "");
    let expected =
        ["sum went from 50 to 0: 1 is WA instead of AC", "no longer applies: marked late: 10% off"];
    assert_eq!(reasons, Value::from(expected).to_string());
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_leaves_the_earlier_results_whole() {
    let workspace = graded_class();
    workspace.write("submissions/student-c/sum.c", RIGHT);
    // Two pages of the disk stay free, which is enough for some of the new files.
    let script = "mkdir small && mount -t tmpfs -o size=1m tmpfs small && cp -r out small && \
                  head -c 8192 /dev/zero > small/spare && ! cat /dev/zero > small/filler && \
                  rm small/spare && ! \"$1\" grade --out small/out && diff -r out small/out";
    let mut command = Command::new("unshare");
    command.args(["-Urm", "sh", "-c", script, "sh", BINARY]).current_dir(workspace.path(""));
    let ran = Ran::of(command.env("TRIBUNAL_CACHE", workspace.path("cache")));
    assert!(ran.code == Some(0) && ran.stdout.contains("student-c"), "{ran:?}");
    assert!(ran.stderr.lines().any(|line| line.contains("small/out") && line.contains("No space")));
}
