//! The cases that `strengthen` proposes.

use serde_json::Value;

use super::*;
use crate::commands::expect::{Expect, column};
use crate::workspace::Ran;

const SHAPE: &str = "shape = 'a, b: 0..20'\n";

fn strengthen(workspace: &Workspace, flags: &[&str]) -> Ran {
    workspace.run(&[&["strengthen", "sum", "--for", "100s", "--format", "json"], flags].concat())
}

/// Returns the input of the case that catches the suspect whose name holds this text.
fn input_catching<'a>(report: &'a Value, name: &str) -> &'a str {
    let case = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .find(|case| case["catches"].to_string().contains(name));
    case.unwrap_or_else(|| panic!("nothing catches {name}: {report:#}"))["input"].as_str().unwrap()
}

#[test]
fn a_mutant_comes_with_an_input_that_exposes_it_and_an_equivalent_one_does_not_come() {
    let workspace = sum_with(SHAPE);
    let capped = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);\nif (a == 13) a = b;\nprintf(\"%d\\n\", a < b ? a + b : b + a); }";
    workspace.write("problems/sum/ref.c", capped);
    let report = strengthen(&workspace, &[]).exits(1).json();
    assert!(input_catching(&report, "line 3: `a == 13` is never true").starts_with("13 "));
    assert!(!report.to_string().contains("line 4: `<` became `<=`"), "{report:#}");
    assert!(!workspace.path("problems/sum/cases/stress-1.in").exists());
}

#[test]
fn saved_cases_catch_the_submissions_and_move_the_scores_that_were_shown() {
    let workspace = sum_with(SHAPE);
    for (student, expression) in [
        ("a", "a + b"),
        ("b", "a == 17 ? 0 : a + b"),
        ("c", "a < 9 && b == 11 ? 0 : a + b"),
        ("d", "a * b"),
    ] {
        workspace.write(format!("class/{student}/sum.c"), printing(expression));
    }
    let report = strengthen(&workspace, &["--submissions", "class", "--max-cases", "0", "--save"])
        .exits(1)
        .json();
    assert_eq!(
        [input_catching(&report, "b/sum.c"), input_catching(&report, "c/sum.c")],
        ["17 0\n", "0 11\n"]
    );
    assert_eq!(column(&report["moves"], "submission"), "b/sum.c c/sum.c");

    let graded = workspace.run(&["grade", "class", "--format", "json"]).json();
    let shown = column(&report["moves"], "after");
    assert!(shown.starts_with("66.6"), "{shown}");
    assert_eq!(column(&graded["results"], "score"), format!("100 {shown} 0"));
    strengthen(&workspace, &["--submissions", "class", "--max-cases", "0"]).exits(0);
}

#[test]
fn gaps_are_filled_with_valid_inputs_until_none_is_left() {
    let workspace = sum_with(
        "shape = 'a, b: -5..5'\nvalidator = 'odd.c'\n[groups.main]\n[groups.low]\nbounds = 'a <= -4'",
    );
    workspace.write(
        "problems/sum/odd.c",
        "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); return b % 2 == 0; }",
    );
    let report = strengthen(&workspace, &["--save"]).exits(1).json();
    let features = report["cases"].to_string();
    for feature in ["a = b", "a = 0", "b at its lower bound", "the empty group low"] {
        assert!(features.contains(feature), "{feature}: {features}");
    }
    workspace.run(&["verify", "--strict"]).exits(0);
    strengthen(&workspace, &[]).exits(0);
}

#[test]
fn the_reference_is_suspected_where_most_submissions_agree_against_it() {
    let workspace = sum_with(SHAPE);
    workspace.write("problems/sum/ref.c", printing("a == b && b == 20 ? 0 : a + b"));
    for student in ["a", "b", "c"] {
        workspace.write(format!("class/{student}/sum.c"), SUM_C);
    }
    let report = strengthen(&workspace, &["--submissions", "class"]).json();
    assert_eq!(
        [&report["doubts"][0]["input"], &report["doubts"][0]["output"]],
        ["20 20\n", "40\n"]
    );
    assert!(
        !report["cases"].to_string().contains("20 20")
            && report["moves"] == Value::Array(Vec::new()),
        "{report:#}"
    );
}

