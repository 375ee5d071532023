//! Points, groups and visibility of unit tests, mistakes in `[tests]`, and regrades.

use super::{RIGHT_PY, WRONG_PY, assert_cases, of_cases, python_problem};
use crate::commands::expect::Expect;
use crate::workspace::{Ran, Workspace};

#[test]
#[ignore = "needs python3"]
fn tests_without_points_share_what_is_left_and_public_ones_earn_none() {
    let row = python_problem("public = ['*example']\npoints = { test_c_large = 40 }")
        .judge("lab.py", RIGHT_PY);
    assert_eq!(of_cases(&row, "score"), "0 30 40 30");
    assert_eq!(of_cases(&row, "group"), "sample tests tests tests");
    assert_eq!(python_problem("public = ['*']").judge("lab.py", WRONG_PY)["score"], 50);
}

#[test]
#[ignore = "needs python3"]
fn a_group_of_tests_can_be_all_or_nothing_and_required() {
    let groups = "[groups.basic]\ntests = ['*small', '*large']\npoints = 60\nscoring = 'all'\n\
                  [groups.extra]\ntests = ['*huge']\npoints = 30\nrequires = 'basic'";
    let row = python_problem(groups).judge("lab.py", WRONG_PY);
    assert_cases(&row, "AC WA SKIP AC");
    assert_eq!(row["score"], 10);
}

#[test]
#[ignore = "needs python3"]
fn a_setting_that_fits_no_test_is_an_error() {
    for (settings, error) in [
        ("public = ['*exmaple']", "no test matches `*exmaple`"),
        ("points = { '*large' = 100 }", "leave none of the 100"),
        ("[groups.a]\ntests = '*'\n[groups.b]\ntests = '*huge'", "belongs to an earlier group"),
        ("points = { '*huge' = 8 }\n[groups.a]\ntests = '*'\npoints = 9", "so have tests in it"),
        ("framework = 'nose'", "unknown framework `nose`"),
        ("framework = 'doctest'", "finds no test"),
    ] {
        python_problem(settings).run(&["verify"]).exits(2).prints_stderr(error);
    }
}

#[test]
fn a_suite_that_cannot_work_is_refused_when_it_is_loaded() {
    let list = |workspace: Workspace, error| {
        workspace.run(&["list"]).exits(2).prints_stderr(error);
    };
    list(python_problem("files = ['absent']"), "a file of the tests is missing");
    list(python_problem("[run]\ntyped = true"), "no effect on unit tests");
    list(python_problem("[groups.a]\npoints = 5"), "has no tests");
    list(
        super::problem(&[("problem.toml", "[tests]"), ("test_a.py", "")]),
        "name one as `reference`",
    );
    list(Workspace::with_sum("[tests]"), "both cases/ and [tests]");
}

#[test]
#[ignore = "needs python3"]
fn a_regrade_reruns_only_after_a_change_to_the_tests() {
    let workspace = python_problem("");
    workspace.write("submissions/student-a/lab.py", WRONG_PY);
    let grade = || {
        let mut command = workspace.command(&["grade", "--format", "json"]);
        let row = Ran::of(command.env("TRIBUNAL_CACHE", workspace.path("cache"))).row();
        (row["score"].as_f64().unwrap(), row["cases"][0]["reused"] == true)
    };
    assert_eq!([grade(), grade()], [(50.0, false), (50.0, true)]);
    workspace.write("problems/sum/problem.toml", "[tests]\npoints = { '*small' = 70 }");
    assert_eq!(grade(), (80.0, true));
    let tests = workspace.read("problems/sum/tests/test_lab.py");
    workspace.write("problems/sum/tests/test_lab.py", tests.replace("(7), 14", "(3), 6"));
    assert_eq!(grade(), (90.0, false));
}

#[test]
#[ignore = "needs python3"]
fn the_example_from_new_verifies() {
    let workspace = Workspace::new();
    workspace.run(&["new", "stack", "--kind", "tests"]).exits(0);
    workspace.run(&["verify", "--strict"]).exits(0).prints("2 of 2");
}

#[test]
#[ignore = "needs pytest"]
fn doctor_shows_the_frameworks() {
    let report = Workspace::new().run(&["doctor", "--format", "json"]).json();
    let pytest = report["frameworks"]
        .as_array()
        .unwrap()
        .iter()
        .find(|framework| framework["id"] == "pytest")
        .unwrap();
    assert!(pytest["status"] == "ok" && pytest["version"].is_string(), "{pytest}");
}
