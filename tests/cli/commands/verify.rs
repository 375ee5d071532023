//! `verify` holds solutions to their labels.

use std::os::unix::fs::symlink;
use std::{env, fs};

use super::expect::{Expect, column};
use super::fixtures::{ABSENT_LANGUAGE, BUNDLED, SUBTRACT_C, bundled_copy};
use crate::workspace::{Ran, SUM_C, Workspace};

fn with_solutions(solutions: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write("tribunal.toml", ABSENT_LANGUAGE);
    for (name, source) in solutions {
        workspace.write(format!("problems/sum/solutions/{name}"), source);
    }
    workspace
}

#[test]
fn the_bundled_problems_pass_with_only_c_and_rust_installed() {
    let workspace = Workspace::new();
    let bin = workspace.path("bin");
    let path = env::var_os("PATH").unwrap();
    fs::create_dir(&bin).unwrap();
    for tool in ["cc", "as", "ld", "rustc"] {
        let mut candidates = env::split_paths(&path).map(|folder| folder.join(tool));
        symlink(candidates.find(|file| file.is_file()).expect(tool), bin.join(tool)).unwrap();
    }
    let ran = Ran::of(workspace.command(&["verify", BUNDLED, "--format", "json"]).env("PATH", bin));

    let report = ran.exits(0).json();
    assert_eq!(report["warnings"], serde_json::json!([]));
    let rows = report["results"].as_array().unwrap();
    for row in rows {
        let name = row["submission"].as_str().unwrap();
        if name.starts_with("builtin:") || name.ends_with(".c") || name.ends_with(".rs") {
            assert_eq!(row["as_expected"], true, "{row:#}");
        } else {
            assert_eq!(row["verdict"], "SKIP", "{row:#}");
            assert!(row["message"].as_str().unwrap().contains("install"), "{row:#}");
        }
    }
    let references = column(&report["results"], "submission").matches("builtin:").count();
    assert_eq!(references, fs::read_dir(BUNDLED).unwrap().count());
}

#[test]
fn a_skipped_solution_fails_only_under_strict() {
    let workspace = with_solutions(&[("accepted/sum.c", SUM_C), ("accepted/sum.absent", "sum")]);
    workspace.run(&["verify"]).exits(0).prints("SKIP").prints("install the Absent compiler");
    workspace.run(&["verify", "--strict"]).exits(1).prints_stderr("--strict");
}

#[test]
fn a_run_in_which_everything_is_skipped_fails() {
    with_solutions(&[("accepted/sum.absent", "sum")]).run(&["verify"]).exits(1).prints("SKIP");
}

#[test]
fn a_skipped_reference_fails() {
    let workspace = with_solutions(&[("accepted/sum.c", SUM_C), ("accepted/sum.absent", "sum")]);
    workspace.write("problems/sum/problem.toml", "reference = 'solutions/accepted/sum.absent'");
    workspace.run(&["verify"]).exits(1).prints("SKIP");
}

#[test]
fn a_warning_fails_only_under_strict() {
    let workspace = with_solutions(&[("accepted/sum.c", SUM_C)]);
    workspace.run(&["verify", "--strict"]).exits(0);
    workspace.write("problems/bare/1.in", "1\n");
    workspace.write("problems/bare/1.out", "1\n");
    workspace.run(&["verify"]).exits(0).prints_stderr("nothing to verify");
    workspace.run(&["verify", "--strict"]).exits(1);
}

#[test]
fn a_solution_that_misses_its_label_fails() {
    let workspace = with_solutions(&[
        ("accepted/subtract.c", SUBTRACT_C),
        ("time_limit_exceeded/subtract.c", SUBTRACT_C),
        ("wrong_answer/subtract.c", SUBTRACT_C),
        ("wrong_answer/sum.c", SUM_C),
    ]);
    let ran = workspace.run(&["verify", "--report", "report.json"]);
    ran.exits(1).prints("NOT as expected").prints("expected 5, got -1");
    let report: serde_json::Value = workspace.read("report.json").parse().unwrap();
    let rows = report["results"].as_array().unwrap();
    let met: Vec<_> = rows.iter().filter(|row| row["as_expected"] == true).collect();
    assert_eq!((rows.len(), met.len()), (4, 1));
    assert_eq!(met[0]["submission"], "problems/sum/solutions/wrong_answer/subtract.c");
}

#[test]
fn a_broken_problem_is_reported_first_and_the_others_still_run() {
    let workspace = with_solutions(&[("accepted/sum.c", SUM_C)]);
    workspace.write("problems/typo/problem.toml", "time_limt = '2s'\n");
    let log = fs::File::create(workspace.path("log")).unwrap();
    let mut command = workspace.command(&["verify"]);
    Ran::of(command.stdout(log.try_clone().unwrap()).stderr(log)).exits(2);
    let log = workspace.read("log");
    let position = |text| log.find(text).unwrap_or_else(|| panic!("no {text:?} in\n{log}"));
    assert!(position("did you mean `time_limit`") < position("accepted/sum.c"), "{log}");

    let report = workspace.run(&["verify", "--format", "json"]).exits(2).json();
    assert_eq!(column(&report["errors"], "problem"), "typo");
    assert_eq!(column(&report["results"], "as_expected"), "true");
}

#[test]
fn one_changed_digit_in_an_answer_fails_and_names_the_case() {
    let workspace = bundled_copy("robot");
    let folder = fs::read_dir(workspace.path("problems/robot/cases/small")).unwrap();
    let files = folder.map(|entry| entry.unwrap().path());
    let answer = files.filter(|path| path.extension().unwrap() == "out").max().unwrap();
    let mut bytes = fs::read(&answer).unwrap();
    *bytes.iter_mut().find(|byte| byte.is_ascii_digit()).unwrap() ^= 1;
    fs::write(&answer, bytes).unwrap();
    let case = format!("small/{}: wrong answer", answer.file_stem().unwrap().display());
    workspace.run(&["verify"]).exits(1).prints(&case);
}

#[test]
fn a_name_that_finds_no_problem_gets_a_remedy() {
    Workspace::new().run(&["verify"]).exits(2).prints_stderr("tribunal new ID");
    Workspace::with_sum("").run(&["verify", "summ"]).exits(2).prints_stderr("did you mean `sum`");
}