#[test]
fn no_case_is_proposed_that_a_right_solution_fails() {
    let workspace = sum_with(SHAPE);
    workspace.write(
        "problems/sum/solutions/accepted/other.c",
        printing("a == 20 && b == 20 ? 0 : a + b"),
    );
    let report = strengthen(&workspace, &["--save"]).exits(1).json();
    assert!(
        report["doubts"][0]["reason"].as_str().unwrap().contains("other.c is labelled as right"),
        "{report:#}"
    );
    workspace.run(&["verify"]).exits(0);
}

#[cfg(feature = "web")]
#[test]
fn submissions_may_come_from_a_servers_database() {
    let workspace = sum_with(SHAPE);
    let server = crate::serving::server::Server::start(&workspace, &[]);
    server.client().submit("sum", &printing("a == 17 ? 0 : a + b"));
    let report = strengthen(&workspace, &["--submissions", "tribunal-data", "--max-cases", "0"])
        .exits(1)
        .json();
    assert!(input_catching(&report, "#1").starts_with("17 "));
}

#[test]
#[ignore = "needs python3"]
fn a_suite_gets_the_mutants_that_pass_it_as_leads() {
    let workspace = Workspace::new();
    workspace.write(
        "problems/sum/problem.toml",
        "reference = 'sign.py'\n[tests]\nfiles = ['test_sign.py']",
    );
    workspace.write("problems/sum/sign.py", "def is_negative(n):\n    return n < 0\n");
    let tests = "import unittest\nfrom sign import *\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertFalse(is_negative(1))\n";
    workspace.write("problems/sum/test_sign.py", tests);
    let report = strengthen(&workspace, &[]).exits(0).json();
    assert_eq!(
        report["leads"],
        serde_json::json!(["sign.py, line 2: `0` became `1`", "sign.py, line 2: `<` became `<=`"])
    );
}

#[test]
fn a_problem_without_cases_gets_them_from_its_mutants_and_submissions() {
    let workspace = sum_with(SHAPE);
    remove_case(&workspace, "1");
    workspace.write("class/a/sum.c", printing("a == 17 ? 0 : a + b"));
    let report = strengthen(&workspace, &["--submissions", "class", "--save"]).exits(1).json();
    assert!(input_catching(&report, "a/sum.c").starts_with("17 "));
    assert_eq!(report["warnings"], Value::Array(Vec::new()));
    workspace.run(&["verify", "--strict"]).exits(0);
}

#[test]
fn a_whole_class_outvotes_a_reference_that_prints_too_much() {
    let workspace = sum_with(SHAPE);
    workspace.write("problems/sum/ref.c", printing("a == b ? puts(\"0\"), a + b : a + b"));
    for student in ["a", "b", "c"] {
        workspace.write(format!("class/{student}/sum.c"), SUM_C);
    }
    let report =
        strengthen(&workspace, &["--submissions", "class", "--max-cases", "0"]).exits(1).json();
    assert!(
        report["cases"] == Value::Array(Vec::new()) && report["doubts"][0].is_object(),
        "{report:#}"
    );
}

#[test]
#[ignore = "needs python3"]
fn answers_are_true_where_the_screen_gives_others() {
    let workspace = Workspace::with_sum("reference = 'ref.py'\nshape = 'a, b: 2..3'");
    let reference =
        "import os\nprint(sum(map(int, input().split())) + os.path.exists('.screen-input'))";
    workspace.write("problems/sum/ref.py", reference);
    assert_eq!(
        column(&strengthen(&workspace, &[]).exits(1).json()["cases"], "answer"),
        "4\n 5\n 6\n"
    );
}
